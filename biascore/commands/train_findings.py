"""`biascore train-findings`"""

from pathlib import Path

from biascore.commands import options
from biascore.models.manifest import FindingsRecipe
from biascore.research.data import BABE


def train_findings(
    *,
    articles: Path,
    out: options.Out,
    data: options.Data = BABE,
    weak_data: str | None = None,
    types_data: Path | None = None,
    attributions: Path | None = None,
    news_data: Path | None = None,
    teacher: str | None = None,
    unlabelled: Path | None = None,
    base: str | None = None,
    layers: options.Positive | None = None,
    epochs: options.Positive | None = None,
    every: options.Positive | None = None,
    learning_rate: options.LearningRate | None = None,
    bfloat16: bool = False,
    seed: options.Seed = 0,
    device: options.Device = "auto",
) -> None:
    """Train a model like the default one, which gives findings.

    It joins the project's labels to the text that you give, and trains on them. If it is stopped,
    the same command goes on where it was.

    Args:
        articles: A table of the labelled articles' sentences.
        weak_data: Sentences with a model's verdicts, as in Anno-lexical.
        types_data: A table with text, types and perhaps split columns, or a folder of such files.
        attributions: Articles marked with sources, cues and contents, as in PolNeAR.
        news_data: Whole articles, as in BASIL, none of whose sentences may be trained on.
        teacher: An encoder to train on the labels and distil, or a finished findings model.
        unlabelled: More sentences, one a line, perhaps compressed. The project's labels cover a
            sample of them, and a teacher labels the rest.
        base: A BERT hub id or folder instead of e5-small-v2, or a findings model to go on from.
        layers: How many of its layers to keep.
        every: Show each real news sentence in only one epoch of this many.
        bfloat16: Faster, on hardware that has it.
    """
    from biascore.models.devices import pick_device
    from biascore.models.manifest import is_ours
    from biascore.models.registry import detector_folder
    from biascore.research.data.articles import read_articles
    from biascore.research.data.findings import read_lines, read_texts
    from biascore.research.data.mixture import training_mixture
    from biascore.research.data.sentences import load_dataset
    from biascore.research.data.types import read_typed
    from biascore.research.training import findings_folder

    goes_on = base and is_ours(detector_folder(base))
    recipe = options.overridden(
        findings_folder.GOING_ON if goes_on else FindingsRecipe(),
        base=base,
        layers=layers,
        epochs=epochs,
        **dict.fromkeys(("plain_every", "marked_every", "sampled_every"), every),
        learning_rate=learning_rate,
        bfloat16=bfloat16,
        seed=seed,
    )
    held_out = list(read_texts(articles, held_out=True))
    if news_data:
        held_out += [t for split in ("tune", "test") for t in read_articles(news_data, split).text]
    lines = read_lines(unlabelled) if unlabelled else []
    rows = training_mixture(
        read_texts(articles),
        load_dataset(data),
        weak_verdicts=load_dataset(weak_data).train if weak_data else (),
        typed=read_typed(types_data) if types_data else (),
        attributions=attributions,
        sampled=lines,
        unlabelled=lines if teacher else (),
        held_out=held_out,
        seed=recipe.seed,
    )
    manifest = findings_folder.train_findings(recipe, rows, out, pick_device(device), teacher)
    scores = (f"{name.replace('_', ' ')} {s:.3f}" for name, s in manifest.validation[-1].items())
    print(f"Saved the model in {out}. On validation rows: {', '.join(scores)}.")
