"""The Analyse page. It is one browser component, in `static/analyse/`, and this is its data."""

import hashlib
import textwrap
from importlib.resources import files
from typing import Any

import streamlit as st

from biascore import style
from biascore.errors import BiascoreError
from biascore.export.exports import EXPORTS, own_labels
from biascore.export.track_record import how_often_right
from biascore.export.view import CAUTION, view_of
from biascore.models import registry, sensitivity
from biascore.review import Review
from biascore.storage import as_json
from biascore.storage.paths import ASSETS
from biascore.text import documents
from biascore.text.formats.limits import MAX_CHARACTERS, MAX_FILE_BYTES
from biascore.ui.actions import EXAMPLES, carry_out
from biascore.ui.models import download_megabytes
from biascore.ui.page import STATIC, open_in_attention, plain_errors
from biascore.ui.sources import sources_data
from biascore.ui.workspace import KEPT_ARTICLES, Workspace, saved_form, text_of, workspace

# The scripts are joined into one module, in this order.
_SCRIPTS = (
    "elements",
    "outbox",
    "items",
    "cards",
    "article",
    "intake",
    "panels",
    "sources",
    "page",
)
_PARTS = [ASSETS / "vendor" / "preact-10.29.8.min.js"]
_PARTS += [STATIC / "analyse" / f"{name}.js" for name in _SCRIPTS]
_JS = "\n".join(part.read_text("utf-8") for part in _PARTS)
_CSS = files("biascore.export").joinpath("static/article.css").read_text("utf-8")
_CSS += (STATIC / "analyse" / "page.css").read_text("utf-8")
_CSS += (STATIC / "analyse" / "sources.css").read_text("utf-8")


def show_analyse() -> None:
    work = workspace()
    # Fixed slots keep the component mounted while progress bars come and go.
    page, progress = st.container(), st.container(key="progress")
    with progress:
        carry_out(work, st.session_state.get("analyse", {}).get("outbox"))
    for reply in work.replies:
        if sentence := reply.pop("attention", None):
            open_in_attention(sentence)
    with page, plain_errors():
        with work.lock:
            data = _data(work)
        component = st.components.v2.component("biascore_analyse", css=_CSS, js=_JS)
        component(key="analyse", data=data, on_outbox_change=lambda: None)


def _data(work: Workspace) -> dict[str, Any]:
    report = work.review and work.review.report
    return {
        "session": work.session,
        "restored": work.restored,
        "done": work.done,
        "replies": list(work.replies),
        "saved": saved_form(work),
        "limits": {"characters": MAX_CHARACTERS, "bytes": MAX_FILE_BYTES, "kept": KEPT_ARTICLES},
        "suffixes": {"article": [*documents.SUFFIXES, ".json"], "style": style.SUFFIXES},
        "formats": [known.name for known in documents.FORMATS],
        "examples": list(EXAMPLES),
        "earlier": [_label(article) for article in work.earlier],
        "rules": style.rules_to_rows(work.style.rules),
        "packs": [
            {"id": name, "title": pack.title, "description": pack.description}
            | {"on": name not in work.style.packs_off}
            for name, pack in style.PACKS.items()
        ],
        "models": {
            "detector": _choice(
                registry.named_detectors(), report.detector if report else work.detector
            ),
            "types": _choice(
                registry.named_type_models(), report.type_model if report else work.types
            ),
        },
        "review": work.review and _review(work, work.review),
    }


def _label(article: Review | str) -> str:
    opening = textwrap.shorten(text_of(article)[:200], 60, placeholder="…")
    return opening + (" (not analysed)" if isinstance(article, str) else "")


def _choice(named: dict[str, registry.NamedModel], chosen: str) -> dict[str, Any]:
    about = {}
    for name, model in named.items():
        size = download_megabytes(name, model)
        download = f" It needs a download of about {size} MB." if size else ""
        about[name] = f"{model.description.rstrip('.')}.{download}"
    return {"chosen": chosen, "about": about}


def _review(work: Workspace, review: Review) -> dict[str, Any]:
    report, original = review.report, work.original
    levels = sensitivity.levels(report.detector)
    try:
        record = how_often_right(report.detector, report.threshold)
    except BiascoreError as error:
        record = str(error)
    unusable = {"md": not original or original.suffix != ".md", "labels": not own_labels(review)}
    first_draft = review.first_draft.text.encode("utf-8", "replace")
    return {
        "id": hashlib.sha256(first_draft).hexdigest()[:12],
        "view": as_json(view_of(review)),
        "sources": sources_data(review),
        "text": report.text,
        "edits": len(review.edits),
        "can_redo": bool(work.undone),
        "levels": list(levels),
        "level": next((name for name, at in levels.items() if at == report.threshold), None),
        "caveats": [record, CAUTION],
        "lacks_findings": report.finding_offset is None,
        "original": original and original.name,
        "exports": {kind: e.label for kind, e in EXPORTS.items() if not unusable.get(kind)},
    }
