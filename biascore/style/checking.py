"""Putting a style's findings into a report. No model runs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from biascore.fixes.grammar import edit_for
from biascore.fixes.guards import allows
from biascore.report import Finding, Fix, Report, Sentence
from biascore.report.levels import HOUSE
from biascore.style.packs import PACKS, Story, rule_id
from biascore.style.rules import Rule
from biascore.style.style import Style
from biascore.style.wording import Wording
from biascore.text.spans import Span

HOUSE_REASON = "style"
_WITHOUT_A_NOTE = {
    "avoid": "Your house style avoids this term.",
    "ban": "Your house style bans this term.",
}


def apply_style(report: Report, style: Style) -> Report:
    """The report with this style's findings in place of any other style's."""
    if report.style == style:
        return report
    wordings = [Wording(report.doc, sentence.span) for sentence in report.sentences]
    story = Story(wordings, PACKS.keys() - set(style.packs_off))
    sentences = tuple(
        sentence.with_rule_findings(_findings(sentence, wording, style, story))
        for sentence, wording in zip(report.sentences, wordings, strict=True)
    )
    report = replace(report, sentences=sentences, style=style)
    return report.with_profile(report.profile).at_threshold(report.threshold)


def allowed_spans(report: Report, style: Style) -> dict[Span, list[Span]]:
    """For each sentence, where the style silences the model.

    A pack that is off takes with it the model's findings on its terms, which it would have hidden.
    """
    if not style.packs_off and all(rule.status != "allow" for rule in style.rules):
        return {}
    wordings = [Wording(report.doc, sentence.span) for sentence in report.sentences]
    story, allowed = Story(wordings, style.packs_off), {}
    for sentence, wording in zip(report.sentences, wordings, strict=True):
        if models := [finding.span for finding in sentence.possible_findings]:
            own = [m.span for m in style.terms.find(wording) if m.rule.status == "allow"]
            off = [m.span for m in story.find(wording)]
            own += [f.span for f in sentence.possible_findings if f.reason in style.reasons_off]
            allowed[sentence.span] = own + [s for s in models if any(map(s.overlaps, off))]
    return allowed


def _findings(
    sentence: Sentence, wording: Wording, style: Style, story: Story
) -> Iterator[Finding]:
    """A desk's rule comes before a pack's, and a longer match before a shorter one."""
    doc, taken = wording.doc, set[int]()
    allowed_to: dict[int, int] = {}  # From each character of an allowed term, how far it runs

    def take(span: Span) -> bool:
        if allowed_to.get(span.start, 0) >= span.end or not taken.isdisjoint(range(*span)):
            return False
        taken.update(range(*span))
        return True

    def fixes(span: Span, replacements: Sequence[str], sure: bool) -> tuple[Fix, ...]:
        edits = (edit_for(doc, sentence.span, span, new) for new in replacements)
        return tuple(replace(fix, sure=sure and len(replacements) == 1) for fix in edits if fix)

    def finding(span: Span, source: str, rule: Rule, reason: str, made: tuple[Fix, ...]) -> Finding:
        message, name = rule.note or _WITHOUT_A_NOTE[rule.status], rule_id(source, rule)
        quoted, clear = doc.is_quoted(span), rule.status == "ban"
        return Finding(doc[span], *span, reason, 1.0, quoted, message, name, made, clear)

    models = {found.span: found.fixes for found in sentence.possible_findings}
    own = sorted(style.terms.find(wording), key=lambda m: (m.span.start - m.span.end, -m.order))
    for match in own:
        span, rule = match.span, match.rule
        if rule.status == "allow" or match.is_already_right:
            allowed_to |= {at: max(allowed_to.get(at, 0), span.end) for at in range(*span)}
        elif take(span):
            made = fixes(span, match.replacements, sure=len(rule.replacements) == 1)
            made = made if rule.replacements else models.get(span, ())
            yield finding(span, HOUSE, rule, HOUSE_REASON, made)
    bundled = sorted(story.find(wording), key=lambda m: (m.span.start - m.span.end, not m.offers))
    for span, pack, packed, offers, sure in bundled:
        # A source's words cannot be changed, so only the worst of them are worth a note.
        if (packed.status == "ban" or not doc.is_quoted(span)) and take(span):
            safe = [new for new in offers if allows(doc, sentence.span, span, new)]
            reason = packed.reason or pack.reason
            yield finding(span, pack.id, packed, reason, fixes(span, safe, sure))
