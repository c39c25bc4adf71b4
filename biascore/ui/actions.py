"""Carrying out what a visitor does on the Analyse page.

Streamlit may drop a run at any point, and start another beside it. So the browser numbers its
actions and sends each one again until the page says that it is done, and a lock lets one run work
at a time. A run is stopped only where it draws, so each handler changes the workspace last.
"""

import base64
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import streamlit as st

from biascore.analyzer import Progress, check_text
from biascore.errors import BiascoreError, InputError, ModelError
from biascore.export.advice import count
from biascore.export.exports import DEFAULT_AUTHOR, EXPORTS, Options, Original
from biascore.models import sensitivity
from biascore.models.registry import DEFAULT
from biascore.review import Review
from biascore.storage.paths import ASSETS
from biascore.style import Rule, Style, read_rules, rules_from_rows, rules_to_rows
from biascore.text.documents import read_document, read_file
from biascore.ui import editing, models, sources
from biascore.ui.workspace import Action, Workspace, restore

EXAMPLES = {
    "Straight report": "report.txt",
    "Opinion piece": "opinion.txt",
    "Report full of quotes": "quotes.txt",
}
_KEPT_FILES = (".docx", ".md")  # These come back as themselves, with the edits in them.
_UNASKED = 0  # Work that no action asked for has this number.
_UNFORESEEN = "One change could not be made. Check the article, and try it again."


def carry_out(work: Workspace, outbox: Mapping[str, Any] | None) -> None:
    with work.lock:
        # After a restart of the server, the browser first repeats what it told the old session.
        if not outbox or outbox["session"] != work.session:
            outbox = {"actions": ()}
        # The browser repeats an action until it has seen the reply, so earlier replies can go.
        first = min((action["id"] for action in outbox["actions"]), default=0)
        work.replies = [reply for reply in work.replies if reply["id"] >= first]
        if not work.restored and "stored" in outbox:
            with _reporting(work, _UNASKED):
                work.restored = True
                _restore(work, outbox["stored"])
        if not work.restored:
            return
        for action in outbox["actions"]:
            if action["id"] > work.done:
                with _reporting(work, action["id"]):
                    if reply := _HANDLERS[action["kind"]](work, action):
                        work.replies.append({"id": action["id"], **reply})
        if work.sent_article is not None:
            with _reporting(work, _UNASKED):
                _analyse_sent(work, work.sent_article)


@contextmanager
def _reporting(work: Workspace, number: int) -> Iterator[None]:
    """An action is done even if it fails, or one fault would block the page for good."""
    try:
        yield
    except Exception as error:
        work.done = max(work.done, number)
        problem = str(error) if isinstance(error, BiascoreError) else _UNFORESEEN
        reply = {"id": number, "problem": problem, "model": isinstance(error, ModelError)}
        work.replies.append(reply)
        if not isinstance(error, BiascoreError):
            raise
    work.done = max(work.done, number)


@contextmanager
def _progress() -> Iterator[Progress]:
    bar = st.empty()

    def show(done: int, total: int) -> None:
        if done < total:
            bar.progress(done / total, f"Read {done:,} of {total:,} sentences")

    yield show
    bar.empty()


def _restore(work: Workspace, stored: Mapping[str, Any]) -> None:
    try:
        restore(work, stored.get("saved"))
    finally:  # One damaged article must not cost another its file.
        if file := stored.get("original"):
            original = Original(file["name"], base64.b64decode(file["data"]))
            work.originals[read_document(original.data, original.name)] = original


def _analyse_sent(work: Workspace, article: Action) -> None:
    """The next run tries again if Streamlit stopped this one, but not if the article failed."""
    try:
        _analyse(work, article)
    except Exception:
        work.sent_article = None
        raise
    work.sent_article = None


def _analyse(work: Workspace, action: Action) -> None:
    check_text(action["text"])
    with _progress() as progress:
        analyzer = models.analyzer(
            action.get("detector", work.detector), action.get("types", work.types)
        )
        report = analyzer.analyze(action["text"], progress=progress, style=work.style)
    levels = sensitivity.levels(report.detector)
    threshold = action.get("threshold", levels.get(work.sensitivity, report.threshold))
    work.open(Review.of(report).at_threshold(threshold))


def _example(work: Workspace, action: Action) -> None:
    _analyse(work, {"text": read_file(ASSETS / "examples" / EXAMPLES[action["name"]])})


def _file(work: Workspace, action: Action) -> Action | None:
    file = Original(action["name"], base64.b64decode(action["data"]))
    if file.suffix == ".json":
        return _open_review(work, Review.from_json(file.data, file.name))
    text = read_document(file.data, file.name)
    _analyse(work, {"text": text})
    if file.suffix in _KEPT_FILES:
        work.originals[text] = file
    return None


def _open_review(work: Workspace, review: Review) -> Action | None:
    """Its rules join the editor's own, and never replace one."""
    check_text(review.report.text)
    own = {rule.term.casefold() for rule in work.style.rules}
    rules = tuple(rule for rule in review.style.rules if rule.term.casefold() not in own)
    packs = tuple(pack for pack in review.style.packs_off if pack not in work.style.packs_off)
    work.restyle(Style(work.style.rules + rules, work.style.packs_off + packs))
    work.open(review)
    done = [f"added {count(len(rules), 'term')}"] if rules else []
    done += [f"switched off {count(len(packs), 'pack')} of rules"] if packs else []
    return {"notice": f"This review has {' and '.join(done)} under House style."} if done else None


def _attach(work: Workspace, action: Action) -> None:
    file = Original(action["name"], base64.b64decode(action["data"]))
    text = read_document(file.data, file.name)
    if text != editing.current(work).first_draft.text:
        raise InputError(
            f"{file.name} is not the file that this review began with. Choose that one."
        )
    work.originals[text] = file


def _earlier(work: Workspace, action: Action) -> None:
    article = next(iter(work.earlier[action["index"] :]), None)
    if isinstance(article, str):
        _analyse(work, {"text": article})
        work.earlier = [entry for entry in work.earlier if entry is not article]
    elif article:
        work.open(article)


def _erase(work: Workspace, _: Action) -> None:
    """House style stays. Sentences that went to the Attention page are erased too."""
    for key in ("sentence", "own_sentence", "explained", "address_tokens"):
        st.session_state.pop(key, None)
    work.review, work.earlier, work.undone, work.originals = None, [], [], {}


def _sensitivity(work: Workspace, action: Action) -> None:
    if review := work.review:
        work.review = review.at_threshold(
            sensitivity.levels(review.report.detector)[action["level"]]
        )
    work.sensitivity = action["level"]


def _models(work: Workspace, action: Action) -> None:
    chosen = action.get("detector", DEFAULT), action.get("types", DEFAULT)
    review = work.review
    with _progress() as progress:
        analyzer = models.analyzer(*chosen)
        review = review and review.rescored(analyzer, progress=progress)
    work.review, (work.detector, work.types) = review, chosen


def _rules(work: Workspace, action: Action) -> None:
    work.restyle(Style(rules_from_rows(action["rows"]), work.style.packs_off))


def _rules_file(work: Workspace, action: Action) -> None:
    work.add_rules(read_rules(base64.b64decode(action["data"]), action["name"]))


def _allow(work: Workspace, action: Action) -> None:
    work.add_rules((Rule(" ".join(action["text"].strip('"“”').split()), "allow"),))


def _pack(work: Workspace, action: Action) -> None:
    others = tuple(pack for pack in work.style.packs_off if pack != action["pack"])
    packs_off = others if action["on"] else (*others, action["pack"])
    work.restyle(replace(work.style, packs_off=packs_off))


def _export(work: Workspace, action: Action) -> Action:
    export, original = EXPORTS[action["format"]], work.original
    options = Options(original, action.get("author", "").strip() or DEFAULT_AUTHOR)
    name = export.file_name
    if original and original.suffix == PurePath(name).suffix:
        name = f"{PurePath(original.name).stem} (edited){original.suffix}"
    return _download(name, export.mime, export.render(editing.current(work), options))


def _export_rules(work: Workspace, _: Action) -> Action:
    import pandas as pd

    from biascore.tables import to_csv

    table = pd.DataFrame(rules_to_rows(work.style.rules))
    return _download("house-style.csv", "text/csv", to_csv(table))


def _download(name: str, mime: str, content: bytes) -> Action:
    return {"download": {"name": name, "mime": mime, "data": base64.b64encode(content).decode()}}


_HANDLERS: dict[str, Callable[[Workspace, Action], Action | None]] = {
    "analyse": _analyse,
    "example": _example,
    "file": _file,
    "attach": _attach,
    "earlier": _earlier,
    "erase": _erase,
    "sensitivity": _sensitivity,
    "models": _models,
    "rules": _rules,
    "rules-file": _rules_file,
    "allow": _allow,
    "pack": _pack,
    "export": _export,
    "export-rules": _export_rules,
    "attention": lambda _, action: {"attention": action["text"]},
    "fix": editing.fix,
    "decide": editing.decide,
    "edit": editing.edit_sentence,
    "rewrite": editing.rewrite,
    "undo": editing.undo,
    "redo": editing.redo,
    **sources.HANDLERS,
}
