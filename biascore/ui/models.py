"""Named models for the pages: loaded with visible progress, and shared by all visitors."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

import streamlit as st

from biascore.analyzer import Analyzer
from biascore.errors import ModelError
from biascore.models import registry
from biascore.ui.page import literal

if TYPE_CHECKING:
    from biascore.models.bundled import BundledModel
    from biascore.models.checkpoints import CheckpointDetector

Model = TypeVar("Model")


def detector(name: str) -> "BundledModel | CheckpointDetector":
    return _load(name, registry.named_detectors(), registry.load_detector)


def analyzer(detector_name: str = registry.DEFAULT, types_name: str = registry.DEFAULT) -> Analyzer:
    types = _load(types_name, registry.named_type_models(), registry.load_type_model)
    return Analyzer(detector(detector_name), types)


@contextmanager
def downloads() -> Iterator[None]:
    """Draw a progress bar for any download made inside."""
    from biascore.models.hub import reporting_downloads

    bar = st.empty()

    def show(repository: str, done: int, total: int) -> None:
        text = f"Downloading {repository}, once only: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB"
        bar.progress(min(done / total, 1.0), literal(text))

    try:
        with reporting_downloads(show):
            yield
    finally:
        bar.empty()


def _load(name: str, named: Mapping[str, object], load: Callable[[str], Model]) -> Model:
    # Names also arrive in uploaded files, and a visitor must not choose what the server loads.
    if name not in named:
        raise ModelError(f"The model {name!r} is not offered here. Choose one under Models.")
    with downloads():
        model = load(name)
    _hold(id(model), model)
    return model


@st.cache_resource(max_entries=6, show_spinner=False)
def _hold(identity: int, _model: object) -> object:
    """The registry shares a model for as long as something refers to it. This is that thing."""
    return _model
