"""Sending an article to the Analyse page, to be read as its collection was."""

import streamlit as st

from biascore.errors import ModelError
from biascore.models import registry
from biascore.research.collections.collection import Collection
from biascore.research.collections.scoring import FINGERPRINT
from biascore.ui import models
from biascore.ui.page import literal
from biascore.ui.workspace import open_in_analyse

_FLAGS_MAY_DIFFER = "Its flags may differ from those in the table."


def open_article(collection: Collection, row: int) -> None:
    text, scores = collection.texts[row], collection.scores.loc[row]
    detector, types = scores["detector"], scores["type_model"]
    if detector not in registry.named_detectors() or types not in registry.named_type_models():
        names = " and ".join(dict.fromkeys([detector, types]))
        _ask(text, f"This article was scored with {names}, which this dashboard does not offer.")
        return
    try:
        with st.spinner("Loading the model…"):
            analyzer = models.analyzer(detector, types)
    except ModelError as error:
        _ask(text, str(error))
        return
    # The first release recorded no weights, and of its models only the default has new ones.
    known = scores["fingerprint"] or registry.DEFAULT in (detector, types)
    if known and scores["fingerprint"] != FINGERPRINT.format(analyzer.fingerprint):
        cause = f"This article was scored with other weights than {detector} has today."
        _ask(text, cause, detector, types)
        return
    open_in_analyse(text, detector=detector, types=types, threshold=float(scores["threshold"]))


@st.dialog("Open it with another model?")
def _ask(
    text: str, cause: str, detector: str = registry.DEFAULT, types: str = registry.DEFAULT
) -> None:
    st.write(literal(f"{cause} {_FLAGS_MAY_DIFFER}"))
    if st.button(literal(f"Open it with today's {detector} model"), type="primary"):
        open_in_analyse(text, detector=detector, types=types)
