"""Tables of scores as text and as LaTeX."""

import unicodedata
from collections.abc import Iterable

import pandas as pd

_PATTERNS = {"p": "%.3g", "p (Holm)": "%.3g", "Chi-squared": "%.2f"}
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
    """Needs the booktabs package."""

    def line(cells: Iterable[object]) -> str:
        text = " & ".join(" ".join(str(cell).split()).translate(_LATEX) for cell in cells)
        # After a line break, LaTeX would read an opening [ or * as that command's option.
        return ("{}" if text.startswith(("[", "*")) else "") + text + r" \\"

    align = "".join("r" if kind.kind in "iuf" else "l" for kind in table.dtypes)
    body = map(line, formatted(table).itertuples(index=False))
    lines = [r"\toprule", line(table.columns), r"\midrule", *body, r"\bottomrule"]
    return "\n".join([rf"\begin{{tabular}}{{{align}}}", *lines, r"\end{tabular}", ""])
