"""What the Plotly figures share."""

import html
from typing import Any

import pandas as pd
import plotly.express as px
import plotly.graph_objects as go
from numpy.typing import ArrayLike

# Told apart with any common colour blindness, on a light or a dark page.
COLOURS = ("#e2761b", "#4a8fd6", "#2a9d7c", "#b56fb0", "#8a8f98")


def as_text(text: object) -> str:
    """Plotly reads some HTML in its labels."""
    return html.escape(str(text), quote=False)


def lines(table: pd.DataFrame, x: str, y: str, by: str, **options: Any) -> go.Figure:
    """A line for each value of `by`, told apart by its dashes too."""
    named = table.assign(**{by: table[by].map(as_text)})
    options |= {"color_discrete_sequence": COLOURS, "render_mode": "svg"}
    return px.line(named, x, y, color=by, line_dash=by, **options).update_layout(legend_title=None)


def error_bars(middle: pd.Series, low: pd.Series, high: pd.Series) -> dict[str, pd.Series]:
    return {"array": high - middle, "arrayminus": middle - low}


def text_width(text: str, size: int) -> int:
    """In pixels, and on the wide side, since the font is the reader's."""
    ems = (0.62 if c < "ɐ" and not (c.isupper() or c in "mw@%") else 1.0 for c in text)
    return round(size * sum(ems))


def framed(
    figure: go.Figure, title: str, x: str = "", y: str = "", *, height: int, width: int = 900
) -> go.Figure:
    """`width` is that of the figure's downloads, in pixels."""
    figure.update_xaxes(title=x, automargin=True).update_yaxes(title=y, automargin=True)
    return figure.update_layout(
        title={"text": as_text(title), "font_size": 14},
        height=height,
        meta={"width": width},
        margin={"l": 10, "r": 10, "t": 40, "b": 10},
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0},
    )


def grid(x: ArrayLike, y: ArrayLike, z: pd.Series, form: str, **options: Any) -> go.Figure:
    """A heatmap whose cells show their numbers, in this format."""
    options = {"colorscale": "Blues", "showscale": False, "xgap": 2, "ygap": 2} | options
    hover = f"%{{y}}, %{{x}}: %{{z:{form}}}<extra></extra>"
    cells = go.Heatmap(x=x, y=y, z=z, zmin=0, zmax=z.max() or 1, **options)
    figure = go.Figure(cells.update(texttemplate=f"%{{z:{form}}}", hovertemplate=hover))
    return figure.update_xaxes(showgrid=False).update_yaxes(showgrid=False)
