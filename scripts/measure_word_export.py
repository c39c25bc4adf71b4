"""Measure how the Word export's time grows with findings: python -m scripts.measure_word_export

Each sentence is given one finding with a fix, so no model is loaded.
"""

import time
import timeit
from functools import partial

from biascore.export.word import to_docx
from biascore.report import Finding, Fix, Models, Report, Sentence
from biascore.review import Review

_SENTENCE, _WORD = "The mayor gave a reckless speech.", "reckless"
_LAYOUTS = {"a paragraph each": "\n\n", "one paragraph": " "}
_SIZES = (50, 500, 5000)


def review_with(findings: int, gap: str) -> Review:
    sentences = []
    for number in range(findings):
        start = number * len(_SENTENCE + gap)
        at = start + _SENTENCE.index(_WORD)
        end = at + len(_WORD)
        fixes = (Fix("long", at, end, "long"),)
        found = (Finding(_WORD, at, end, "judgement", 0.9, False, "Say it plainly.", None, fixes),)
        sentence = Sentence(_SENTENCE, start, start + len(_SENTENCE), 0.9, True, findings=found)
        sentences.append(sentence)
    text = gap.join([_SENTENCE] * findings)
    report = Report(text, tuple(sentences), 0.5, Models("none", "none"), finding_offset=0.0)
    return Review.of(report.at_threshold(0.5))


def main() -> None:
    print("layout, findings, CPU seconds (best of 3)")
    for layout, gap in _LAYOUTS.items():
        for size in _SIZES:
            export = partial(to_docx, review_with(size, gap), suggest=True)
            seconds = min(timeit.repeat(export, timer=time.process_time, repeat=3, number=1))
            print(f"{layout}, {size}, {seconds:.3f}")


if __name__ == "__main__":
    main()
