"""`biascore benchmark`"""

from collections.abc import Sequence
from pathlib import Path

from biascore.analyzer import check_text
from biascore.commands import options
from biascore.errors import InputError
from biascore.models.manifest import BASE
from biascore.models.registry import DEFAULT


def benchmark(
    *files: Path,
    news_data: Path | None = None,
    articles: options.Positive | None = None,
    rounds: options.Positive = 3,
    base: str = BASE,
    detector: options.Detector = DEFAULT,
    types: options.Types = DEFAULT,
    device: options.Device = "auto",
) -> None:
    """Time biascore against a plain transformers pipeline. Run it on an idle machine.

    Args:
        files: The articles to read, instead of our examples.
        news_data: Read the test articles of a set such as BASIL.
        articles: Read only the first so many.
        base: The model that the other two ways run.
    """
    from biascore.research.evaluation.benchmark import ARTICLE_WORDS, OURS, Setup
    from biascore.research.evaluation.benchmark import benchmark as measure

    texts = chosen_articles(files, news_data, articles)
    setup = Setup(detector, types, device, base)
    result = measure(texts, setup, rounds)
    print(result.hardware)
    print(f"Articles: {len(texts)}. Sentences: {result.sentences}. Rounds: {rounds}.\n")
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


def chosen_articles(files: Sequence[Path], news_data: Path | None, limit: int | None) -> list[str]:
    from biascore.research.data.articles import read_news
    from biascore.research.evaluation.benchmark import example_articles
    from biascore.text.documents import read_file

    if files and news_data:
        raise InputError("Both files and --news-data were given. Give one or the other.")
    if news_data:
        rows = read_news(news_data, "test")
        articles = list(rows.groupby("article", sort=False)["text"].agg("\n\n".join))
    else:
        articles = [read_file(file) for file in files] or example_articles()
    for article in articles[:limit]:
        check_text(article)
    return articles[:limit]
