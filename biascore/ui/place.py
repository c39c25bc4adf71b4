"""What the browser's tab keeps for an address: how far the page was scrolled, and a value."""

from typing import Any

import streamlit as st

from biascore.ui.page import STATIC


def keep_place(value: Any = None) -> None:
    """Call last, once the page has its full height. After a reload, `kept_value` has `value`."""
    place = st.components.v2.component(
        "biascore_place", js=(STATIC / "place.js").read_text("utf-8")
    )
    data = {"value": value, "address": st.query_params.to_dict()}
    place(key="place", data=data, on_kept_change=lambda: None)


def kept_value() -> Any:
    return st.session_state.get("place", {}).get("kept")
