"""Putting a style's findings into a report. No model runs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from biascore.fixes.grammar import edit_for
from biascore.report import Finding, Report, Sentence
from biascore.style.packs import HOUSE, Story, rule_id
from biascore.style.rules import Rule
from biascore.style.style import Style
from biascore.style.tokens import Tokens
from biascore.text.doc import Doc
from biascore.text.spans import Span, index_at

HOUSE_REASON = "style"
_WITHOUT_A_NOTE = {
    "avoid": "Your house style avoids this term.",
    "ban": "Your house style bans this term.",
}


def apply_style(report: Report, style: Style) -> Report:
    """The report with this style's findings in place of any other style's."""
    if report.style == style:
        return report
    tokens = [Tokens(sentence.text) for sentence in report.sentences]
    doc = report.doc
    story = Story(tokens, style.packs_off)
    sentences = tuple(
        sentence.with_rule_findings(_findings(doc, sentence, words, style, story))
        for sentence, words in zip(report.sentences, tokens, strict=True)
    )
    return replace(report, sentences=sentences, style=style).at_threshold(report.threshold)


def allowed_spans(sentence: Sentence, style: Style) -> list[Span]:
    """Where the style's allowed terms stand, counted from the start of the whole text."""
    matches = style.terms.find(Tokens(sentence.text))
    return [_placed(sentence, m.span) for m in matches if m.rule.status == "allow"]


def _findings(
    doc: Doc, sentence: Sentence, tokens: Tokens, style: Style, story: Story
) -> tuple[Finding, ...]:
    """A desk's rule comes before a pack's, and a longer match before a shorter one."""
    own = sorted(style.terms.find(tokens), key=lambda m: (m.span.start - m.span.end, -m.order))
    bundled = sorted(story.find(tokens), key=lambda m: m.span.start - m.span.end)
    if not own and not bundled:
        return ()
    # For each character, these say whether a finding has it, and how far an allowed term runs on.
    taken, allowed_to = bytearray(len(sentence.text)), [0] * len(sentence.text)

    def take(span: Span) -> bool:
        if allowed_to[span.start] >= span.end or any(taken[span.start : span.end]):
            return False
        taken[span.start : span.end] = b"\1" * (span.end - span.start)
        return True

    def from_desk() -> Iterator[Finding]:
        for match in own:
            if match.rule.status == "allow":
                for at in range(*match.span):
                    allowed_to[at] = max(allowed_to[at], match.span.end)
            elif take(match.span):
                found = (match.span, HOUSE, match.rule, HOUSE_REASON, match.replacements)
                yield _finding(doc, sentence, *found)

    def from_packs() -> Iterator[Finding]:
        for span, pack, rule, replacements in bundled:
            quoted = index_at(doc.quotations, _placed(sentence, span)) is not None
            # A source's words cannot be changed, so only the worst of them are worth a note.
            if (rule.status == "ban" or not quoted) and take(span):
                reason = rule.reason or pack.reason
                yield _finding(doc, sentence, span, pack.id, rule, reason, replacements)

    return tuple(sorted(chain(from_desk(), from_packs()), key=lambda finding: finding.start))


def _finding(
    doc: Doc,
    sentence: Sentence,
    within: Span,
    source: str,
    rule: Rule,
    reason: str,
    replacements: Sequence[str],
) -> Finding:
    text, quotations, span = doc.text, doc.quotations, _placed(sentence, within)
    edits = (edit_for(doc, sentence.span, span, new) for new in replacements)
    fixes = tuple(replace(fix, sure=source == HOUSE) for fix in edits if fix)
    if not fixes:
        # The model's fixes for the very same words serve where the rule has none.
        fixes = next((f.fixes for f in sentence.possible_findings if f.span == span), ())
    quoted = index_at(quotations, span) is not None
    return Finding(
        text[span.start : span.end],
        *span,
        reason,
        score=1.0,
        quoted=quoted,
        message=rule.note or _WITHOUT_A_NOTE[rule.status],
        rule=rule_id(source, rule),
        fixes=fixes if doc.is_writers(span) else (),
        clear=rule.status == "ban",
    )


def _placed(sentence: Sentence, within: Span) -> Span:
    return Span(sentence.start + within.start, sentence.start + within.end)
