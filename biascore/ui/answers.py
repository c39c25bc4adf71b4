"""Python's side of the Analyse page. A request holds all that its answer needs."""

import base64
import logging
from collections.abc import Callable
from datetime import timedelta, timezone
from pathlib import PurePath

import msgspec
import streamlit as st

from biascore import style
from biascore.errors import BiascoreError, InputError, ModelError
from biascore.export.exports import DEFAULT_AUTHOR, EXPORTS, Options, Original
from biascore.models.memory import return_freed_memory
from biascore.report.levels import Level
from biascore.review import Review
from biascore.review.recast import configured
from biascore.tables.export import csv_file
from biascore.text.formats.looks import unformatted
from biascore.ui import models, opening
from biascore.ui.checks import check_of
from biascore.ui.page import open_in_attention
from biascore.ui.workspace import Json, Work

_UNFORESEEN = "The server could not do that. Your work is safe in this browser, so try again."


def answer(request: Json) -> Json:
    try:
        return msgspec.to_builtins(_HANDLERS[request["kind"]](request))
    except BiascoreError as error:
        return {"problem": str(error), "model": isinstance(error, ModelError)}
    except Exception as error:
        # Its message could quote the draft, so only the place is logged.
        bare = RuntimeError(type(error).__name__).with_traceback(error.__traceback__)
        logging.getLogger(__name__).error("A request failed", exc_info=bare)
        return {"problem": _UNFORESEEN}


def _review(work: Work) -> Review:
    bar = st.empty()

    def show(done: int, total: int) -> None:
        if done < total:
            bar.progress(done / total, f"Read {done:,} of {total:,} sentences")
        return_freed_memory()  # Reading a long article leaves 100 MB of gaps in the heap.

    review = work.review(st.session_state.setdefault("reports", {}), show)
    bar.empty()
    return_freed_memory()  # So may the export that came before.
    return review


def _file(sent: Json) -> Original:
    return Original(sent["name"], base64.b64decode(sent["data"]))


def _download(name: str, mime: str, content: bytes) -> Json:
    return {"name": name, "mime": mime, "data": base64.b64encode(content).decode()}


def _check(request: Json) -> Json:
    work = msgspec.convert(request["work"], Work)
    return check_of(_review(work), work)


def _export(request: Json) -> Json:
    export, review = EXPORTS[request["format"]], _review(msgspec.convert(request["work"], Work))
    original = _file(sent) if (sent := request.get("original")) else None
    author = request.get("author", "").strip() or DEFAULT_AUTHOR
    least: Level | None = "note" if request.get("notes") else None
    zone = timezone(-timedelta(minutes=st.context.timezone_offset or 0))
    content = export.render(review, Options(original, author, min_level=least, zone=zone))
    name = original and f"{PurePath(original.name).stem} (edited){original.suffix}"
    if request.get("crlf") and request["format"] == "txt":
        content = content.replace(b"\n", b"\r\n")
    return _download(name or export.file_name, export.mime, content)


def _attach(request: Json) -> Json:
    opened = opening.open_file(file := _file(request["file"]))
    if not opened.comes_back or unformatted(opened.text) != unformatted(request["first"]):
        raise InputError(f"{file.name} is not the file that this review began with. Choose that.")
    return {}


def _recast(request: Json) -> Json:
    work = msgspec.convert(request["work"], Work)
    report = _review(work).report
    finding = next((f for f in report.findings if f.start == request["start"]), None)
    if not finding or not (recaster := configured()):
        raise InputError("That finding has gone, since the text has changed. Choose again.")
    return recaster.recast(models.analyzer(*work.reading.names), report, finding)._asdict()


def _rules(rules: tuple[style.Rule, ...]) -> Json:
    return {"rules": rules, "summary": style.summary(rules)}


def _list(request: Json) -> Json:
    file = _file(request["file"])
    layouts = msgspec.convert(request["layouts"], dict[str, style.Layout])
    try:
        return _rules(style.read_rules(file.data, file.name, layouts))
    except style.UnclearList as unclear:
        read = {"sheet": unclear.sheet, "rows": unclear.rows, "layout": unclear.layout}
        return {"unclear": {"message": str(unclear), **read}}


def _share(request: Json) -> Json:
    rows = style.rules_to_rows(msgspec.convert(request["rules"], list[style.Rule]))
    table = csv_file([*rows[:1], *(row.values() for row in rows)])
    return _download("house-style.csv", "text/csv", table)


def _forget(_: Json) -> Json:
    """Sentences that went to the Attention page go too."""
    drafts = ("reports", "sent_article", "sentence", "own_sentence", "explained", "address_tokens")
    for key in drafts:
        st.session_state.pop(key, None)
    return {}


_HANDLERS: dict[str, Callable[[Json], object]] = {
    "check": _check,
    "export": _export,
    "recast": _recast,
    "open": lambda request: opening.open_file(_file(request["file"])),
    "attach": _attach,
    "take-over": lambda request: opening.take_over(request["stored"]),
    "rule": lambda request: _rules(style.rules_from_rows([request["row"]])),
    "list": _list,
    "share": _share,
    "attention": lambda request: open_in_attention(request["text"]),
    "forget": _forget,
}
