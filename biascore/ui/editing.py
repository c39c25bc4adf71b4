"""The Analyse page's actions that change a review: fixes, decisions, edits, undo and redo."""

from dataclasses import replace

from biascore.analyzer import Analyzer
from biascore.errors import InputError
from biascore.report import Finding, Sentence
from biascore.review import Review
from biascore.text.spans import Span
from biascore.ui import models
from biascore.ui.workspace import Action, Undone, Workspace

_CHANGED = "That wording has changed since you chose it. Choose it again."


def current(work: Workspace) -> Review:
    if work.review is None:
        raise InputError("No article is open. Paste one, or open a file.")
    return work.review


def _analyzer(review: Review) -> Analyzer:
    return models.analyzer(review.report.detector, review.report.type_model)


def _place(review: Review, action: Action) -> Span:
    """The visitor may have clicked before the page showed their last edits, which move offsets."""
    start, slack = action["start"], 0
    for edit in review.edits[action["edits"] :]:
        growth = len(edit.inserted) - len(edit.removed)
        if edit.start + len(edit.removed) <= start:
            start += growth
        elif edit.start <= start:
            slack += abs(growth)
    near = sorted(range(max(0, start - slack), start + slack + 1), key=lambda at: abs(at - start))
    for at in near:
        if review.report.text.startswith(action["text"], at):
            return Span(at, at + len(action["text"]))
    raise InputError(_CHANGED)


def _target(review: Review, action: Action) -> Sentence | Finding:
    place = _place(review, action)
    subjects = review.report.findings if action["on_phrase"] else review.report.sentences
    if found := next((subject for subject in subjects if subject.span == place), None):
        return found
    raise InputError(_CHANGED)


def _phrase_or_its_sentence(review: Review, place: Span) -> Sentence | Finding:
    """An edit beside a finding can move its edges, or leave it no longer a finding."""
    subjects: tuple[Sentence | Finding, ...] = (*review.report.findings, *review.report.sentences)
    return next(subject for subject in subjects if subject.span.overlaps(place))


def fix(work: Workspace, action: Action) -> None:
    review = current(work)
    finding = _target(review, action)
    assert isinstance(finding, Finding)
    chosen = [fix for fix in finding.fixes if fix.replacement == action["replacement"]]
    if not chosen:
        raise InputError("That fix no longer fits the sentence. Choose another, or edit it.")
    if action.get("all"):
        work.show(review.fix_all(_analyzer(review), finding, action["replacement"]))
    else:
        work.show(review.apply(_analyzer(review), chosen[:1]))


def decide(work: Workspace, action: Action) -> None:
    """What the action does not mention, the verdict or the note, stays as it was."""
    review = current(work)
    if action["on_phrase"]:
        subject = _phrase_or_its_sentence(review, _place(review, action))
    else:
        subject = _target(review, action)
    verdict = review.verdict(subject)
    if action["on_phrase"] == isinstance(subject, Finding):
        verdict = action.get("verdict", verdict)
    work.show(review.decide(subject, verdict, action.get("note", review.note(subject))))


def edit_sentence(work: Workspace, action: Action) -> None:
    review = current(work)
    span, inserted = _target(review, action).span, action["inserted"]
    if not inserted.strip():  # A deleted sentence takes the space after it along.
        span, inserted = (
            Span(span.start, span.end + review.report.text.startswith(" ", span.end)),
            "",
        )
    _replace(work, span, inserted)


def rewrite(work: Workspace, action: Action) -> None:
    _replace(work, Span(0, len(current(work).report.text)), action["inserted"])


def _replace(work: Workspace, span: Span, typed: str) -> None:
    review = current(work)
    text = review.report.text
    if typed.splitlines() == text[span.start : span.end].splitlines():
        return
    if "\r\n" in text:  # A browser's text box drops the line ends of a Windows file.
        typed = typed.replace("\r\n", "\n").replace("\n", "\r\n")
    work.show(review.edit(_analyzer(review), span, typed))


def undo(work: Workspace, _: Action) -> None:
    review = current(work)
    if review.edits:
        undone = [*work.undone, Undone(review.edits[-1], review.decisions)]
        work.review, work.undone = review.undo(_analyzer(review)), undone


def redo(work: Workspace, _: Action) -> None:
    review = current(work)
    if work.undone:
        *rest, last = work.undone
        span = Span(last.edit.start, last.edit.start + len(last.edit.removed))
        review = review.edit(_analyzer(review), span, last.edit.inserted)
        edits = (*review.edits[:-1], last.edit)
        work.review, work.undone = replace(review, decisions=last.decisions, edits=edits), rest
