"""BertViz's head and model views as self-contained pages.

BertViz's own page takes its libraries from a CDN, does not escape tokens, and holds its data twice
at full precision. The edits here depend on its markup, which is why its version is pinned.
"""

import json
import re
from typing import Literal

from biascore.errors import InputError
from biascore.explain.attention import Attention, Units
from biascore.paths import ASSETS

MAX_COLUMNS = 50
_LIBRARIES = ("jquery-3.7.1.min.js", "d3-5.7.0.min.js")
_LOADER = "var require = {config() {}}, requirejs = (names, start) => start(jQuery, d3);"
# The model view is drawn at a fixed width.
_FIT = "document.body.style.zoom = Math.min(1, (innerWidth - 32) / {width});"
_WIDTHS = {"head": 345, "model": 970}


def bertviz_page(attention: Attention, units: Units, view: Literal["head", "model"]) -> str:
    import bertviz
    import torch

    if len(units.labels) > MAX_COLUMNS:
        raise InputError(
            f"BertViz is drawn for up to {MAX_COLUMNS} words, marks and special tokens, and this "
            f"has {len(units.labels)}. Shorten the sentence, or use the word-by-word view."
        )
    layers = tuple(torch.from_numpy(attention.matrices(units).round(3))[:, None])
    options = {"layer": len(layers) - 1} if view == "head" else {"display_mode": "light"}
    draw = bertviz.head_view if view == "head" else bertviz.model_view
    stand_ins = [f"@{index}@" for index in range(len(units.labels))]
    page = draw(layers, stand_ins, prettify_tokens=False, html_action="return", **options).data

    page = re.sub(r'<script src="[^"]*"></script>', "", page)
    page = re.sub(r"require\.config\(\{.*?\}\);", "", page, count=1, flags=re.DOTALL)
    page = re.sub(r"; // HACK: .*", ";", page)
    page = re.sub(r"(?<=[\d\]]), (?=[\d\[])", ",", page)
    page = re.sub(r'"@(\d+)@"', lambda found: _script_text(units.labels[int(found[1])]), page)
    scripts = [(ASSETS / "vendor" / name).read_text("utf-8") for name in _LIBRARIES]
    return (
        '<!doctype html><meta charset="utf-8"><body style="background: #fff; color: #000">'
        + "".join(f"<script>{script}</script>" for script in (*scripts, _LOADER))
        + page
        + f"<script>{_FIT.format(width=_WIDTHS[view])}</script></body>"
    )


def _script_text(text: str) -> str:
    return json.dumps(text).replace("<", "\\u003c")
