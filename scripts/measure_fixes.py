"""Measure the fixes on the labelled findings of the news articles.

--sheet writes a random sample of first fixes for the default model's own findings, from articles
that the stored sample does not use. Judge each with a 1 or a 0 in the last two columns.
--store then keeps those verdicts by hash and offsets, without the text.
"""

import argparse
import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
from scipy.stats import binomtest

import biascore
from biascore.fixes import fixes_for
from biascore.fixes.fixes import bundled
from biascore.fixes.tables import FOLDER
from biascore.research.data.findings import Labelled, read_texts, with_texts
from biascore.research.data.sentences import sentence_id
from biascore.text.quotations import find_quotations
from biascore.text.spans import Span, index_at

KEY = ["sentence", "start", "end", "replacement"]
VERDICTS = ["grammatical", "keeps_facts"]


def words_after(text: str, start: int, end: int, inserted: str) -> list[str]:
    """The revised sentence, apart from what a repair of a/an, capitals or commas would change."""
    words = re.findall(r"\w+", (text[:start] + inserted + text[end:]).lower())
    return ["a" if word == "an" else word for word in words]


def outcomes(rows: Sequence[Labelled]) -> Iterator[dict[str, bool]]:
    for row in rows:
        text, quotations = row.text, find_quotations(row.text)
        for label in row.findings or ():
            fixes = fixes_for(text, Span(0, len(text)), label.span, label.reason, quotations)
            offered = [words_after(text, fix.start, fix.end, fix.inserted) for fix in fixes]
            wanted = words_after(text, *label.span, label.fix or "")
            case = {"fixable": label.fix is not None, "offered": bool(fixes)}
            case |= {"first": wanted in offered[:1], "top": wanted in offered}
            yield case | {"quoted": index_at(quotations, label.span) is not None}


def first_fixes(articles: pd.Series) -> Iterator[list[str | None]]:
    """`KEY` and the edit in context, for each of the model's findings outside quotations."""
    analyzer = biascore.load()
    for text in articles.map(lambda sentences: "\n\n".join(sentences) + "\n\n"):
        for found in (f for f in analyzer.analyze(text).findings if not f.quoted and not f.rule):
            start, end = text.rfind("\n", 0, found.start) + 1, text.find("\n", found.end)
            key = [sentence_id(text[start:end]), str(found.start - start), str(found.end - start)]
            for fix in found.fixes[:1]:
                change = f"[{text[fix.start : fix.end]} → {fix.inserted}]"
                yield [
                    *key,
                    fix.replacement,
                    text[start : fix.start] + change + text[fix.end : end],
                ]
            if not found.fixes:
                yield [*key, None, None]


def show(name: str, hits: pd.Series) -> None:
    low, high = binomtest(hits.sum(), len(hits)).proportion_ci(method="wilson")
    print(f"{name}: {hits.sum()} of {len(hits)}, {hits.mean():.1%} ({low:.0%} to {high:.0%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--split", choices=("validation", "test"), default="test")
    parser.add_argument("--sheet", type=Path)
    parser.add_argument("--store", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    labelled = with_texts(read_texts(arguments.articles))
    began = time.process_time()
    bundled()
    loaded = time.process_time()
    found = list(outcomes([row for row in labelled if row.split == arguments.split]))
    each = (time.process_time() - loaded) / len(found)
    print(f"Processor time: {1e3 * (loaded - began):.0f} ms to load, {1e3 * each:.2f} ms a finding")
    cases = pd.DataFrame(found)
    fixable = cases[cases.fixable]
    show("The label has a fix, and one is offered", fixable.offered)
    show("The label's own is first", fixable["first"])
    show("The label's own is in the top three", fixable.top)
    show("It is in quotation marks, so gets none", fixable.quoted)
    show("The label has none, but one is offered", cases[~cases.fixable & ~cases.quoted].offered)
    stored = FOLDER / f"judged-{arguments.split}.csv"
    if arguments.store:
        sheet = pd.read_csv(arguments.store, dtype=str, keep_default_na=False)
        if not sheet[VERDICTS].isin(["0", "1"]).all(axis=None):
            parser.error(f"Give every row a 1 or a 0 under {' and '.join(VERDICTS)}.")
        sheet[KEY + VERDICTS].to_csv(stored, index=False)
    judged = pd.DataFrame(columns=KEY + VERDICTS)
    if stored.exists():
        judged = pd.read_csv(stored, dtype=str, keep_default_na=False)
    articles = pd.read_json(arguments.articles, lines=True).query("split == @arguments.split")
    hashes = set(judged.sentence)
    used = articles.sentences.map(lambda texts: not hashes.isdisjoint(map(sentence_id, texts)))
    chosen = articles.sentences[~used if arguments.sheet else used]
    firsts = pd.DataFrame(first_fixes(chosen), columns=[*KEY, "text"])
    if arguments.sheet:
        sample = firsts.dropna().drop_duplicates(KEY).sample(200, random_state=arguments.seed)
        sample.reindex(columns=[*KEY, "text", *VERDICTS]).to_csv(arguments.sheet, index=False)
    elif hashes:
        show("The model's findings in the judged articles with a fix", firsts.text.notna())
        for names in (VERDICTS[:1], VERDICTS[1:], VERDICTS):
            show(f"Model-judged {' and '.join(names)}", (judged[names] == "1").all(axis=1))
        current = set(map(tuple, firsts[KEY].values))
        show("Still the first fix", judged[KEY].apply(tuple, axis=1).isin(current))


if __name__ == "__main__":
    main()
