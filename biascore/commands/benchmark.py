"""`biascore benchmark`"""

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
    from biascore.research.data.articles import read_news
    from biascore.research.evaluation import benchmark as timing
    from biascore.text.documents import read_file

    if files and news_data:
        raise InputError("Both files and --news-data were given. Give one or the other.")
    if news_data:
        rows = read_news(news_data, "test")
        texts = list(rows.groupby("article", sort=False)["text"].agg("\n\n".join))[:articles]
    else:
        texts = ([read_file(file) for file in files] or timing.example_articles())[:articles]
    for text in texts:
        check_text(text)
    table, hardware = timing.benchmark(texts, timing.Setup(detector, types, device, base), rounds)
    print(f"{hardware}\nArticles: {len(texts)}. Rounds: {rounds}.\n")
    print(table.to_string(float_format="{:,.2f}".format, na_rep="unknown"))
