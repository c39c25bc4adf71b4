"""BertViz's head and model views as self-contained pages.

Its two scripts are in `assets/vendor`, unchanged. Its Python package is not used, since that takes
libraries from a CDN, does not escape words, and installs IPython and boto3.
"""

import json
import re
from typing import Literal

from biascore.explain.attention import Attention
from biascore.explain.explanation import Units
from biascore.research.figures.attention import shown_words
from biascore.research.figures.plots import text_width
from biascore.storage.paths import ASSETS

# The data grows with the square of this, so a longer sentence is drawn one layer at a time.
MAX_COLUMNS_FOR_ALL_LAYERS = 50
_LIBRARIES = ("jquery-3.7.1.min.js", "d3-5.7.0.min.js")
_LOADER = "var require = {config() {}}, requirejs = (names, start) => start(jQuery, d3);"
# Most lines would be too faint to see, and hundreds of thousands of them stall a browser.
_ONLY_VISIBLE = '.select(function (weight) { return weight ? this : null; }).append("line")'
_STYLE = "margin: 8px; background: #fff; color: #000; font-family: Helvetica, Arial, sans-serif"


def draws_every_layer(units: Units, view: Literal["head", "model"]) -> bool:
    return view == "model" and len(units.labels) <= MAX_COLUMNS_FOR_ALL_LAYERS


def bertviz_page(
    attention: Attention, units: Units, view: Literal["head", "model"], layer: int = -1
) -> str:
    """`layer` counts from 0. The page numbers layers and heads from 1, as the other views do."""
    words, layers = shown_words(units.labels), list(range(len(attention.weights)))
    layers = layers if draws_every_layer(units, view) else [layers[layer]]
    heads = attention.weights.shape[1]
    weights = [attention.matrices(units, index).round(3).tolist() for index in layers]
    data = {
        "attention": [{"attn": weights, "left_text": words, "right_text": words}],
        "default_filter": "0",
        "root_div_id": "bertviz",
        "display_mode": "light",
        "include_layers": [index + 1 for index in layers],
        "include_heads": list(range(1, heads + 1)),
        "total_heads": heads,
    }
    # BertViz gives words a fixed width, and cuts off those that are longer.
    box = max(110, 12 + max(text_width(word, 15) for word in words))
    if view == "head":
        sizes, width = {"BOXWIDTH": box}, max(2 * box + 115, 20 * heads)
    else:
        detail = 2 * box + 140
        width = max(970, 2 * detail + 160)
        sizes = {"DETAIL_BOX_WIDTH": box, "DETAIL_WIDTH": detail, "DIV_WIDTH": width}

    script = _vendored(f"bertviz-1.4.1-{view}_view.js").replace('.append("line")', _ONLY_VISIBLE)
    for name, pixels in sizes.items():
        script = re.sub(rf"const {name} = \d+", f"const {name} = {pixels}", script)
    as_script = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    scripts = (*map(_vendored, _LIBRARIES), _LOADER, script.replace("PYTHON_PARAMS", as_script, 1))
    return (
        f'<!doctype html><meta charset="utf-8"><title>BertViz</title><body style="{_STYLE}">'
        f'<div id="bertviz"><div id="vis" style="width: {width}px; margin: auto"></div></div>'
        + "".join(f"<script>{source}</script>" for source in scripts)
    )


def _vendored(name: str) -> str:
    return (ASSETS / "vendor" / name).read_text("utf-8")
