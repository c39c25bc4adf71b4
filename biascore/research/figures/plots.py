"""What the Plotly figures share."""

import html
from typing import Any

import plotly.graph_objects as go

# Told apart with any common colour blindness, on a light or a dark page.
COLOURS = ("#e2761b", "#4a8fd6", "#2a9d7c", "#b56fb0", "#8a8f98")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


def as_text(text: object) -> str:
    """Plotly reads some HTML in its labels."""
    return html.escape(str(text), quote=False)


def series(index: int, name: str) -> dict[str, Any]:
    lap, place = divmod(index, len(COLOURS))
    line = {"color": COLOURS[place], "dash": DASHES[(place + lap) % len(DASHES)]}
    return {"name": as_text(name), "line": line}


def text_width(text: str, size: int) -> int:
    """In pixels, and on the wide side, since the font is the reader's."""
    ems = (0.62 if c < "ɐ" and not (c.isupper() or c in "mw@%") else 1.0 for c in text)
    return round(size * sum(ems))


def saved_at(figure: go.Figure, width: float) -> go.Figure:
    """Set the width of the figure's downloads, in pixels."""
    return figure.update_layout(meta={"width": round(width)})


def framed(figure: go.Figure, title: str, x: str = "", y: str = "", height: int = 360) -> go.Figure:
    figure.update_xaxes(title=x, automargin=True).update_yaxes(title=y, automargin=True)
    return figure.update_layout(
        title={"text": as_text(title), "font_size": 14},
        height=height,
        margin={"l": 10, "r": 10, "t": 40, "b": 10},
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0},
    )
