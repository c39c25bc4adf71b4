"""The style packs, on planted faults and on real news."""

import json
import random
from pathlib import Path

import pandas as pd

import biascore
from biascore.report import Models, Report, Sentence
from biascore.style import Style, apply_style
from biascore.style.packs import FOLDER
from biascore.text.sentences import split_sentences
from biascore.text.spans import Span
from scripts.accuracy.shares import show, verdicts
from scripts.records import read_records

_PLANTED, _JUDGED = FOLDER / "planted.json", FOLDER / "judged.csv"
_RULE_KEY = ["held_out", "article", "start", "end", "rule"]


def planted(file: Path = _PLANTED, /, *, misses: bool = False) -> None:
    """Planted faults found, and traps marked. `--misses` prints each mistake.

    Each of a file's `items` is a text of its own. A bare list is the sentences of one draft.
    """
    stored, analyzer = json.loads(file.read_text("utf-8")), biascore.load()
    if isinstance(stored, dict):
        rows = stored["items"]
        reports = analyzer.analyze_many([row["text"] for row in rows])
    else:
        rows = [r | {"fault": r["should_flag"], "phrase": r["fault"] or r["text"]} for r in stored]
        reports = [analyzer.analyze("\n\n".join(row["text"] for row in rows))] * len(rows)
    for row, report in zip(rows, reports, strict=True):
        whole = Span(0, len(row["text"])).shifted(report.text.index(row["text"]))
        phrase = Span(0, len(row["phrase"])).shifted(whole.start + row["text"].index(row["phrase"]))
        row["found"] = [finding for finding in report.findings if finding.span.overlaps(phrase)]
        row["anywhere"] = any(finding.span.overlaps(whole) for finding in report.findings)
        if misses and bool(row["fault"]) != bool(row["found"]):
            print(f"Marked {[(f.text, f.rule) for f in row['found']]}: {row['text']}")
    faults, traps = [r for r in rows if r["fault"]], [r for r in rows if not r["fault"]]
    for name, group in (("Faults found", faults), ("Traps marked", traps)):
        show(name, (row["found"] for row in group))
        show("  by a rule", (any(f.rule for f in row["found"]) for row in group))
    show("Traps with a finding anywhere", (row["anywhere"] for row in traps))
    for kind in dict.fromkeys(row["kind"] for row in faults):
        show(f"Found, {kind}", (row["found"] for row in faults if row["kind"] == kind))


def rules(
    articles: Path, /, *, sheet: Path | None = None, store: Path | None = None, seed: int = 0
) -> None:
    """The style packs' findings in real news, and how many of a sample were judged right.

    Args:
        sheet: Write 150 findings to judge, with a 1 or a 0 in the last column.
        store: Keep a judged sheet's verdicts, without its text.
    """
    found, count = {}, 0
    for article in read_records(articles):
        text, held_out = (
            "\n\n".join(article["sentences"]),
            article["split"] in ("validation", "test"),
        )
        # Rule findings do not depend on the model, so none runs.
        sentences = tuple(Sentence(text[a:b], a, b, 0.0, False) for a, b in split_sentences(text))
        count += len(sentences)
        for s in apply_style(Report(text, sentences, 0.5, Models("", "")), Style()).sentences:
            for f in s.findings:
                key = tuple(map(str, (int(held_out), article["id"], f.start, f.end, f.rule)))
                found[key] = f"{text[s.start : f.start]}[[{f.text}]]{text[f.end : s.end]}"
    print(f"{len(found)} rule findings in {count:,} sentences")
    if sheet:
        # Rules are mended on the training articles, so those only fill a short sample.
        shuffled = random.Random(seed).sample(sorted(found), len(found))
        sample = [(*key, found[key], "") for key in sorted(shuffled, key=lambda k: k[0] == "0")]
        pd.DataFrame(sample[:150], columns=[*_RULE_KEY, "text", "right"]).to_csv(sheet, index=False)
    judged = verdicts(_JUDGED, store, _RULE_KEY)
    show("Model-judged right", judged["right"] == "1")
    show("  held out", judged.loc[judged["held_out"] == "1", "right"] == "1")
    show("Still a finding", (key in found for key in judged[_RULE_KEY].itertuples(index=False)))
