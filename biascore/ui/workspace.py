"""One visitor's draft and review. They live in the session, with a copy in the browser tab."""

import json
from collections import deque
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from biascore.errors import InputError
from biascore.review import Review
from biascore.ui.page import PAGES, STATIC, literal

DRAFT_BOX = "draft"
KEPT_ARTICLES = 8


@dataclass
class Workspace:
    review: Review | None = None
    draft: str = ""  # what the paste box holds
    earlier: list[Review | str] = field(default_factory=list)  # a string was never analysed
    allowed_terms: tuple[str, ...] = ()
    requests: deque[tuple[str, Any]] = field(default_factory=deque)
    undone: list[Review] = field(default_factory=list)  # for redo
    suggestions: dict[tuple[Any, ...], list[Any]] = field(default_factory=dict)
    restored: bool = False

    def show(self, review: Review) -> None:
        """Go on with the same article. Text typed in the box but not yet analysed stays there."""
        if not self.has_new_text:
            self.draft = review.report.text
        self.review = review
        self.undone.clear()

    def open(self, article: Review | str) -> None:
        """Turn to another article. What it replaces is kept among the earlier ones."""
        text = text_of(article)
        self.earlier = [entry for entry in self.earlier if entry is not article]
        if self.review:
            self.set_aside(self.review)
        if self.has_new_text and not _same(self.draft, text):
            self.set_aside(self.draft)
        self.review, self.draft = None, text
        if isinstance(article, Review):
            self.allowed_terms = tuple(dict.fromkeys(self.allowed_terms + article.allowed_terms))
            self.review = article.allowing(self.allowed_terms)
        self.undone.clear()

    def set_aside(self, article: Review | str) -> None:
        """When there are too many, the oldest with no work in it goes first."""
        self.earlier = [article, *(entry for entry in self.earlier if entry != article)]
        if len(self.earlier) > KEPT_ARTICLES:
            self.earlier.remove(min(reversed(self.earlier[1:]), key=_has_work))

    def discard_new_text(self) -> None:
        self.draft = self.review.report.text if self.review else ""

    @property
    def has_new_text(self) -> bool:
        analysed = self.review.report.text if self.review else ""
        return bool(self.draft.strip()) and not _same(self.draft, analysed)


def text_of(article: Review | str) -> str:
    return article if isinstance(article, str) else article.report.text


def _has_work(article: Review | str) -> bool:
    return isinstance(article, str) or bool(article.edits or article.decisions)


def _same(typed: str, text: str) -> bool:
    return typed.splitlines() == text.splitlines()  # A browser's text box rewrites line ends.


def workspace() -> Workspace:
    return st.session_state.setdefault("workspace", Workspace())


def clear_workspace() -> None:
    """Forget every article, here and in the browser tab. House style stays."""
    st.session_state.workspace = Workspace(allowed_terms=workspace().allowed_terms, restored=True)
    for key in ("sentence", "explained"):  # What was sent to the Attention page.
        st.session_state.pop(key, None)


def open_in_analyse(text: str) -> None:
    """For other pages: switch to the Analyse page, and analyse this text as a new article."""
    workspace().requests.append(("article", text))
    st.switch_page(PAGES["Analyse"])


def keep_in_tab(work: Workspace) -> None:
    """Mirror the workspace in the tab's sessionStorage. A new session first asks for it back."""
    keeper = st.components.v2.component("biascore_keeper", js=(STATIC / "keeper.js").read_text())
    saved = {
        "review": work.review and work.review.to_json(),
        "earlier": [
            {"text": a} if isinstance(a, str) else {"review": a.to_json()} for a in work.earlier
        ],
        "terms": work.allowed_terms,
    }
    empty = not (work.review or work.earlier)
    mirror = {"saved": json.dumps(saved), "draft": work.draft, "empty": empty}
    keeper(
        key="keeper",
        data=mirror if work.restored else {"ask": True},
        on_stored_change=lambda: restore(work, st.session_state.keeper.get("stored")),
    )


def restore(work: Workspace, stored: dict[str, str] | None) -> None:
    if work.restored or stored is None:
        return
    work.restored = True
    saved = json.loads(stored.get("saved") or "{}")
    # Another page may have sent an article before the tab answered. That one stays in front.
    newer = work.review or (work.draft if work.has_new_text else None)
    work.review, work.draft = None, stored.get("draft") or ""
    work.allowed_terms = work.allowed_terms or tuple(saved.get("terms", ()))
    try:
        name = "This tab's saved review"
        work.review = Review.from_json(saved["review"], name) if saved.get("review") else None
        for entry in saved.get("earlier", ()):
            work.earlier.append(entry.get("text") or Review.from_json(entry["review"], name))
    except InputError as error:
        st.warning(literal(str(error)))
    if newer and (isinstance(newer, Review) or not _same(newer, work.draft)):
        work.open(newer)
