"""Time the waits that a user meets, with warm models. Run it on an idle machine."""

from collections.abc import Callable
from functools import partial
from statistics import median
from timeit import repeat

import biascore
from biascore.explain.attention import attend, units_of
from biascore.explain.rewording import suggest
from biascore.models.registry import REPRODUCTIONS, load_detector
from biascore.paths import ASSETS
from biascore.render.attention import paper_view, strips_figure
from biascore.text.tables import open_table


def seconds(job: Callable[[], object]) -> float:
    job()
    return median(repeat(job, number=1, repeat=3))


def main() -> None:
    examples = ASSETS / "examples"
    texts = [file.read_text("utf-8") for file in sorted(examples.glob("*.txt"))]
    texts += list(open_table(examples / "collection.csv").frame()["text"])
    article = " ".join("\n\n".join(texts).split(" ")[:1000])
    analyzer, pair = biascore.load(), [load_detector(name) for name in REPRODUCTIONS]
    report = analyzer.analyze(article)
    longest = max(report.sentences, key=lambda sentence: len(sentence.text)).text

    def strips() -> None:
        maps = [attend(model, longest) for model in pair]
        strips_figure(units_of(maps), paper_view(maps, units_of(maps)))

    whole = seconds(partial(analyzer.analyze, article))
    print(f"Analysing {len(article.split()):,} words: {whole:.2f} s")
    print(f"The paper's view of {len(longest.split())} words: {seconds(strips):.2f} s")
    flagged = [sentence for sentence in report.flagged if sentence.voice == "writer"]
    waits = [seconds(partial(suggest, analyzer, report, sentence)) for sentence in flagged]
    print(f"Suggestions, {len(waits)} flags: median {median(waits):.2f} s, most {max(waits):.2f} s")


if __name__ == "__main__":
    main()
