import pandas as pd
import pytest
from scipy.stats import power_divergence

from biascore.errors import InputError
from biascore.research.collections import comparison as comparing
from biascore.research.collections.articles import Article
from biascore.research.collections.collection import Collection
from biascore.research.collections.comparison import FINDINGS, FLAGS, Comparison
from biascore.research.collections.dates import day_comes_first, holds_dates, parse_dates
from biascore.research.collections.scoring import Scoring
from biascore.research.figures import corpus_figures
from biascore.style import Rule, Style
from biascore.tables import open_table, to_csv
from tiny import scripted_analyzer

GERMAN = "Der Plan ist absurd, und niemand im Rathaus möchte heute noch darüber sprechen."
OUTLETS = [
    ("Herald", "The plan is absurd. The vote is on Monday, they said."),
    ("herald ", "It rained.\r\nThe fee is Absurd and reckless, the group said."),
    ("Herald", GERMAN),
    ("Post", "The fee is reckless. “A shameful day,” the mayor said."),
    ("Post.", "The ferry left at nine, and it was on time."),
]


def scored(rows, columns=("outlet", "text"), style=None):
    """The table of articles, as it comes back from its file."""
    cells = (dict(zip(columns, row, strict=True)) for row in rows)
    articles = [Article(number, row, "") for number, row in enumerate(cells, 1)]
    scoring = Scoring(columns, "text", style=style or Style())
    table = scoring.rows(scripted_analyzer(), articles)["articles"]
    return open_table(to_csv(pd.DataFrame(table, dtype=object))).frame()


@pytest.fixture(scope="module")
def table():
    return scored(OUTLETS)


def compare(table, voice="writer", measure=FINDINGS, by="outlet"):
    collection = Collection.of(table, "mine.csv")
    return Comparison(collection, collection.groups(by), measure, voice)


def cells(table, *columns):
    return table[list(columns)].to_numpy().tolist()


def test_one_outlet_spelled_two_ways_is_one_group_without_its_german_article(table):
    rates = {voice: compare(table, voice).rates() for voice in ("writer", "quoted", "both")}
    assert cells(rates["writer"], "group", "articles", "size", "count") == [
        ["Herald", 2, 22, 3],
        ["Post", 2, 20, 1],
    ]
    assert list(rates["writer"]["rate"]) == pytest.approx([3000 / 22, 50])
    assert (list(rates["quoted"]["rate"]), rates["both"]["rate"][1]) == ([0, 50], 100)
    assert list(compare(table, measure=FLAGS).rates()["rate"]) == pytest.approx([50, 100 / 3])


def test_intervals_resample_articles_not_sentences():
    texts = ["It is absurd. " * 50, "It is here today. " * 50] * 2 + ["It is absurd."]
    rates = compare(scored(zip([*"aaaa", ""], texts, strict=True)), measure=FLAGS).rates()
    rates = rates.set_index("group")
    assert list(rates.loc["a", ["rate", "low", "high"]]) == [50, 0, 100]
    assert rates.loc["(blank)", ["low", "high"]].isna().all()


def test_rates_over_time_leave_out_articles_with_no_date(table):
    months = pd.to_datetime(["2025-01", "2025-02", "2025-01", "2025-01", None]).to_series(
        table.index
    )
    rates = compare(table).rates(months)
    assert cells(rates.assign(period=rates["period"].dt.month), "group", "period", "count") == [
        ["Herald", 1, 1],
        ["Herald", 2, 2],
        ["Post", 1, 1],
    ]


@pytest.mark.parametrize("voice", ["writer", "quoted", "both"])
def test_a_groups_reasons_add_up_to_its_rate(table, voice):
    comparison = compare(table, voice)
    reasons = comparison.reasons()
    assert set(reasons.loc[reasons["count"] > 0, "reason"]) == {"judgement"}
    assert len(reasons) == 2 * 7
    totals = reasons.groupby("group")["rate"].sum()
    assert list(totals) == pytest.approx(list(comparison.rates()["rate"]))


def test_distinctive_phrases_are_ranked_by_log_likelihood_and_come_with_their_sentences(table):
    comparison = compare(table)
    phrases = comparison.distinctive()
    assert cells(phrases, "group", "phrase", "articles", "articles_elsewhere") == [
        ["Herald", "absurd", 2, 0],
        ["Post", "reckless", 1, 1],  # It has one use in each, and Post has fewer words.
    ]
    expected = power_divergence([1, 1], [2 * 20 / 42, 2 * 22 / 42], lambda_="log-likelihood")
    assert phrases["keyness"].iloc[1] == pytest.approx(expected.statistic)
    assert cells(comparison.sentences(phrases.head(1)), "article_number", "sentence") == [
        [1, "The plan is absurd."],
        [2, "The fee is Absurd and reckless, the group said."],
    ]


def test_a_phrase_repeated_in_one_article_ranks_below_a_habit():
    texts = ["It is absurd. " * 9 + "It is reckless.", "It is reckless.", "It rained. " * 20]
    phrases = compare(scored(zip("aab", texts, strict=True))).distinctive()
    assert cells(phrases, "phrase", "times") == [["reckless", 2], ["absurd", 9]]


def test_a_lone_group_lists_its_commonest_phrases(table):
    phrases = compare(table, "both", by=None).distinctive()
    assert cells(phrases, "phrase", "articles") == [["absurd", 2], ["reckless", 2], ["shameful", 1]]


def test_tied_phrases_say_so():
    texts = ["It is absurd and reckless. It is shameful."] * 2 + ["It is shameful.", "It rained."]
    phrases = compare(scored(zip("aaab", texts, strict=True))).distinctive()
    assert cells(phrases, "phrase", "tied") == [["shameful", 0], ["absurd", 1], ["reckless", 1]]


@pytest.fixture
def sides(tmp_path):
    """One outlet has all of its side's findings by the model, and a rule marks the other side."""
    texts = {"a": "It is absurd today.", "b": "It is here today.", "c": "It is foggy today."}
    outlets = [("north", "a"), ("north", "b"), ("south", "c"), ("south", "cc")]
    rows = [(side, name, texts[name[0]]) for side, name in outlets for _ in range(30)]
    table = scored(rows, ("side", "outlet", "text"), Style((Rule("foggy", "ban"),)))
    (tmp_path / "articles.csv").write_bytes(to_csv(table))
    return tmp_path


def test_differences_keep_the_models_findings_apart_from_the_rules(sides):
    rates, differences = comparing.compare(sides, "Side")
    assert cells(rates, "found_by", "group", "rate") == [
        ["model", "north", 125], ["model", "south", 0],
        ["rules", "north", 0], ["rules", "south", 250],
        ["both", "north", 125], ["both", "south", 250],
    ]  # fmt: skip
    assert list(differences["difference"]) == [125, -250, -125]
    error = 1.96 * 250 * (0.25 / 60) ** 0.5
    assert cells(differences, "low", "high")[0] == pytest.approx([125 - error, 125 + error], abs=3)


def test_resampling_outlets_shows_that_one_outlet_makes_the_difference(sides, cli):
    _, differences = comparing.compare(sides, "side", cluster="outlet")
    assert cells(differences, "low", "high")[0] == [0, 250]
    status, printed, errors = cli("compare", sides, "--by", "side", "--cluster", "outlet")
    assert (status, "too narrow to trust: north, south" in errors) == (0, True)
    assert "north south 125.00 0.00 250.00" in " ".join(printed.split())


def test_many_groups_are_each_set_against_the_others():
    texts = ["It is absurd today."] + ["It is here today."] * 8
    differences = compare(scored(zip("abcdefghi", texts, strict=True))).differences()
    assert cells(differences, "group", "against", "difference")[:2] == [
        ["a", "the others", 250],
        ["b", "the others", -31.25],
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--by", "owner"), "no column 'owner'. Its own are: side, outlet"),
        (("--by", "outlet", "--cluster", "outlet"), "Leave out --cluster"),
    ],
)
def test_a_comparison_that_cannot_be_made_says_why(sides, cli, options, cause):
    status, _, errors = cli("compare", sides, *options)
    assert (status, cause in errors) == (2, True)


def test_figures_hold_the_numbers_of_their_tables(table):
    comparison = compare(table)
    rates, reasons = comparison.rates()[::-1], comparison.reasons()
    (bars,) = corpus_figures.rates_figure(rates, "", "").data
    assert list(map(list, zip(bars.y, bars.x, strict=True))) == cells(rates, "group", "rate")
    assert list(bars.x + bars.error_x.array) == pytest.approx(list(rates["high"]))
    (heat,) = corpus_figures.reasons_figure(reasons, "").data
    drawn = {(group, reason): z for group, reason, z in zip(heat.y, heat.x, heat.z, strict=True)}
    assert (drawn["Post", "Opinion as fact"], drawn["Post", "Loaded attribution"]) == (50, 0)


RESAVED = {
    "a column at the end": lambda t: t.assign(note="x"),
    "a column among ours": lambda t: t.assign(note="x")[[*t.columns[:5], "note", *t.columns[5:]]],
    "columns and rows reversed": lambda t: t.iloc[::-1, ::-1],
    "capital headings": lambda t: t.rename(columns=lambda c: c if c == "outlet" else c.upper()),
    "a decimal comma": lambda t: t.assign(threshold="0,5"),
    "other line ends": lambda t: t.assign(text=t["text"].str.replace("\r\n", "\n")),
}


@pytest.mark.parametrize("change", RESAVED)
def test_a_table_that_was_saved_again_gives_the_same_figures(table, change):
    first, second = compare(table), compare(RESAVED[change](table))
    assert second.rates().equals(first.rates())
    assert set(second.collection.scores["threshold"]) == {0.5}
    one, other = (set(c.sentences(c.distinctive())["sentence"]) for c in (first, second))
    assert one == other


def test_the_users_columns_are_theirs_even_under_our_names():
    names = ("types", "Findings", "biascore_problem", "text")
    collection = Collection.of(scored([("a", "b", "c", "It is absurd.")], names), "mine.csv")
    assert collection.facts.to_dict("records") == [dict(zip(names, "abc", strict=False))]
    assert cells(collection.scores, "findings", "problem") == [[1, ""]]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda t: t.drop(columns="warnings"), "lacks these columns: warnings"),
        (lambda t: t.drop(columns="phrases"), "lacks these columns: phrases"),
        (lambda t: t.drop(columns="text"), "lost its text column"),
        (lambda t: t.assign(word_count="1.234"), "'1.234' in its column 'word_count'"),
        (lambda t: t.assign(biased="-1"), "row 2, has '-1' in its column 'biased'"),
        (lambda t: t.assign(threshold="50"), "'50' in its column 'threshold'"),
    ],
)
def test_a_damaged_table_is_refused_with_its_cause(table, damage, cause):
    with pytest.raises(InputError, match=cause):
        Collection.of(damage(table), "mine.csv")


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        ("31st January 2025", "2025-01-31"),
        ("the 2nd of March, 2025", "2025-03-02"),
        ("Friday, August 1st, 2025 at 9:30 pm", "2025-08-01"),
        ("Sept. 3, 2025", "2025-09-03"),
        ("13. Feb 2025", "2025-02-13"),
        ("13-Feb-25", "2025-02-13"),
        ("13/02/2025", "2025-02-13"),
        ("02/13/2025", "2025-02-13"),
        ("2025-02-01T23:30:00-05:00", "2025-02-01"),
        ("2025-02-01T10+01:00", "2025-02-01"),
        ("01/2025", "2025-01-01"),
        ("3.2025", "2025-03-01"),
        ("2025-03", "2025-03-01"),
        ("March 2025", "2025-03-01"),
        ("45688", "2025-01-31"),
        ("20250131", "2025-01-31"),
    ],
)
def test_dates_are_read_as_typed(typed, day):
    column = pd.Series([typed], name="date")
    assert holds_dates(column)
    assert (day_first := day_comes_first(column)) is not None
    assert str(parse_dates(column, day_first=day_first)[0].date()) == day


@pytest.mark.parametrize("typed", ["2025", "45688", "1st edition", "Herald", "4.50", "March 4", ""])
def test_other_cells_are_no_dates(typed):
    assert not holds_dates(pd.Series([typed], name="other"))


def test_dates_that_read_two_ways_are_not_guessed():
    assert day_comes_first(pd.Series(["01/02/2024", "03/04/2024"])) is None
