"""Tables of scores as text and as LaTeX."""

import pandas as pd


def formatted(table: pd.DataFrame) -> pd.DataFrame:
    def text(column: pd.Series) -> pd.Series:
        if column.dtype.kind != "f":
            return column
        pattern = {"p": "{:.3g}", "Chi-squared": "{:.2f}"}.get(str(column.name), "{:.4f}")
        return column.map(lambda value: "–" if pd.isna(value) else pattern.format(value))

    return table.apply(text)


def to_latex(table: pd.DataFrame) -> str:
    """Needs the booktabs package."""
    style = formatted(table).replace("–", "--").style.hide(axis="index")
    style = style.format(escape="latex").format_index(escape="latex", axis="columns")
    return style.to_latex(hrules=True, column_format="l" + "r" * (len(table.columns) - 1))
