"""Headlines, guilt, sources, kinds of copy and messages."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

import biascore
from biascore.checks.headline import ask_of_headline
from biascore.checks.messages import implication
from biascore.report import Models, Report, Sentence
from biascore.storage.paths import ASSETS
from biascore.text.lines import is_headline
from biascore.text.sentences import split_sentences
from biascore.text.spans import Span
from scripts.accuracy import speakers
from scripts.accuracy.shares import show
from scripts.records import read_records


def _cases(name: str, split: str) -> list[dict[str, Any]]:
    rows = read_records(ASSETS / "checks" / f"{name}-cases.jsonl")
    return [row for row in rows if row["split"] == split]


def _of_headline(report: Report) -> list[str]:
    return [q.kind for q in report.questions if q.kind.startswith("headline")]


def headlines(split: str = "test", /) -> None:
    """Stories with a planted fault in the headline, and the same stories with a sound one."""
    rows, analyzer = _cases("headline", split), biascore.load()
    for version in ("faulty", "sound"):
        reports = analyzer.analyze_many(f"{row[version]}\n\n{row['story']}" for row in rows)
        asked = pd.Series([bool(_of_headline(r)) for r in reports], [row["kind"] for row in rows])
        show(f"Asked of a {version} headline", asked)
        print(f"  {asked.groupby(level=0).sum().to_dict()}")


def real_headlines(articles: Path, /, *, skip: int = 1500, count: int = 1000) -> None:
    """Each question about an article's own headline, to be judged.

    Held-out articles come first, then training ones from the last. Others shaped the rules.
    """
    records = read_records(articles)
    ordered = [a for a in records if a["split"] != "train"]
    ordered += [a for a in reversed(records) if a["split"] == "train"]
    headed = [a["sentences"] for a in ordered if is_headline(a["sentences"][0])]
    analyzer, asked = biascore.load(), []
    for sentences in headed[skip : skip + count]:
        # The check wants the model's findings only at the top of the story.
        top = analyzer.analyze("\n\n".join(sentences[:5])).sentences
        text = "\n\n".join(sentences)
        spans = split_sentences(text)[len(top) :]
        rest = tuple(Sentence(text[a:b], a, b, 0.0, False) for a, b in spans)
        asked.append(list(ask_of_headline(Report(text, top + rest, 0.5, Models("", "")))))
        for question in asked[-1]:
            print(f"{sentences[0]}\n  {sentences[1]}\n  {question.message}")
    show("Asked", asked)


def crime(split: str = "test", /, *, misses: bool = False) -> None:
    """A story is right if some of its convicting words are marked, if it has any, and no others."""
    rows = _cases("crime", split)
    reports = biascore.load().analyze_many(row["text"] for row in rows)
    for row, report in zip(rows, reports, strict=True):
        wanted = [Span(0, len(w)).shifted(row["text"].index(w)) for w in row["convicts"]]
        rules = [f for f in report.findings if (f.rule or "").startswith("crime/")]
        hits = [any(map(f.span.overlaps, wanted)) for f in rules if f.level == "serious"]
        kinds = {question.kind for question in report.questions}
        row |= {"right": all(hits) and bool(hits) == bool(wanted), "kinds": kinds, "hits": hits}
        if misses and not row["right"]:
            print(f"Marked {[f.text for f in rules]}, not {row['convicts']}")
    show("Guilt right", (row["right"] for row in rows))
    show("  with a wrong mark", (not all(row["hits"]) for row in rows))
    show("  marked, of those that state guilt", (any(r["hits"]) for r in rows if r["convicts"]))
    show("Marks that are right", (hit for row in rows for hit in row["hits"]))
    for stage in ("before", "after"):
        show(f"  {stage} a verdict", (row["right"] for row in rows if row["stage"] == stage))
    for kind, label in (("no-reply", "unheard"), ("identity", "identity")):
        show(f"{kind}, asked where due", (kind in r["kinds"] for r in rows if r[label]))
        show(f"{kind}, asked elsewhere", (kind in r["kinds"] for r in rows if not r[label]))


def sources(polnear: Path, news: Path, /) -> None:
    """Statements and their speakers, in PolNeAR and in our labelled news articles."""
    analyzer = biascore.load()
    print(*speakers.measure(lambda text: analyzer.analyze(text).sources, polnear, news), sep="\n")


def sport(articles: Path, /) -> None:
    """Findings in up to 40 of the BBC's sport stories that open with a score."""
    reports = [
        "\n\n".join(one["sentences"])
        for one in read_records(articles)
        if one["topic"] == "sport" and re.search(r"\d-\d", " ".join(one["sentences"][:4]))
    ][:40]
    read, words = biascore.load().analyze_many(reports), sum(len(t.split()) for t in reports)
    print(f"{len(read)} match reports, {words:,} words")
    for profile in ("news", "sport"):
        levels = Counter(f.level for report in read for f in report.with_profile(profile).findings)
        shown = 1000 * (levels.total() - levels["note"]) / words
        print(f"{profile}: {shown:.1f} in 1,000 words above a note; {dict(levels)}")


def messages(findings: Path, /, *, split: str = "test") -> None:
    """The model's findings in news sentences whose message says what their words imply."""
    texts = [row["text"] for row in read_records(findings) if row["split"] == split]
    found = [f for report in biascore.load().analyze_many(texts) for f in report.findings]
    lines = [(implication(f.text, f.reason), f.message) for f in found if not f.rule]
    show("With a line of their own", (line and f"“{line[0]}”" in said for line, said in lines))
    print(f"{len(found) - len(lines)} more are rules' findings, which have their rule's note")
