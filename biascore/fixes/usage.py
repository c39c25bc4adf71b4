"""The neighbours that a word shuns or seeks in news, as "chaos" shuns "a"."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from biascore.fixes.tables import SortedTable
from biascore.fixes.words import TOKEN, kind_of, plain

USAGE_FILE = "usage.tsv.gz"
BEFORE, AFTER = "<", ">"
SHUNS, SEEKS = "shuns", "seeks"


def fit(usage: SortedTable, word: str, side: str, neighbour: str) -> str:
    """`SHUNS`, `SEEKS`, or "" if the text did not tell. A neighbour is a kind of word."""
    for shunned, sought in usage.rows(word):
        wanted = f" {side}{neighbour} "
        return SHUNS if wanted in f" {shunned} " else SEEKS if wanted in f" {sought} " else ""
    return ""


def usage_table(sentences: Iterable[str], wanted: set[str]) -> SortedTable:
    kinds: dict[str, str] = {}
    beside: dict[str, Counter[str]] = defaultdict(Counter)
    overall: Counter[str] = Counter()
    for sentence in sentences:
        tokens = ["", *TOKEN.findall(sentence), ""]
        kinds |= {token: kind_of(token) for token in tokens if token not in kinds}
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            pair = (BEFORE + kinds[before], AFTER + kinds[after])
            overall.update(pair)
            if (word := plain(token)) in wanted:
                beside[word].update(pair)
    shares = {neighbour: count / overall.total() for neighbour, count in sorted(overall.items())}
    rows = []
    for word, seen in beside.items():
        total = seen.total()
        expected = {neighbour: share * total for neighbour, share in shares.items()}
        shunned = [n for n, count in expected.items() if count >= 2 and seen[n] < count / 8]
        sought = [n for n, count in expected.items() if seen[n] >= max(2, 1.5 * count)]
        if shunned or sought:
            rows.append((word, " ".join(shunned), " ".join(sought)))
    return SortedTable.of(rows)
