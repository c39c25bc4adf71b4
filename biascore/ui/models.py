"""Named models for the pages: loaded with visible progress, and shared by all visitors."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import streamlit as st

from biascore.analyzer import Analyzer
from biascore.errors import ModelError
from biascore.models import registry
from biascore.models.registry import NamedModel
from biascore.models.shelf import Shelf, Wanted, budget_megabytes
from biascore.models.turns import share_processor
from biascore.ui.page import literal

if TYPE_CHECKING:
    from biascore.models.bundled import BundledModel
    from biascore.models.checkpoints import CheckpointDetector


def detector(name: str) -> "BundledModel | CheckpointDetector":
    return _take((name, registry.named_detectors(), registry.load_detector))[0]


def analyzer(detector_name: str = registry.DEFAULT, types_name: str = registry.DEFAULT) -> Analyzer:
    return Analyzer(
        *_take(
            (detector_name, registry.named_detectors(), registry.load_detector),
            (types_name, registry.named_type_models(), registry.load_type_model),
        )
    )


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


def _take(*choices: tuple[str, Mapping[str, NamedModel], Callable[[str], Any]]) -> list[Any]:
    for name, named, _ in choices:
        # Names also arrive in uploaded files, and a visitor must not choose what the server loads.
        if name not in named:
            raise ModelError(f"The model {name!r} is not offered here. Choose one under Models.")
    share_processor()
    with downloads():
        # Downloads come first, so that nobody else waits for them.
        wanted = [Wanted(n, load, registry.weight_files(named[n])) for n, named, load in choices]
        return _shelf(budget_megabytes()).take(*wanted)


@st.cache_resource(max_entries=1, show_spinner=False)
def _shelf(megabytes: int) -> Shelf:
    return Shelf(megabytes)
