"""From findings to matches: one underline each, with replacements for exactly that stretch."""

import re
from collections.abc import Iterator, Sequence

from biascore.export.advice import advice, reason_title, source_of
from biascore.report import Finding, Fix, Report
from biascore.server.answers import Category, Context, Match, Replacement, Rule
from biascore.server.draft import Draft
from biascore.server.parameters import protocol_id
from biascore.text.changes import Change, word_changes
from biascore.text.spans import Span, index_at, overlapping

MODEL_CATEGORY = "BIAS"
_CONTEXT = 40
# Every match repeats its sentence, so one endless sentence would make an enormous answer.
_SENTENCE_REACH = 500
_WORD_AFTER = re.compile(r"[^\S\r\n]*\w[\w'’-]*")
_WORD_BEFORE = re.compile(r"\w[\w'’-]*,?[^\S\r\n]*\Z")
_MARK_AFTER = re.compile(r"[^\S\r\n]*\S")


def rule_of(finding: Finding, detector: str, *, picky: bool) -> Rule:
    """The model's findings go by their reason, and a rule's by the rule and its list."""
    source = source_of(finding, detector)
    category = protocol_id(finding.rule.partition("/")[0]) if finding.rule else MODEL_CATEGORY
    return Rule(
        protocol_id(finding.rule or finding.reason),
        Category(category, source),
        f"{reason_title(finding.reason)} ({source})",
        tags=("picky",) if picky else (),
    )


def matches_of(
    draft: Draft, report: Report, findings: Sequence[tuple[Finding, Rule]]
) -> Iterator[Match]:
    """The findings are in text order. No match overlaps another, or holds any markup."""
    sentences, free_from = [sentence.span for sentence in report.sentences], 0
    starts = [*(finding.start for finding, _ in findings), len(draft.text)]
    for (finding, rule), free_to in zip(findings, starts[1:], strict=True):
        if not (placed := _place(draft, finding, Span(free_from, free_to))):
            continue
        span, replacements = placed
        free_from = span.end
        start, end = draft.in_source(span)
        sentence = sentences[index_at(sentences, finding.span) or 0]
        yield Match(
            f"{advice(finding)} ({source_of(finding, report.detector)})",
            draft.units(0, start),
            draft.units(start, end),
            tuple(map(Replacement, replacements)),
            _context(draft, start, end),
            rule,
            reason_title(finding.reason),
            draft.text[slice(*sentence.within(_widened(span, _SENTENCE_REACH)))],
        )


def _place(draft: Draft, finding: Finding, free: Span) -> tuple[Span, list[str]] | None:
    """The underline grows to hold each fix's repairs. A fix that does not fit is left to words."""
    text = draft.text
    changes = [change for fix in finding.fixes if (change := _changed_words(text, fix))]
    options = []
    for run in overlapping(draft.runs, finding.span):
        room = run.within(free)
        words = _without_spaces(text, finding.span.within(room))
        if words.start < words.end:
            fitting = [c for c in changes if room.start <= c.start and c.end <= room.end]
            options.append((words, fitting, room))
    if not options:
        return None
    words, fitting, room = max(options, key=lambda o: (len(o[1]), o[0].end - o[0].start))
    start = min([words.start, *(change.start for change in fitting)])
    end = max([words.end, *(change.end for change in fitting)])
    if any(not (text[start : c.start] + c.inserted + text[c.end : end]).strip() for c in fitting):
        start, end = _with_neighbour(text, Span(start, end), room)
    values = (text[start : c.start] + c.inserted + text[c.end : end] for c in fitting)
    return Span(start, end), list(dict.fromkeys(values))


def _with_neighbour(text: str, span: Span, room: Span) -> Span:
    """Obsidian hides an empty replacement, so a deletion takes in a word, or else a mark."""
    if after := _WORD_AFTER.match(text, span.end, room.end):
        return Span(span.start, after.end())
    if before := _WORD_BEFORE.search(text, max(room.start, span.start - _CONTEXT), span.start):
        return Span(before.start(), span.end)
    mark = _MARK_AFTER.match(text, span.end, room.end)
    return Span(span.start, mark.end()) if mark else span


def _changed_words(text: str, fix: Fix) -> Change | None:
    """The fix without the words that it keeps at either end, where there may be markup."""
    old = text[fix.start : fix.end]
    if not (changes := word_changes(old, fix.inserted)):
        return None
    head, tail = changes[0].start, len(old) - changes[-1].end
    return Change(fix.start + head, fix.end - tail, fix.inserted[head : len(fix.inserted) - tail])


def _context(draft: Draft, start: int, end: int) -> Context:
    first, last = _widened(Span(start, end), _CONTEXT).within(Span(0, len(draft.source)))
    before, after = ("..." if first > 0 else ""), ("..." if last < len(draft.source) else "")
    line = re.sub(r"[\t\r\n]", " ", draft.source[first:last])
    offset = len(before) + draft.units(first, start)
    return Context(before + line + after, offset, draft.units(start, end))


def _widened(span: Span, reach: int) -> Span:
    return Span(span.start - reach, span.end + reach)


def _without_spaces(text: str, span: Span) -> Span:
    words = text[span.start : span.end]
    return Span(span.end - len(words.lstrip()), span.start + len(words.rstrip()))
