"""The Analyse page. The browser holds the work (`static/analyse/`), and asks about it here."""

import json
import secrets
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

from biascore import style
from biascore.export.exports import EXPORTS
from biascore.export.view import CAUTION
from biascore.models import registry, sensitivity
from biascore.report.levels import PROFILES
from biascore.review.decisions import MAX_NOTE
from biascore.review.recast import configured
from biascore.sources.corrections import MAX_NAME
from biascore.storage import as_json
from biascore.storage.paths import ASSETS
from biascore.text import documents
from biascore.text.formats.limits import MAX_CHARACTERS, MAX_FILE_BYTES
from biascore.ui.answers import answer
from biascore.ui.models import download_megabytes
from biascore.ui.page import STATIC, plain_errors
from biascore.ui.workspace import desk_rules

_EXAMPLES = {
    "Straight report": "report.txt",
    "Opinion piece": "opinion.txt",
    "Report full of quotes": "quotes.txt",
}
# Joined into one module, in this order.
_SCRIPTS = "elements server store work paste editor items cards sources style panels desk page"
_PARTS = [ASSETS / "vendor" / "editor" / "editor.min.js"]
_PARTS += [STATIC / "analyse" / f"{name}.js" for name in _SCRIPTS.split()]
_JS = "\n".join(part.read_text("utf-8") for part in _PARTS)
_RELAY = (STATIC / "analyse" / "relay.js").read_text("utf-8")
_CSS = files("biascore.export").joinpath("static/article.css").read_text("utf-8")
_CSS += (STATIC / "analyse" / "page.css").read_text("utf-8")


def show_analyse() -> None:
    with plain_errors():
        # In a list, since Streamlit would import pandas, 100 MB, to look through a dictionary.
        data = [_constants() | {"sent": st.session_state.get("sent_article")}]
        st.components.v2.component("biascore_analyse", css=_CSS, js=_JS)(key="analyse", data=data)
        _relay()


@st.fragment
def _relay() -> None:
    """The browser repeats a request until it has the reply, so each is answered only once."""
    state = st.session_state
    # Fixed slots keep the component mounted while progress bars come and go.
    relay, progress = st.container(), st.container(key="progress")
    asked = json.loads((state.get("relay", {}).get("asked") or {"json": "{}"})["json"])
    replies = state.replies = {n: one for n, one in state.get("replies", {}).items() if n in asked}
    with progress:
        for number in [number for number in asked if number not in replies]:
            replies[number] = answer(asked[number])
    data = [state.setdefault("session", secrets.token_hex(8)), replies]
    with relay:
        component = st.components.v2.component("biascore_relay", js=_RELAY)
        component(key="relay", data=data, on_asked_change=lambda: None)


@cache
def _constants() -> dict[str, Any]:
    recaster = configured()
    limits = {"characters": MAX_CHARACTERS, "bytes": MAX_FILE_BYTES}
    return {
        "limits": limits | {"note": MAX_NOTE, "name": MAX_NAME},
        "suffixes": {"article": [*documents.SUFFIXES, ".json"], "style": style.SUFFIXES},
        "formats": [known.name for known in documents.FORMATS],
        "examples": {n: documents.read_file(ASSETS / "examples" / f) for n, f in _EXAMPLES.items()},
        "desk": as_json(desk_rules()),
        "desk_summary": style.summary(desk_rules()),
        "packs": [
            {"id": name, "title": pack.title, "description": pack.description}
            for name, pack in style.PACKS.items()
        ],
        "default_model": registry.DEFAULT,
        "models": {
            "detector": _about(registry.named_detectors()),
            "types": _about(registry.named_type_models()),
        },
        "levels": list(sensitivity.levels(registry.DEFAULT)),
        "profiles": {name: profile.title for name, profile in PROFILES.items()},
        "exports": {kind: export.label for kind, export in EXPORTS.items()},
        "recaster": recaster and {"model": recaster.model, "host": recaster.host},
        "caution": CAUTION,
    }


def _about(named: dict[str, registry.NamedModel]) -> dict[str, str]:
    about = {}
    for name, model in named.items():
        size = download_megabytes(name, model)
        download = f" It needs a download of about {size} MB." if size else ""
        about[name] = f"{model.description.rstrip('.')}.{download}"
    return about
