"""Tables of scores as text and as LaTeX."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable

import pandas as pd

_PATTERNS = {"p": "%.3g", "p (Holm)": "%.3g", "Chi-squared": "%.2f"}
_HEADING_WIDTH, _CELL_WIDTH = 12, 26  # characters
_NAMED = {
    "\\": "backslash",
    "~": "asciitilde",
    "^": "asciicircum",
    "<": "less",
    ">": "greater",
    "|": "bar",
}
_GREEK = ("alpha", "beta", "gamma", "delta", "epsilon", "theta", "mu", "sigma", "tau")
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"\\text{name}{{}}" for mark, name in _NAMED.items()}
    | {"–": "--", "−": "$-$", "≤": r"$\leq$", "≥": r"$\geq$", "✗": r"$\times$"}
    | {unicodedata.lookup(f"greek small letter {name}"): f"$\\{name}$" for name in _GREEK}
)


def number_format(column: str) -> str:
    return _PATTERNS.get(column, "%.4f")


def formatted(table: pd.DataFrame) -> pd.DataFrame:
    def text(column: pd.Series) -> pd.Series:
        if column.dtype.kind != "f":
            return column
        pattern = number_format(str(column.name))
        return column.map(lambda value: "–" if pd.isna(value) else pattern % value)

    return table.apply(text)


def to_latex(table: pd.DataFrame) -> str:
    """Needs booktabs and graphicx. Long cells wrap, and a table that is still too wide shrinks."""

    def line(cells: Iterable[object], width: int) -> str:
        return " & ".join(_cell(str(cell), width) for cell in cells) + r" \\"

    align = "".join("r" if kind.kind in "iuf" else "l" for kind in table.dtypes)
    body = (line(row, _CELL_WIDTH) for row in formatted(table).itertuples(index=False))
    lines = [r"\toprule", line(table.columns, _HEADING_WIDTH), r"\midrule", *body, r"\bottomrule"]
    start = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    return "\n".join([start, rf"\begin{{tabular}}{{{align}}}", *lines, r"\end{tabular}}", ""])


def _cell(text: str, width: int) -> str:
    if small := re.fullmatch(r"(\d(?:\.\d+)?)e-0*(\d+)", text):
        return rf"${small[1]} \times 10^{{-{small[2]}}}$"
    parts = re.split(r"(?<=\d) (?=\(\d)", " ".join(text.split()))  # An interval has its own line.
    lines = [line for part in parts for line in textwrap.wrap(part, width, break_long_words=False)]
    # After a line break, LaTeX would read an opening [ or * as that command's option.
    joined = r"\\".join(
        "{}" * line.startswith(("[", "*")) + line.translate(_LATEX) for line in lines
    )
    return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{joined}\end{{tabular}}" if lines[1:] else joined
