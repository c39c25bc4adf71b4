"""How often each part of biascore is right. `biascore card` measures the models themselves."""

import gzip
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
from cyclopts import App

import biascore
from biascore import stats
from biascore.errors import InputError
from biascore.fixes.fixes import fixes_for
from biascore.models.devices import pick_device
from biascore.models.reading import Phrase
from biascore.models.registry import DEFAULT, load_detector
from biascore.report import Models, Report, Sentence
from biascore.research.data.findings import LABELS, Labelled, read_texts, with_texts
from biascore.research.data.sentences import sentence_id
from biascore.research.evaluation import speakers
from biascore.research.evaluation.speakers import read_records
from biascore.research.training.desk import RECIPE, teach
from biascore.research.training.findings_folder import findings_f1
from biascore.research.training.glossary import revised_words
from biascore.storage.paths import ASSETS
from biascore.story.headline import ask_of_headline
from biascore.story.messages import implication
from biascore.style import Style, apply_style
from biascore.style.packs import FOLDER
from biascore.text.doc import Doc
from biascore.text.documents import read_document, read_file
from biascore.text.lines import is_headline
from biascore.text.sentences import split_sentences
from biascore.text.spans import Span

app = App(name="python -m scripts.accuracy", help=__doc__)

LAYOUTS: dict[str, Callable[[list[str]], str]] = {
    "blank lines": "\n\n".join,
    "one line end": "\n".join,
    "wrapped at 72": lambda paragraphs: "\n".join(textwrap.fill(text, 72) for text in paragraphs),
    "no line ends": " ".join,
}
_PLANTED, _JUDGED = FOLDER / "planted.json", FOLDER / "judged.csv"
_RULE_KEY = ["held_out", "article", "start", "end", "rule"]
_JUDGED_FIXES = LABELS / "judged-first-fixes.csv"
_FIX_KEY = ["sentence", "start", "replacement", "sure"]
_PROCESSORS = {
    "one thread": {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"},
    "no AVX instructions": {
        "ATEN_CPU_CAPABILITY": "default",
        "MKL_ENABLE_INSTRUCTIONS": "SSE4_2",
        "ONEDNN_MAX_CPU_ISA": "SSE41",
    },
}


def show(name: str, outcomes: Iterable[object]) -> None:
    """A share, with its 95% Wilson interval."""
    share = stats.share(hits := list(map(bool, outcomes)))
    interval = f"{share.estimate:.1%} ({share.low:.0%} to {share.high:.0%})"
    print(f"{name}: {sum(hits)} of {len(hits)}, {interval}")


def verdicts(stored: Path, sheet: Path | None, key: list[str]) -> pd.DataFrame:
    """The stored verdicts, or those of a newly judged sheet, which take their place."""
    judged = pd.read_csv(sheet or stored, dtype=str, keep_default_na=False)[[*key, "right"]]
    if not judged["right"].isin(["0", "1"]).all():
        sys.exit("Give every row a 1 or a 0 under right.")
    if sheet:
        judged.to_csv(stored, index=False)
    return judged


def boundaries(sentences: Iterable[str]) -> set[int]:
    """Counted in visible characters, so any layout compares. The article's end is no boundary."""
    ends = list(accumulate(len("".join(sentence.split())) for sentence in sentences))
    return set(ends) - {0, *ends[-1:]}


def boundary_scores(articles: Sequence[dict[str, Any]], layout: str) -> dict[str, float]:
    right = found = wanted = 0
    for sentences in (article["sentences"] for article in articles):
        paragraphs = groupby(sentences, key=lambda sentence: sentence["paragraph"])
        text = LAYOUTS[layout]([" ".join(s["text"] for s in part) for _, part in paragraphs])
        ours = boundaries(text[start:end] for start, end in split_sentences(text))
        theirs = boundaries(sentence["text"] for sentence in sentences)
        right, found, wanted = right + len(ours & theirs), found + len(ours), wanted + len(theirs)
    f1 = 2 * right / (found + wanted)
    return {"precision": right / found, "recall": right / wanted, "f1": f1}


@app.command
def splitting(basil: Path, /) -> None:
    """Sentence boundaries, in articles whose `sentences` each have a `paragraph` and a `text`."""
    articles = read_records(basil)
    scores = {
        (layout, split): boundary_scores([a for a in articles if a["split"] == split], layout)
        for layout in LAYOUTS
        for split in ("tune", "test")
    }
    print(pd.DataFrame(scores).T.round(3).to_string())


def overlap(found: str, wanted: str) -> tuple[float, float]:
    """Precision and recall of word 4-grams, as in scrapinghub's article extraction benchmark."""

    def four_grams(text: str) -> Counter[tuple[str, ...]]:
        words = re.findall(r"\w+", text)
        return Counter(tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3)))

    ours, theirs = four_grams(found), four_grams(wanted)
    right = (ours & theirs).total()
    return right / ours.total(), right / theirs.total()


def page_scores(folder: Path) -> pd.DataFrame:
    """A page that is refused scores nothing."""
    scores = []
    for name, wanted in sorted(json.loads((folder / "truth.json").read_bytes()).items()):
        page = gzip.decompress((folder / f"{name}.html.gz").read_bytes())
        try:
            scores.append(overlap(read_document(page, f"{name}.html"), wanted))
        except InputError:
            scores.append((0.0, 0.0))
    return pd.DataFrame(scores, columns=["precision", "recall"])


@app.command
def web_pages(folder: Path, /) -> None:
    """Articles read from a folder of NAME.html.gz, against each NAME's text in truth.json.

    The truth leaves out the headline, which the reader keeps, so precision cannot reach 1.
    """
    scores = page_scores(folder)
    # The reader's rules are chosen on every other page, in order of name.
    for split, part in {"tune": scores[::2], "test": scores[1::2], "all": scores}.items():
        print(f"{split}, {len(part)} pages: {part.mean().round(3).to_dict()}")


@app.command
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


@app.command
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


def _cases(name: str, split: str) -> list[dict[str, Any]]:
    rows = read_records(ASSETS / "story" / f"{name}-cases.jsonl")
    return [row for row in rows if row["split"] == split]


def _of_headline(report: Report) -> list[str]:
    return [q.kind for q in report.questions if q.kind.startswith("headline")]


@app.command
def headlines(split: str = "test", /) -> None:
    """Stories with a planted fault in the headline, and the same stories with a sound one."""
    rows, analyzer = _cases("headline", split), biascore.load()
    for version in ("faulty", "sound"):
        reports = analyzer.analyze_many(f"{row[version]}\n\n{row['story']}" for row in rows)
        asked = pd.Series([bool(_of_headline(r)) for r in reports], [row["kind"] for row in rows])
        show(f"Asked of a {version} headline", asked)
        print(f"  {asked.groupby(level=0).sum().to_dict()}")


@app.command
def real_headlines(articles: Path, /, *, skip: int = 300, count: int = 300) -> None:
    """Each question about an article's own headline, to be judged.

    Held-out articles come first, then training ones from the last. The first 300 shaped the rules.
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


@app.command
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
    for stage in ("before", "after"):
        show(f"  {stage} a verdict", (row["right"] for row in rows if row["stage"] == stage))
    for kind, label in (("no-reply", "unheard"), ("identity", "identity")):
        show(f"{kind}, asked where due", (kind in r["kinds"] for r in rows if r[label]))
        show(f"{kind}, asked elsewhere", (kind in r["kinds"] for r in rows if not r[label]))


@app.command
def sources(polnear: Path, news: Path, /) -> None:
    """Statements and their speakers, in PolNeAR and in our labelled news articles."""
    analyzer = biascore.load()
    print(*speakers.measure(lambda text: analyzer.analyze(text).sources, polnear, news), sep="\n")


@app.command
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


@app.command
def messages(findings: Path, /, *, split: str = "test") -> None:
    """The model's findings in news sentences whose message says what their words imply."""
    texts = [row["text"] for row in read_records(findings) if row["split"] == split]
    found = [f for report in biascore.load().analyze_many(texts) for f in report.findings]
    lines = [(implication(f.text, f.reason), f.message) for f in found if not f.rule]
    show("With a line of their own", (line and f"“{line[0]}”" in said for line, said in lines))
    print(f"{len(found) - len(lines)} more are rules' findings, which have their rule's note")


@app.command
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


@app.command
def dismissals(articles: Path, pattern: str, /) -> None:
    """What twenty dismissals of the findings that match a pattern do to other sentences."""
    rows, before = with_texts(read_texts(articles)), biascore.load().detector
    random.Random(0).shuffle(rows)

    def of_kind(model: Any, part: list[Labelled]) -> list[tuple[Labelled, Span]]:
        part = [row for row in part if re.search(pattern, row.text, re.IGNORECASE)][:200]
        return [
            (row, phrase.span)
            for row, reading in zip(part, model.read([row.text for row in part]), strict=True)
            for phrase in reading.phrases
            if phrase.score >= model.finding_threshold
            and re.fullmatch(pattern, row.text[slice(*phrase.span)], re.IGNORECASE)
        ]

    news = [row for row in rows if row.source == "news" and row.split == "train"]
    taught = of_kind(before, news)[:20]
    dismissed = [Labelled("", "desk", "train", text=r.text, dismissed=(at,)) for r, at in taught]
    others = [row for row in news if row.article not in {row.article for row, _ in taught}]
    # The labels call the dismissed kind a finding, so its sentences would count the aim as a cost.
    validation = [
        r for r in rows if r.split == "validation" and not re.search(pattern, r.text, re.I)
    ]
    with tempfile.TemporaryDirectory() as folder:
        teach(replace(RECIPE, base=DEFAULT), dismissed, Path(folder), pick_device())
        for name, model in {"Before": before, "After": load_detector(folder)}.items():
            readings = model.read([row.text for row in validation])
            f1 = findings_f1(validation, readings, model.finding_threshold or 0)
            print(f"{name}: {len(of_kind(model, others))} of that kind, and an F1 of {f1:.3f}")


@app.command
def steadiness(article: Path, /) -> None:
    """How far a probability moves with the batch, the threads and the processor."""
    analyzer = biascore.load(device="cpu")
    sentences = analyzer.analyze(read_file(article)).sentences
    others = {"a sentence at a time": [analyzer.score([s.text])[0] for s in sentences]}
    for name, settings in _PROCESSORS.items():
        command = [sys.executable, "-m", "biascore", "analyze", "--format=json", "--device=cpu"]
        output = subprocess.check_output([*command, article], env=os.environ | settings)
        others[name] = [sentence["probability"] for sentence in json.loads(output)["sentences"]]
    for name, scores in others.items():
        gap = np.abs(np.subtract(scores, [s.probability for s in sentences])).max()
        print(f"With {name}, a probability moves by at most {gap:.7f}")


if __name__ == "__main__":
    app()
