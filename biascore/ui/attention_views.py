"""The figures of the Attention page."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from biascore.analyzer import Analyzer
from biascore.explain.attention import Attention, head_differences, units_of
from biascore.explain.explanation import Units
from biascore.models import registry
from biascore.report import Finding
from biascore.report.reasons import REASONS
from biascore.research.figures import attention as draw
from biascore.research.figures.bertviz_views import (
    MAX_COLUMNS_FOR_ALL_LAYERS,
    bertviz_page,
    draws_every_layer,
)
from biascore.style import Style
from biascore.style.packs import PACKS
from biascore.ui import models
from biascore.ui.address import choose, show_tabs
from biascore.ui.figures import file_button, show_figure
from biascore.ui.page import literal, plain_errors

_MEAN = "Mean"


def remembered(job: Callable[..., Any], name: str, text: str, **options: int) -> Any:
    """Kept for this visitor's current sentence, so that changing a view runs no model."""
    if st.session_state.get("explained", {}).get("text") != text:
        st.session_state.explained = {"text": text}
    kept, key = st.session_state.explained, (job.__name__, name, *options.values())
    if key not in kept:
        kept[key] = job(models.detector(name), text, **options)
    return kept[key]


def show_views(maps: list[Attention]) -> None:
    first_figure = st.container()
    with st.container(horizontal=True, gap="medium"):
        switch = partial(choose, st.segmented_control, required=True)
        pieces = bool(switch("Columns", ["Words", "Word pieces"], "pieces"))
        special = bool(switch("Special tokens", ["Hidden", "Shown"], "special"))
    units = units_of(maps, pieces=pieces, special=special)
    with first_figure:
        _paper_view(maps, units, special)
    views = {
        "Word by word": lambda: _matrices(maps, units),
        "Rollout": lambda: _rollout(maps, units),
        "Where they differ": lambda: _overview(maps),
        "BertViz": lambda: _bertviz(maps, units_of(maps, pieces=pieces, special=True)),
        "Beyond attention": lambda: _attributions(maps, units),
    }
    show_tabs(views, "tab")


def _findings(model: Any, text: str) -> Sequence[Finding]:
    """The model's own, with no style rule among them."""
    return Analyzer(model, model).analyze(text, style=Style(packs_off=tuple(PACKS))).findings


def _paper_view(maps: list[Attention], units: Units, special: bool) -> None:
    caption = "The paper's view: the first token's attention in the last layer, over all heads."
    if not special:
        hidden = " and ".join(f"{1 - one.strip(units).sum():.0%}" for one in maps)
        caption += f" The hidden special tokens take the rest: {hidden}."
    caption += " Words set the colour scale, and punctuation that runs past its end is grey."
    if any(one.model == registry.DEFAULT for one in maps):
        caption += (
            f" {registry.DEFAULT} reads its verdict from every word, not from the first token, so "
            "this view says less about it."
        )
    strips, findings = draw.with_difference(draw.strips_of(maps, units)), None
    with plain_errors():  # The two models can be compared even if there is no room for a third.
        findings = remembered(_findings, registry.DEFAULT, maps[0].text)
        strips |= draw.findings_strip(units, registry.DEFAULT, findings)
    _strips("paper-view", units, strips, maps)
    st.caption(caption)
    named = registry.named_detectors()
    about = [f"{one.model}: {named[one.model].description}." for one in maps]
    if {one.model for one in maps} == set(registry.REPRODUCTIONS):
        about.append(
            f"These are not the published weights. Layers 1 to {maps[0].frozen_layers} are frozen "
            "roberta-base, and the same in both: the models differ only above them."
        )
    st.caption(literal(" ".join(about)))
    if findings is not None:
        st.markdown(literal(_beside_findings(maps, findings)))


def _beside_findings(maps: list[Attention], findings: Sequence[Finding]) -> str:
    opening = f"The default model, {registry.DEFAULT},"
    if not findings:
        return f"{opening} has no finding in this sentence."
    listed = ", ".join(f"“{f.text}” ({REASONS[f.reason].title.lower()})" for f in findings)
    words = units_of(maps)
    inside = [any(f.span.overlaps(span) for f in findings) for span in words.spans]
    shares = " and ".join(
        f"{one.strip(words)[inside].sum() / one.strip(words).sum():.0%} in {one.model}"
        for one in maps
    )
    return (
        f"{opening} finds {listed}. Its findings cover {sum(inside) / len(inside):.0%} of the "
        f"words and marks. Of the attention that goes to the text, they get {shares}."
    )


def _show(name: str, figure: go.Figure, table: pd.DataFrame) -> None:
    show_figure(name, figure, table, min_width=figure.layout.meta["width"])


def _strips(name: str, units: Units, strips: draw.Strips, maps: list[Attention]) -> None:
    table = draw.strips_table(units, strips)
    _show(name, draw.strips_figure(table, [one.verdict for one in maps]), table)


def _numbered(label: str, count: int, *, last: bool = False, mean: bool = True) -> int | None:
    """A layer or a head, counting from 0, or None for the mean."""
    options = ([_MEAN] if mean else []) + [str(number + 1) for number in range(count)]
    words = [option.lower() for option in options]
    default = len(options) - 1 if last else 0
    number = choose(st.selectbox, label, options, label.lower(), default, words=words, width=150)
    return None if options[number] == _MEAN else int(options[number]) - 1


def _own_layer(one: Attention, layer: int) -> int:
    """A shallower model shows its last layer, and its title says which."""
    return min(layer, len(one.weights) - 1)


def _matrices(maps: list[Attention], units: Units) -> None:
    with st.container(horizontal=True):
        layer = _numbered("Layer", max(len(one.weights) for one in maps), last=True)
        head = _numbered("Head", min(one.weights.shape[1] for one in maps))
    st.caption("Each row shows where that word's attention goes.")
    matrices = {}
    for one in maps:
        own = None if layer is None else _own_layer(one, layer)
        where = ["mean of layers" if own is None else f"layer {own + 1}"]
        where.append("mean of heads" if head is None else f"head {head + 1}")
        matrices[f"{one.model}, {', '.join(where)}"] = one.matrix(units, own, head)
    table = draw.matrices_table(units, matrices)
    _show("word-by-word", draw.matrices_figure(table, [one.verdict for one in maps]), table)


def _rollout(maps: list[Attention], units: Units) -> None:
    st.caption(
        "Attention multiplied through every layer, with the residual path, to the first token."
    )
    strips = draw.with_difference({f"{one.model}: rollout": one.rollout(units) for one in maps})
    _strips("rollout", units, strips, maps)


def _overview(maps: list[Attention]) -> None:
    table = draw.overview_table(head_differences(*maps))
    most = table.loc[table["difference"].idxmax()]
    where = f"They differ most in layer {most['layer']:.0f}, head {most['head']:.0f}."
    st.caption(
        "The share of each head's attention that goes to other words in the two models. "
        + (where if most["difference"] > 0 else "They do not differ.")
    )
    if maps[0].weights.shape[:2] != maps[1].weights.shape[:2]:
        st.info(
            "These models are built differently, so heads with the same number are unrelated. "
            "Only the layers and heads that both have are shown."
        )
    title = " against ".join(one.model for one in maps)
    _show("layers-and-heads", draw.overview_figure(table, title), table)


def _bertviz(maps: list[Attention], units: Units) -> None:
    views: tuple[Literal["head", "model"], ...] = ("head", "model")
    with st.container(horizontal=True, gap="medium"):
        labels = ["Head view", "Model view"]
        view = views[choose(st.segmented_control, "View", labels, "bertviz", required=True)]
        whole, deepest = draws_every_layer(units, view), max(len(one.weights) for one in maps)
        layer = deepest if whole else _numbered("Layer", deepest, last=True, mean=False)
    if view == "head":
        st.caption("Each colour is a head. Double-click one to see it alone, or point at a word.")
    else:
        long = f" Above {MAX_COLUMNS_FOR_ALL_LAYERS} columns, it shows one layer at a time."
        st.caption("Click a head to see its words." + ("" if whole else long))
    # The model view needs the page's whole width, or its words would be too small to read.
    places = st.columns(2) if view == "head" else [st.container(), st.container()]
    for number, (place, one) in enumerate(zip(places, maps, strict=True), 1):
        own = _own_layer(one, layer or 0)
        page = bertviz_page(one, units, view, own)
        with place:
            where = "" if whole else f", layer {own + 1}"
            st.markdown(f"**{literal(one.model)}**{where}: {one.verdict}")
            st.iframe(page, alt=f"BertViz, {one.model}")
            file_button("Download as a web page", f"bertviz-{view}-{number}.html", page.encode)


def _attributions(maps: list[Attention], units: Units) -> None:
    from biascore.explain.attribution import STEPS, integrated_gradients, leave_one_out

    choices = [str(STEPS), "100", "300"]
    label = "Steps of integrated gradients"
    steps = int(choices[choose(st.radio, label, choices, "steps", words=choices, horizontal=True)])
    with st.spinner("Running both models many times…", show_time=True):
        gradients = [remembered(integrated_gradients, m.model, m.text, steps=steps) for m in maps]
        falls = [remembered(leave_one_out, m.model, m.text) for m in maps]
    st.caption(
        "Attention alone is not an explanation. Red words push toward biased, and blue words away: "
        "in log odds for integrated gradients, and in probability for leaving a word out."
    )
    _strips("attributions", units, draw.strips_of([*maps, *gradients, *falls], units), maps)
    errors = "; ".join(
        f"{g.model} {g.error:+.3f} on a change of {g.change:+.3f}" for g in gradients
    )
    st.caption(literal(f"Convergence error of integrated gradients, in log odds: {errors}."))
    if any(abs(g.error) > 0.2 * abs(g.change) for g in gradients):
        st.info(
            "That error is large: trust the order of words more than the sizes, or take more steps."
        )
