"""`biascore benchmark`"""

import argparse
from pathlib import Path

from biascore.analyzer import check_text
from biascore.commands import options
from biascore.errors import InputError
from biascore.models.manifest import BASE


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "benchmark",
        help="time biascore against a plain transformers pipeline",
        description="Time three ways of reading the same sentences. Run it on an idle machine.",
    )
    add_articles(parser)
    parser.add_argument("--rounds", type=options.positive, default=3)
    parser.add_argument("--base", default=BASE, help="the model that the other two ways run")
    options.add_models(parser, threshold=False)
    parser.set_defaults(run=run)


def add_articles(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="articles (default: our examples)"
    )
    parser.add_argument("--news-data", type=Path, help="or the test articles of such as BASIL")
    parser.add_argument("--articles", type=options.positive, help="only the first so many")


def run(arguments: argparse.Namespace) -> int:
    from biascore.research.evaluation.benchmark import ARTICLE_WORDS, OURS, Setup, benchmark

    articles = chosen_articles(arguments)
    setup = Setup(arguments.detector, arguments.types, arguments.device, arguments.base)
    result = benchmark(articles, setup, arguments.rounds)
    print(result.hardware)
    print(
        f"Articles: {len(articles)}. Sentences: {result.sentences}. Rounds: {arguments.rounds}.\n"
    )
    print(f"{'Way':<20}{'Seconds':>9}{'Sentences/s':>13}{'Time / ours':>13}{'Peak MB':>9}")
    for way, seconds in result.seconds.items():
        speed, ratio = result.sentences / seconds, seconds / result.seconds[OURS]
        peak = f"{megabytes:,.0f}" if (megabytes := result.peak_megabytes[way]) else "unknown"
        print(f"{way:<20}{seconds:>9.2f}{speed:>13.1f}{ratio:>13.2f}{peak:>9}")
    if result.outside_share is not None:
        print(f"\n{result.outside_share:.0%} of biascore's time is outside the model's layers.")
    growth = result.tenfold_seconds / result.article_seconds
    print(f"\nAn article of {ARTICLE_WORDS:,} words takes {result.article_seconds:.2f} seconds.")
    print(f"Ten times the text takes {growth:.1f} times as long.")
    return 0


def chosen_articles(arguments: argparse.Namespace) -> list[str]:
    articles = _articles(arguments)[: arguments.articles]
    for article in articles:
        check_text(article)
    return articles


def _articles(arguments: argparse.Namespace) -> list[str]:
    from biascore.research.data.articles import read_news
    from biascore.research.evaluation.benchmark import example_articles
    from biascore.text.documents import read_file

    if arguments.files and arguments.news_data:
        raise InputError("Both files and --news-data were given. Give one or the other.")
    if arguments.news_data:
        rows = read_news(arguments.news_data, "test")
        return list(rows.groupby("article", sort=False)["text"].agg("\n\n".join))
    return [read_file(file) for file in arguments.files] or example_articles()
