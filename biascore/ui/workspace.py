"""One visitor's articles and reviews. They live in the session, with a copy in the browser tab."""

import json
import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec
import streamlit as st

from biascore.errors import InputError
from biascore.export.exports import Original
from biascore.models.registry import DEFAULT
from biascore.review import Review
from biascore.review.decisions import Decision, Edit
from biascore.storage import parse_json, validate
from biascore.style import Rule, Style
from biascore.ui.page import PAGES

Action = Mapping[str, Any]  # The browser sends these, and gets replies of the same form.

KEPT_ARTICLES = 8
FORMAT = 2


@dataclass(frozen=True)
class Undone:
    edit: Edit
    decisions: tuple[Decision, ...]  # These stood when the edit was taken back.


@dataclass
class Workspace:
    review: Review | None = None
    earlier: list[Review | str] = field(default_factory=list)  # A string was never analysed.
    style: Style = field(default_factory=Style)
    sensitivity: str = "Standard"
    detector: str = DEFAULT
    types: str = DEFAULT
    undone: list[Undone] = field(default_factory=list)
    originals: dict[str, Original] = field(default_factory=dict)  # They go by the text in them.
    sent_article: dict[str, Any] | None = None  # Another page has asked for this one.

    # These fields belong to the exchange with the browser, which `ui/actions.py` describes.
    session: str = field(default_factory=lambda: secrets.token_hex(8))
    restored: bool = False
    done: int = 0
    replies: list[dict[str, Any]] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def show(self, review: Review) -> None:
        """Go on with the same article."""
        self.review = review
        self.undone = []

    def open(self, review: Review) -> None:
        """Turn to another article. What it replaces is kept among the earlier ones."""
        self.earlier = [entry for entry in self.earlier if entry is not review]
        if self.review:
            self._set_aside(self.review)
        self.show(review.styled(self.style))
        kept = {a.first_draft.text for a in (review, *self.earlier) if isinstance(a, Review)}
        self.originals = {text: file for text, file in self.originals.items() if text in kept}

    def _set_aside(self, review: Review) -> None:
        """When there are too many, the oldest with no work in it goes first."""
        self.earlier = [review, *(entry for entry in self.earlier if entry != review)]
        if len(self.earlier) > KEPT_ARTICLES:
            self.earlier.remove(min(reversed(self.earlier[1:]), key=_has_work))

    def restyle(self, style: Style) -> None:
        self.review, self.style = self.review and self.review.styled(style), style

    def add_rules(self, rules: tuple[Rule, ...]) -> None:
        """A new rule for a term takes the place of the old one."""
        by_term = {rule.term.casefold(): rule for rule in (*self.style.rules, *rules)}
        self.restyle(Style(tuple(by_term.values()), self.style.packs_off))

    @property
    def original(self) -> Original | None:
        return self.originals.get(self.review.first_draft.text) if self.review else None


def text_of(article: Review | str) -> str:
    return article if isinstance(article, str) else article.report.text


def _has_work(article: Review | str) -> bool:
    return isinstance(article, str) or bool(
        article.edits or article.decisions or article.corrections
    )


def workspace() -> Workspace:
    return st.session_state.setdefault("workspace", Workspace())


def open_in_analyse(text: str, **settings: str | float) -> None:
    """For other pages: switch to the Analyse page, and analyse this text as a new article.

    A `detector`, `types` or `threshold` given here holds for this article alone.
    """
    workspace().sent_article = {"text": text, **settings}
    # Clearing the address would add a step to the history, and Back would lose the place.
    st.switch_page(PAGES["Analyse"], query_params=st.query_params.to_dict())


class _SavedArticle(msgspec.Struct):
    text: str = ""
    review: str = ""


class _Saved(msgspec.Struct):
    format: int
    review: str | None = None
    earlier: tuple[_SavedArticle, ...] = ()
    terms: tuple[str, ...] = ()  # Format 1 had allowed terms, where later ones have `style`.
    style: Style | None = None
    sensitivity: str = "Standard"
    detector: str = DEFAULT
    types: str = DEFAULT
    undone: tuple[Undone, ...] = ()


def saved_form(work: Workspace) -> str:
    earlier = tuple(
        _SavedArticle(text=a) if isinstance(a, str) else _SavedArticle(review=a.to_json())
        for a in work.earlier
    )
    saved = _Saved(
        FORMAT,
        review=work.review.to_json() if work.review else None,
        earlier=earlier,
        style=work.style,
        sensitivity=work.sensitivity,
        detector=work.detector,
        types=work.types,
        undone=tuple(work.undone),
    )
    return json.dumps(msgspec.to_builtins(saved))


def restore(work: Workspace, stored: str | None) -> None:
    """A damaged article is named, and the others still come back."""
    name = "This tab's saved work"
    content = parse_json(stored or "{}", name)
    if isinstance(content, dict):
        content.setdefault("format", 1)  # The first release wrote no number.
    saved = validate(content, _Saved, name, newest=FORMAT)
    work.style = saved.style or Style(tuple(Rule(term, "allow") for term in saved.terms))
    work.sensitivity, work.undone = saved.sensitivity, list(saved.undone)
    work.detector, work.types = saved.detector, saved.types
    problems = []
    for index, entry in enumerate((_SavedArticle(review=saved.review or ""), *saved.earlier)):
        try:
            article = Review.from_json(entry.review, name) if entry.review else entry.text
        except InputError as error:
            problems.append(error)
            continue
        if index == 0 and isinstance(article, Review):
            work.review = article
        elif article:
            work.earlier.append(article)
    if problems:
        raise problems[0]
