"""`biascore attention` and `biascore attention-study`"""

import json
import sys
from typing import Annotated, Literal

from cyclopts import Parameter

from biascore.commands import options
from biascore.models.registry import REPRODUCTIONS, load_detector
from biascore.research.data import BABE


def attention(
    sentence: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    models: tuple[str, str] = REPRODUCTIONS,
    format: Literal["text", "json", "csv"] = "text",
    pieces: bool = False,
    special: bool = False,
    device: options.Device = "auto",
) -> None:
    """Compare two models' attention on a sentence.

    Args:
        models: Two names, hub ids or folders.
        pieces: Show word pieces instead of whole words.
        special: Show the special tokens too.
    """
    from biascore.explain.attention import attend, units_of
    from biascore.explain.explanation import check_sentence
    from biascore.research.figures.attention import strips_of, strips_table, with_difference
    from biascore.research.figures.tables import formatted
    from biascore.tables.export import to_csv

    check_sentence(sentence)
    loaded = [load_detector(name, device=device) for name in models]
    maps = [attend(model, sentence) for model in loaded]
    units = units_of(maps, pieces=pieces, special=special)
    table = strips_table(units, with_difference(strips_of(maps, units)))
    if format == "json":
        entries = [
            {
                "name": one.model,
                "revision": model.revision or None,
                "probability": one.probability,
                "biased": one.biased,
                "words": [
                    {"text": label, "attention": weight}
                    for label, weight in zip(units.labels, one.strip(units).tolist(), strict=True)
                ],
            }
            for one, model in zip(maps, loaded, strict=True)
        ]
        print(json.dumps({"format": 1, "models": entries}))
    elif format == "csv":
        sys.stdout.buffer.write(to_csv(table))
    else:
        for one in maps:
            print(f"{one.model}: {one.verdict}")
        print("\nAttention from the first token, in the last layer, as the mean of heads:")
        print(formatted(table).to_string(index=False))


def attention_study(
    *,
    out: options.Out,
    models: Annotated[tuple[str, ...], options.SEVERAL] = REPRODUCTIONS,
    data: options.Data = BABE,
    sentences: options.Positive = 200,
    seed: options.Seed = 0,
    device: options.Device = "auto",
) -> None:
    """Measure how well attention finds the words that experts marked.

    If it is stopped, the same command goes on where it was.

    Args:
        models: Names, hub ids or folders. The first two are compared.
    """
    from biascore.research.data.sentences import load_dataset
    from biascore.research.evaluation.attention_study import finding, method_note, method_table
    from biascore.research.evaluation.rank_words import run_study

    rows = load_dataset(data)
    loaded = [load_detector(name, device=device) for name in dict.fromkeys(models)]
    study = run_study(loaded, rows, out, sentences=sentences, seed=seed)
    print(method_table(study).to_string(index=False), finding(study), method_note(study), sep="\n")
