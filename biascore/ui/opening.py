"""A file, a saved review or an earlier release's tab, as an article for the browser to hold."""

import base64
import hashlib
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from biascore.analyzer import check_text
from biascore.errors import InputError
from biascore.export.exports import Original
from biascore.models import registry, sensitivity
from biascore.report.levels import NEWS
from biascore.review import Review
from biascore.review.decisions import Decision, Edit
from biascore.storage import parse_json, validate
from biascore.style import Rule, Style, rules_from_rows
from biascore.text.changes import apply_changes, word_changes
from biascore.text.documents import open_document, read_document
from biascore.text.formats.looks import unformatted
from biascore.ui import models
from biascore.ui.workspace import Json, Reading

_COME_BACK = (".docx", ".md")  # as themselves, with the edits in them
_TAB = "This tab's saved work"


class Opened(msgspec.Struct, kw_only=True):
    text: str
    begun: bool = True  # if not, the editor sees the text before it is analysed
    warning: str = ""
    crlf: bool = False
    comes_back: bool = False
    # Each has `marks` to place and then `changes` to make. The last `undone` are taken back.
    steps: list[Json] = []
    undone: int = 0
    rules: tuple[Rule, ...] = ()
    packs_off: tuple[str, ...] = ()
    reading: Reading | None = None
    profile: str = NEWS
    id: str | None = None
    original: Json | None = None


def open_file(file: Original) -> Opened:
    if file.suffix == ".json":
        return _of_review(Review.from_json(file.data, file.name))
    text, warning = open_document(file.data, file.name)
    if file.suffix in _COME_BACK:
        return Opened(text=text, comes_back=True)
    plain = text.replace("\r\n", "\n").replace("\r", "\n")
    return Opened(text=plain, begun=not warning, warning=warning, crlf="\r\n" in text)


def _of_review(review: Review, undone: Sequence[Edit] = ()) -> Opened:
    report, text = review.report, review.first_draft.text
    check_text(report.text)
    steps = []
    for edit in review.edits:
        # A note that an edit displaced was passed on, and is among the decisions.
        steps.append(_step(text, [_mark(one) for one in edit.displaced if one.verdict], edit))
        text = apply_changes(text, [edit.change])
    steps.append(_step(text, [*map(_mark, review.decisions), *_corrections(review)]))
    for edit in reversed(undone):
        if not text.startswith(edit.removed, edit.start):
            break
        steps.append(_step(text, [], edit))
        text = apply_changes(text, [edit.change])
    levels = sensitivity.levels(report.detector)
    level = next((name for name, at in levels.items() if at == report.threshold), None)
    reading = _reading(report.detector, report.type_model, level or "Standard")
    # A threshold for the default model's earlier weights means nothing to today's.
    if not level and (reading.detector or reading.types or models.analyzer().made(report)):
        reading.threshold = report.threshold
    return Opened(
        text=review.first_draft.text.replace("\r", ""),
        crlf="\r\n" in report.text,
        steps=steps,
        undone=len(steps) - len(review.edits) - 1,
        rules=review.style.rules,
        packs_off=review.style.packs_off,
        reading=reading,
        profile=report.profile,
    )


def _reading(detector: str, types: str, level: str) -> Reading:
    named = (None if name == registry.DEFAULT else name for name in (detector, types))
    return Reading(next(named), next(named), level)


def _step(text: str, marks: list[Json], edit: Edit | None = None) -> Json:
    """The editor has no carriage returns, so offsets leave them out."""

    def placed(part: Json) -> Json:
        at = {k: part[k] - text.count("\r", 0, part[k]) for k in ("start", "end") if k in part}
        return part | at | {k: part[k].replace("\r", "") for k in ("text", "inserted") if k in part}

    edit = edit or Edit(0, "", "")
    changes = [
        placed({"start": edit.start + start, "end": edit.start + end, "inserted": inserted})
        for start, end, inserted in word_changes(edit.removed, edit.inserted)
    ]
    by_id = {mark.pop("id", secrets.token_hex(8)): placed(mark) for mark in marks}
    return {"marks": by_id, "changes": changes}


def _mark(decision: Decision) -> Json:
    kind = "phrase" if decision.on_phrase else "sentence"
    said = {"verdict": decision.verdict, "note": decision.note}
    return {"kind": kind, **decision.span._asdict(), "text": decision.was or decision.text, **said}


def _corrections(review: Review) -> Iterator[Json]:
    corrections = review.corrections
    yield from ({"kind": "merge", "name": m.name, "into": m.into} for m in corrections.merges)
    yield from ({"kind": "question", "id": question} for question in corrections.dismissed)
    for statement, made in corrections.placed(review.report.text, review.report.sources).items():
        yield {"kind": "speaker", **statement.said._asdict(), "speaker": made[-1].speaker}


class _Earlier(msgspec.Struct):
    text: str = ""  # never analysed
    review: str = ""


class _Undone(msgspec.Struct):
    edit: Edit


class _Tab(msgspec.Struct):
    review: str | None = None
    earlier: tuple[_Earlier, ...] = ()
    terms: tuple[str, ...] = ()  # the first release's allowed terms
    style: Style | None = None
    sensitivity: str = "Standard"
    detector: str = registry.DEFAULT
    types: str = registry.DEFAULT
    undone: tuple[_Undone, ...] = ()


def take_over(stored: Mapping[str, str]) -> Json:
    """What the first two releases kept in sessionStorage. A damaged article costs no other."""
    saved = {"format": 1} | parse_json(stored.get("saved", "{}"), _TAB)
    tab = validate(saved, _Tab, _TAB, newest=2)
    style = tab.style or Style(tuple(Rule(term, "allow") for term in tab.terms if term.strip()))
    typed = dict(parse_json(stored.get("unsaved", "[]"), _TAB))
    texts = [stored.get("draft", ""), *(one.text for one in tab.earlier)]
    texts += [text for key, text in typed.items() if key.startswith("whole ")]
    reviews, articles, problems, rules = [], [], [], style.rules
    for number, entry in enumerate([tab.review, *(one.review for one in tab.earlier)]):
        try:
            if entry:
                reviews.append(review := Review.from_json(entry, _TAB))
                undone = [one.edit for one in tab.undone if not number]
                articles.append(_of_review(_with_typing(review, typed, len(reviews)), undone))
        except InputError as error:
            problems.append(str(error))
    try:
        rules = rules_from_rows(typed["rules"]) if "rules" in typed else rules
        if file := parse_json(stored.get("original", "null"), _TAB):
            text = unformatted(read_document(base64.b64decode(file["data"]), file["name"]))
            for article in (article for article in articles if unformatted(article.text) == text):
                article.original = file
    except InputError as error:
        problems.append(str(error))
    # The first release kept the analysed text in the draft box too.
    read = {r.text.replace("\r", "") for one in reviews for r in (one.report, one.first_draft)}
    drafts = dict.fromkeys(text.replace("\r", "") for text in texts if text.strip())
    articles += [Opened(text=text, begun=False) for text in drafts if text not in read]
    for number, article in enumerate(articles):  # The same tab gives the same ids.
        article.id = f"{hashlib.sha256(ascii(stored).encode()).hexdigest()[:16]}-{number}"
    reading = _reading(tab.detector, tab.types, tab.sensitivity)
    settings = {"rules": rules, "packs_off": style.packs_off, "reading": reading}
    settings |= {"author": stored["author"]} if "author" in stored else {}
    return {"articles": articles, "settings": settings, "problems": problems}


def _with_typing(review: Review, typed: Mapping[str, Any], number: int) -> Review:
    """What was typed on a card and not saved becomes a note. Its key holds its sentence."""
    notes = []
    for key, words in typed.items():
        kind, _, about = key.partition(" ")
        if kind in ("note", "text") and words.strip() and words != about:
            sentences = (s for s in review.report.sentences if about.startswith(s.text))
            note = words if kind == "note" else f"Wording that was not saved: {words}"
            if sentence := next(sentences, None):
                notes.append(Decision(sentence.start, sentence.text, None, note))
            elif number == 1:
                notes.append(Decision(0, about, None, note, deleted=True))
    return replace(review, decisions=(*review.decisions, *notes))
