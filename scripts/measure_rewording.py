"""Measure calmer wording. See docs/rewording.md.

sample ARTICLES SHEET   draw suggestions for flagged BASIL sentences, for someone to judge
store SHEET             keep the filled-in sheet's verdicts by hash, without its sentences
report                  compute every figure from what is stored

ARTICLES is a JSON Lines file, an article a line: {"split", "sentences": [{"paragraph", "text"}]}.
"""

import argparse
import random
import time
from pathlib import Path

import pandas as pd
from measure_splitting import read_articles
from scipy.stats import binomtest

import biascore
from biascore.experiments.datasets import sentence_id
from biascore.experiments.train_rewording import stored_top_three
from biascore.explain.rewording import suggest
from biascore.explain.rewording.ranker import FOLDER

VERDICTS = ["grammatical", "keeps_facts"]
SAMPLE_SIZE = 60


def sample(arguments: argparse.Namespace) -> None:
    articles = [a for a in read_articles(arguments.articles) if a.split == arguments.split]
    chance = random.Random(arguments.seed)
    analyzer = biascore.load()
    flagged, offered, seconds = [], [], []
    for article in articles:
        report = analyzer.analyze("\n\n".join(map(" ".join, article.paragraphs)))
        for sentence in report.flagged:
            began = time.perf_counter()
            suggestions = suggest(analyzer, report, sentence)
            seconds.append(time.perf_counter() - began)
            flagged.append((sentence_id(sentence.text), sentence.voice, len(suggestions)))
            offered += [(s.target, s.replacement, sentence.text, s.sentence) for s in suggestions]
    drawn = chance.sample(offered, min(SAMPLE_SIZE, len(offered)))
    sheet = pd.DataFrame(drawn, columns=["target", "replacement", "before", "after"])
    sheet.assign(**dict.fromkeys(VERDICTS, "")).to_csv(arguments.sheet, index=False)
    coverage = pd.DataFrame(flagged, columns=["sentence", "voice", "suggestions"])
    coverage.to_csv(arguments.sheet.with_suffix(".flagged.csv"), index=False)
    print(f"Drew {len(drawn)} of {len(offered)}. Fill in {' and '.join(VERDICTS)} with 1 or 0.")
    print(f"Seconds a sentence: {pd.Series(seconds).quantile([0.5, 0.95, 1]).round(2).to_dict()}")


def store(arguments: argparse.Namespace) -> None:
    sheet = pd.read_csv(arguments.sheet, dtype=str, keep_default_na=False)
    if not sheet[VERDICTS].isin(["0", "1"]).all(axis=None):
        raise SystemExit(f"{arguments.sheet} needs a 1 or a 0 for every verdict.")
    folder = FOLDER / "judged" / arguments.sheet.stem
    folder.mkdir(parents=True, exist_ok=True)
    hashes = {column: sheet[column].map(sentence_id) for column in ("before", "after")}
    sheet.assign(**hashes).to_csv(folder / "verdicts.csv", index=False)
    coverage = pd.read_csv(arguments.sheet.with_suffix(".flagged.csv"), dtype=str)
    coverage.to_csv(folder / "flagged.csv", index=False)


def report(_: argparse.Namespace) -> None:
    rows = len(pd.read_csv(FOLDER / "ranking.csv"))
    for system, share in stored_top_three(FOLDER).items():
        print(f"Top 3, {system}: {_share(round(share * rows), rows)}")
    judged: set[str] = set()
    for folder in sorted((FOLDER / "judged").glob("*")):
        verdicts, flagged = (pd.read_csv(folder / f"{n}.csv") for n in ("verdicts", "flagged"))
        sound, helped = verdicts[VERDICTS].all(axis=1), flagged["suggestions"] > 0
        figures = {
            **{name: verdicts[name] == 1 for name in VERDICTS},
            "both": sound,
            "both, drops": sound[verdicts["replacement"].isna()],
            "both, replacements": sound[verdicts["replacement"].notna()],
            "both, in no earlier sample": sound[~verdicts["after"].isin(judged)],
            "flags with a suggestion": helped,
            "the same in the writer's voice": helped[flagged["voice"] == "writer"],
        }
        judged.update(verdicts["after"])
        for name, hits in figures.items():
            print(f"{folder.name}, {name}: {_share(int(hits.sum()), len(hits))}")


def _share(hits: int, rows: int) -> str:
    if not rows:
        return "no rows"
    low, high = binomtest(hits, rows).proportion_ci(method="wilson")
    return f"{hits} of {rows}, {hits / rows:.1%} (95% interval {low:.1%} to {high:.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    steps = parser.add_subparsers(required=True)
    drawing, storing, _ = parsers = [steps.add_parser(n) for n in ("sample", "store", "report")]
    for step, run in zip(parsers, (sample, store, report), strict=True):
        step.set_defaults(run=run)
    drawing.add_argument("articles", type=Path)
    drawing.add_argument("--split", choices=("tune", "test"), default="tune")
    drawing.add_argument("--seed", type=int, default=0)
    for step in (drawing, storing):
        step.add_argument("sheet", type=Path)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
