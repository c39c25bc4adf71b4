"""One visitor's draft and review. They live in the session, with a copy in the browser tab."""

import json
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from biascore.errors import InputError
from biascore.review import Review
from biascore.ui.page import PAGES, STATIC, literal

DRAFT_BOX = "draft"


@dataclass
class Workspace:
    review: Review | None = None
    previous: Review | None = None  # the article that the current one replaced
    allowed_terms: tuple[str, ...] = ()
    draft: str = ""  # what the paste box holds
    request: tuple[str, Any] | None = None  # what the visitor last asked for, until it is done
    restored: bool = False
    suggestions: dict[tuple[Any, ...], list[Any]] = field(default_factory=dict)

    def show(self, review: Review) -> None:
        """Go on with the same article. Text typed in the box but not yet analysed stays there."""
        if self.review is None or _same(self.draft, self.review.report.text):
            self.draft = review.report.text
        self.review = review

    def open(self, review: Review) -> None:
        """Start on another article, keeping the way back to this one."""
        self.previous = self.review or self.previous
        self.allowed_terms = review.allowed_terms or self.allowed_terms
        self.review, self.draft = review.allowing(self.allowed_terms), review.report.text

    @property
    def has_new_text(self) -> bool:
        analysed = self.review.report.text if self.review else ""
        return bool(self.draft.strip()) and not _same(self.draft, analysed)


def _same(typed: str, text: str) -> bool:
    return typed.splitlines() == text.splitlines()  # A browser's text box rewrites line ends.


def workspace() -> Workspace:
    return st.session_state.setdefault("workspace", Workspace())


def open_in_analyse(text: str) -> None:
    """For other pages: switch to the Analyse page, and analyse this text as a new article."""
    workspace().request = ("article", text)
    st.switch_page(PAGES["Analyse"])


def keep_in_tab(work: Workspace) -> None:
    """Mirror the workspace in the tab's sessionStorage. A new session first asks for it back."""
    keeper = st.components.v2.component("biascore_keeper", js=(STATIC / "keeper.js").read_text())
    saved = {
        "review": work.review and work.review.to_json(),
        "previous": work.previous and work.previous.to_json(),
        "terms": work.allowed_terms,
    }
    keeper(
        key="keeper",
        data={"saved": json.dumps(saved), "draft": work.draft} if work.restored else {"ask": True},
        on_stored_change=lambda: _restore(work, st.session_state.keeper.get("stored")),
    )


def _restore(work: Workspace, stored: dict[str, str] | None) -> None:
    if work.restored or stored is None:
        return
    work.restored = True
    saved = json.loads(stored.get("saved") or "{}")
    if not work.review and not work.draft.strip():
        work.draft = stored.get("draft") or ""
    work.allowed_terms = work.allowed_terms or tuple(saved.get("terms", ()))
    try:
        review, previous = (
            Review.from_json(saved[name], "This tab's saved review") if saved.get(name) else None
            for name in ("review", "previous")
        )
    except InputError as error:
        st.warning(literal(str(error)))
        return
    if work.review:  # Another page sent an article before the tab answered.
        work.review, work.previous = work.review.allowing(work.allowed_terms), review
    else:
        work.review, work.previous = review, previous
