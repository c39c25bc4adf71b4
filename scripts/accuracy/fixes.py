"""Whether fixes are offered, and are sound."""

import random
from pathlib import Path
from typing import Any, cast

import pandas as pd

import biascore
from biascore.fixes.fixes import fixes_for
from biascore.models.reading import Phrase
from biascore.research.data.findings import LABELS, read_texts, with_texts
from biascore.research.data.sentences import sentence_id
from biascore.research.training.glossary import revised_words
from biascore.text.doc import Doc
from biascore.text.spans import Span
from scripts.accuracy.shares import show, verdicts
from scripts.records import read_records

_JUDGED_FIXES = LABELS / "judged-first-fixes.csv"
_FIX_KEY = ["sentence", "start", "replacement", "sure"]


def fixes(
    articles: Path,
    /,
    *,
    split: str = "test",
    sheet: Path | None = None,
    store: Path | None = None,
    seed: int = 0,
) -> None:
    """Fixes at the labelled phrases, and how many first fixes in whole articles were judged sound.

    Args:
        sheet: Write 200 first fixes from other articles, to judge with a 1 or a 0 under right.
        store: Keep a judged sheet's verdicts, without its text.
    """
    analyzer, ranks = biascore.load(), []
    rows = [row for row in with_texts(read_texts(articles)) if row.split == split]
    cases = [(r.text, x, x.fix) for r in rows for x in r.findings or () if x.fix is not None]
    marked = [[Phrase(label.span, label.reason, 1.0, True)] for _, label, _ in cases]
    readings = cast(Any, analyzer.detector).read([text for text, *_ in cases], marked)
    for (text, label, wanted), reading in zip(cases, readings, strict=True):
        offered = fixes_for(Doc(text), Span(0, len(text)), label.span, reading.phrases[0].swaps)
        own = revised_words(text, label.span, wanted)
        ranks.append(
            [revised_words(text, Span(f.start, f.end), f.inserted) == own for f in offered]
        )
    show("The label has a fix, and one is offered", ranks)
    show("The label's own is first", (any(rank[:1]) for rank in ranks))
    show("The label's own is in the top three", map(any, ranks))
    if sheet:
        used = set(verdicts(_JUDGED_FIXES, None, _FIX_KEY)["sentence"])
        records = [record for record in read_records(articles) if record["split"] == split]
        chosen = [r for r in records if used.isdisjoint(map(sentence_id, r["sentences"]))]
        found = {}
        for report in analyzer.analyze_many("\n\n".join(r["sentences"]) for r in chosen):
            for s in report.sentences:
                for x in (x for f in s.findings if not f.rule for x in f.fixes[:1]):
                    key = sentence_id(s.text), x.start - s.start, x.replacement, int(x.sure)
                    edit = f"[{report.text[x.start : x.end]}→{x.inserted}]"
                    found[key] = report.text[s.start : x.start] + edit + report.text[x.end : s.end]
        sample = [(*key, found[key], "") for key in random.Random(seed).sample(sorted(found), 200)]
        pd.DataFrame(sample, columns=[*_FIX_KEY, "text", "right"]).to_csv(sheet, index=False)
        return
    judged = verdicts(_JUDGED_FIXES, store, _FIX_KEY)
    show("First fixes model-judged sound", judged["right"] == "1")
    show("  of the sure ones", judged.loc[judged["sure"] == "1", "right"] == "1")
