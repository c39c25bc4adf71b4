"""A report as a notebook shows it. Styles are inline and tints are faint, to suit any theme."""

from collections.abc import Iterable, Iterator
from html import escape

from biascore.report.findings import Finding, Sentence
from biascore.text.spans import Span

_TINTS = {"serious": "#dc404866", "query": "#e2761b55", "note": "#8a8f9844"}


def spliced(text: str, parts: Iterable[tuple[Span, str]]) -> Iterator[str]:
    """The text, escaped, with each span's HTML in its place."""
    start = 0
    for span, html in parts:
        yield escape(text[start : span.start]) + html
        start = span.end
    yield escape(text[start:])


def tinted(html: str, colour: str, hint: str) -> str:
    style = f"background: {colour}; padding: 0.2em 0.1em; border-radius: 0.25em"
    return f'<span style="{style}" title="{escape(hint)}">{html}</span>'


def cell(body: Iterable[str], notes: Iterable[str]) -> str:
    """The classes stop Jupyter from reading "$5 to $10" as mathematics."""
    under = "".join(f'<div style="font-size: 0.85em">{escape(note)}</div>' for note in notes)
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="max-width: 60em">'
        f'<div style="white-space: pre-wrap; line-height: 2.1">{"".join(body)}</div>{under}</div>'
    )


def marked(text: str, sentences: Iterable[Sentence]) -> Iterator[str]:
    def sentence(one: Sentence) -> str:
        findings = ((f.span.shifted(-one.start), _finding(f)) for f in one.findings)
        hint = f"Probability of bias {one.probability:.2f}"
        return tinted(
            "".join(spliced(one.text, findings)), "#8a8f9826" if one.biased else "none", hint
        )

    return spliced(text, ((one.span, sentence(one)) for one in sentences))


def _finding(finding: Finding) -> str:
    label = f"{finding.reason}, {finding.level}" + ", rule" * bool(finding.rule)
    tag = f'<b style="font-size: 0.7em; margin-left: 0.6em; user-select: none">{escape(label)}</b>'
    fixes = "".join(f"\nFix: {fix.replacement or 'delete it'}" for fix in finding.fixes)
    return tinted(escape(finding.text) + tag, _TINTS[finding.level], finding.message + fixes)
