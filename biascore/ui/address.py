"""Choices that live in the page's address, so that Back and a shared link keep the place.

Streamlit's own binding replaces the history's entry, and spells out the choice. Here each choice
adds an entry, and the address holds only the option's number or a name of ours, never a visitor's
text. The browser's tab keeps the rest for each address: how far the page was scrolled, and a value.
"""

import secrets
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import streamlit as st

from biascore.ui.page import STATIC, plain_errors


def go_to(**choices: int | str | None) -> None:
    """Make several choices as one step in the history. None goes back to the default."""
    wanted = st.query_params.to_dict() | choices
    st.query_params.from_dict({name: str(n) for name, n in wanted.items() if n is not None})


def token_for(value: Hashable) -> str:
    """A random word that stands in the address for a visitor's text, in this session alone."""
    return st.session_state.setdefault("address_tokens", {}).setdefault(value, secrets.token_hex(4))


def value_of(token: str) -> Any:
    tokens = st.session_state.get("address_tokens", {})
    return next((value for value, own in tokens.items() if own == token), None)


def choose(
    widget: Callable[..., Any],
    label: str,
    options: Sequence[str],
    name: str,
    default: int | None = 0,
    *,
    resets: Sequence[str] = (),
    words: Sequence[str] | None = None,
    **settings: Any,
) -> Any:
    """The number of the chosen option. `resets` names the choices that depend on this one.

    `words` stand for the options in the address, so that a link outlives a change to the list.
    """
    spelt = words or _numbers(options)
    number = _chosen(name, spelt, default)
    st.session_state[key := f"address-{name}"] = None if number is None else options[number]

    def changed() -> None:
        picked = st.session_state[key]
        if picked is not None and picked not in options:  # Left over from another list.
            return
        word = None if picked is None else spelt[options.index(picked)]
        go_to(**dict.fromkeys(resets), **{name: word})

    widget(label, options, key=key, on_change=changed, **settings)
    return number


def show_tabs(views: Mapping[str, Callable[[], object]], name: str) -> None:
    """Only the open tab does its work."""
    labels, state = list(views), st.session_state
    number, key = _chosen(name, _numbers(labels), 0), state.get(f"tabs-{name}")
    if not key or state.get(key) != labels[number]:
        # The browser can miss a change of tab that it did not make, so it is given new tabs.
        key = state[f"tabs-{name}"] = f"tabs-{name}-{secrets.token_hex(4)}"
    state[key] = labels[number]
    tabs = st.tabs(labels, key=key, on_change=lambda: go_to(**{name: labels.index(state[key])}))
    with tabs[number], plain_errors():
        views[labels[number]]()


def keep_place(value: Any = None) -> None:
    """Call last, once the page has its full height. After a reload, `kept_value` has `value`."""
    script = (STATIC / "place.js").read_text("utf-8")
    place = st.components.v2.component("biascore_place", js=script)
    data = {"value": value, "address": st.query_params.to_dict()}
    place(key="place", data=data, on_kept_change=lambda: None)


def kept_value() -> Any:
    return st.session_state.get("place", {}).get("kept")


def _numbers(options: Sequence[str]) -> list[str]:
    return [str(number) for number in range(len(options))]


def _chosen(name: str, words: Sequence[str], default: Any) -> Any:
    numbers = {word: number for number, word in enumerate(words)}
    return numbers.get(st.query_params.get(name, ""), default)
