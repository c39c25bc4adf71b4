"""`biascore evaluate`"""

from typing import Annotated

from biascore.commands import options
from biascore.commands.results import print_run
from biascore.models.registry import DEFAULT
from biascore.research.data import BABE


def evaluate(
    *,
    out: options.Out,
    models: Annotated[tuple[str, ...], options.SEVERAL] = (DEFAULT,),
    data: options.Data = BABE,
    paper_protocol: bool = False,
    threshold: options.Threshold = None,
    device: options.Device = "auto",
) -> None:
    """Score fixed models on labelled rows.

    It scores the test rows of a data set with a split, and otherwise every row. If they have
    biased_words, it scores a model's phrases too.

    Args:
        models: Names, hub ids or folders.
        paper_protocol: As the authors' notebook does: five folds of all rows, training rows too.
    """
    from biascore.research.data.sentences import load_dataset
    from biascore.research.evaluation.scoring import evaluate as score

    rows = load_dataset(data)
    run = score(
        models, rows, out, paper_protocol=paper_protocol, threshold=threshold, device=device
    )
    print_run(run)
