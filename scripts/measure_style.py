"""Measure the style rules: planted faults found, findings right in real news, and speed.

    python scripts/measure_style.py planted [FILE] [--misses]
    python scripts/measure_style.py news articles.jsonl.gz [--sheet FILE | --store FILE]
    python scripts/measure_style.py speed articles.jsonl.gz

A sheet holds a random sample of rule findings to judge. Fill in its last column with 1 or 0.
Storing it keeps the verdicts by article and offsets, without the text.
"""

import argparse
import csv
import gzip
import json
import random
import re
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from scipy.stats import binomtest

import biascore
from biascore.report import Finding, Models, Report, Sentence
from biascore.style import MAX_RULES, Rule, Style, apply_style
from biascore.style.packs import FOLDER
from biascore.text.formats.limits import MAX_CHARACTERS
from biascore.text.sentences import split_sentences
from biascore.text.spans import Span

PLANTED, JUDGED = FOLDER / "planted.json", FOLDER / "judged.csv"
KEY = ("held_out", "article", "start", "end", "rule")
HELD_OUT = ("validation", "test")  # Rules are mended on the training articles alone.


class Item(NamedTuple):
    kind: str
    fault: bool
    text: str
    on_phrase: list[Finding]
    anywhere: list[Finding]


def show(name: str, outcomes: Sequence[bool]) -> None:
    low, high = binomtest(sum(outcomes), len(outcomes)).proportion_ci(method="wilson")
    share = f"{sum(outcomes) / len(outcomes):.1%} ({low:.0%} to {high:.0%})"
    print(f"{name}: {sum(outcomes)} of {len(outcomes)}, {share}")


def planted_items(file: Path) -> Iterator[Item]:
    """Each of a set's `items` is a text of its own. A bare list is the sentences of one draft."""
    stored, analyzer = json.loads(file.read_text("utf-8")), biascore.load()
    if isinstance(stored, dict):
        rows = stored["items"]
        reports = analyzer.analyze_many([row["text"] for row in rows])
    else:
        rows = [
            row | {"fault": row["should_flag"], "phrase": row["fault"] or row["text"]}
            for row in stored
        ]
        reports = [analyzer.analyze("\n\n".join(row["text"] for row in rows))] * len(rows)
    for row, report in zip(rows, reports, strict=True):
        start = report.text.index(row["text"])
        at = start + row["text"].index(row["phrase"])
        spans = Span(at, at + len(row["phrase"])), Span(start, start + len(row["text"]))
        found = ([f for f in report.findings if f.span.overlaps(span)] for span in spans)
        yield Item(row["kind"], row["fault"], row["text"], *found)


def planted(arguments: argparse.Namespace) -> None:
    items = list(planted_items(arguments.file))
    faults, traps = [i for i in items if i.fault], [i for i in items if not i.fault]
    for name, group in (("Faults found", faults), ("Traps marked", traps)):
        show(name, [bool(item.on_phrase) for item in group])
        show("  by a rule", [any(f.rule for f in item.on_phrase) for item in group])
    show("Traps with a finding anywhere", [bool(item.anywhere) for item in traps])
    for kind in dict.fromkeys(item.kind for item in faults):
        show(f"Found, {kind}", [bool(item.on_phrase) for item in faults if item.kind == kind])
    for item in items if arguments.misses else ():
        if item.fault != bool(item.on_phrase):
            marks = [(finding.text, finding.rule) for finding in item.on_phrase]
            print("Missed:" if item.fault else f"Marked {marks}:", item.text)


def unscored(text: str) -> Report:
    """Rule findings do not depend on the model, so none runs."""
    sentences = (Sentence(text[a:b], a, b, 0.0, False) for a, b in split_sentences(text))
    return Report(text, tuple(sentences), 0.5, Models("", ""))


def articles_of(file: Path) -> Iterator[tuple[str, bool, str]]:
    """Each article's id, whether it is held out, and its text."""
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        for article in map(json.loads, lines):
            yield article["id"], article["split"] in HELD_OUT, "\n\n".join(article["sentences"])


def news(arguments: argparse.Namespace) -> None:
    found: dict[tuple[str, ...], str] = {}
    sentences = 0
    for name, held_out, text in articles_of(arguments.articles):
        report = apply_style(unscored(text), Style())
        sentences += len(report.sentences)
        for s in report.sentences:
            for f in s.findings:
                marked = f"{text[s.start : f.start]}[[{f.text}]]{text[f.end : s.end]}"
                found[str(int(held_out)), name, str(f.start), str(f.end), str(f.rule)] = marked
    print(f"{len(found)} rule findings in {sentences:,} sentences")
    if arguments.sheet:
        # Training articles fill the sample only when the held-out ones have too few findings.
        shuffled = random.Random(arguments.seed).sample(sorted(found), len(found))
        sample = sorted(shuffled, key=lambda key: key[0] == "0")[: arguments.size]
        _write(arguments.sheet, (*KEY, "text", "right"), [(*k, found[k], "") for k in sample])
    if arguments.store:
        rows = _read(arguments.store)
        if any(row["right"] not in ("0", "1") for row in rows):
            raise SystemExit(f"Give every row of {arguments.store} a 1 or a 0 under right.")
        columns = (*KEY, "right")
        _write(JUDGED, columns, [[row[name] for name in columns] for row in rows])
    if JUDGED.exists():
        rows = _read(JUDGED)
        show("Model-judged right", [row["right"] == "1" for row in rows])
        show("  held out", [row["right"] == "1" for row in rows if row["held_out"] == "1"])
        show("Still a finding", [tuple(row[name] for name in KEY) in found for row in rows])


def speed(arguments: argparse.Namespace) -> None:
    def seconds(report: Report, style: Style) -> float:
        began = time.process_time()
        apply_style(report, style)
        return time.process_time() - began

    articles = (text for _, held_out, text in articles_of(arguments.articles) if held_out)
    text = "\n\n".join(islice(articles, 100))[:MAX_CHARACTERS]
    report = unscored(text)
    print(f"Processor time to load the packs: {seconds(unscored('It rained.'), Style()):.2f} s")
    each = 1e3 * seconds(report, Style()) / len(report.sentences)
    print(f"The packs alone: {each:.2f} ms a sentence")
    # Like a desk's list, this has a few hundred terms that occur and thousands that do not.
    choose = random.Random(0)
    words = sorted(set(re.findall(r"\b[a-z]{6,}\b", text)))
    terms = choose.sample(words, 300)
    terms += [" ".join(choose.sample(words, 2)) for _ in range(MAX_RULES - len(terms))]
    style = Style(tuple(Rule(term, "avoid", ("thing",)) for term in terms))
    for when in ("first", "later"):
        taken = seconds(report, Style(style.rules))
        print(f"{len(terms):,} terms on {len(text):,} characters, {when} use: {taken:.2f} s")


def _read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _write(path: Path, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    parsers = {run: commands.add_parser(run.__name__) for run in (planted, news, speed)}
    for run, command in parsers.items():
        command.set_defaults(run=run)
    parsers[planted].add_argument("file", type=Path, nargs="?", default=PLANTED)
    parsers[planted].add_argument("--misses", action="store_true", help="print each mistake")
    parsers[speed].add_argument("articles", type=Path)
    parsers[news].add_argument("articles", type=Path)
    parsers[news].add_argument("--sheet", type=Path, help="write a sample to judge")
    parsers[news].add_argument("--store", type=Path, help="keep the verdicts of a judged sheet")
    parsers[news].add_argument("--size", type=int, default=150)
    parsers[news].add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
