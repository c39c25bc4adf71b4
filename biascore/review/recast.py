"""A sentence recast by the desk's own language model, and checked before anyone sees it."""

import os
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from biascore.analyzer import Analyzer
from biascore.errors import BiascoreError, InputError
from biascore.fixes.guards import figures, negates
from biascore.fixes.words import is_common
from biascore.report import Finding, Report
from biascore.review import Review
from biascore.text.changes import Change, apply_changes
from biascore.text.doc import Doc
from biascore.text.spans import Span
from biascore.text.tokens import Token
from biascore.text.word_lists import word_lists
from biascore.text.words import begins_sentences

URL_SETTING, MODEL_SETTING = "BIASCORE_RECAST_URL", "BIASCORE_RECAST_MODEL"
KEY_SETTING = "BIASCORE_RECAST_KEY"
LONGEST_PARAGRAPH = 3_000
_TIMEOUT_SECONDS, _MOST_TOKENS = 60, 400
_MOST_ADDED = 8  # tokens
_BRIEF = (
    "You are a news copy editor. Rewrite the given sentence so that it is neutral, without the "
    "given words. Change as little as you can. Keep every name, number, negation, hedge and "
    "quotation, and add no fact. Answer with the new sentence alone."
)


@dataclass(frozen=True)
class Recaster:
    url: str  # of an OpenAI-compatible server
    model: str
    key: str = field(default="", repr=False)

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    def recast(self, analyzer: Analyzer, report: Report, finding: Finding) -> Change:
        """Sends the finding's paragraph alone, and gives an edit of its sentence, unmade."""
        doc = report.doc
        if not doc.is_writers(finding.span):
            raise InputError("These may be a source's words, so they cannot be recast.")
        old = next(span for span in doc.sentences if span.overlaps(finding.span))
        start, end = block = doc.block_at(old).span
        if end - start > LONGEST_PARAGRAPH:
            raise InputError(f"The paragraph is past {LONGEST_PARAGRAPH:,} characters. Split it.")
        answer = self._ask(f"Paragraph: {doc[block]}\nSentence: {doc[old]}\nWords: {finding.text}")
        before, after = doc.text[start : old.start], doc.text[old.end : end]
        change = Change(*old, answer.removeprefix(before).removesuffix(after))
        if fault := _fault(analyzer, report, finding, change):
            raise BiascoreError(f"{self.model}'s recast is not shown: it {fault}. Edit by hand.")
        return change

    def _ask(self, question: str) -> str:
        try:
            import openai
        except ImportError as error:
            raise BiascoreError("Recasts need an extra: pip install 'biascore[recast]'.") from error
        # The text goes to this address alone: through no proxy, and after no redirect.
        http = openai.DefaultHttpx2Client(trust_env=False, follow_redirects=False)
        key = self.key or "none"  # With no key, the client would send the one meant for OpenAI.
        try:
            with openai.OpenAI(
                base_url=self.url, api_key=key, max_retries=0, http_client=http
            ) as client:
                choice = client.chat.completions.create(
                    model=self.model,
                    messages=[
                        {"role": "system", "content": _BRIEF},
                        {"role": "user", "content": question},
                    ],
                    max_tokens=_MOST_TOKENS,
                    temperature=0,
                    timeout=_TIMEOUT_SECONDS,
                ).choices[0]
            return (
                "" if choice.finish_reason == "length" else (choice.message.content or "").strip()
            )
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError) as error:
            # The client does not validate an answer, and its messages might quote the text.
            raise BiascoreError(
                f"{self.host} gave no usable answer ({type(error).__name__}). "
                f"Ask your host whether it is running {self.model}."
            ) from None


def configured() -> Recaster | None:
    """Only a host can name a server."""
    if not (url := os.environ.get(URL_SETTING)):
        return None
    if not url.startswith(("http://", "https://")) or not os.environ.get(MODEL_SETTING):
        raise InputError(
            f"Set {URL_SETTING} to an address such as http://localhost:11434/v1, "
            f"and {MODEL_SETTING} to a model's name."
        )
    return Recaster(url, os.environ[MODEL_SETTING], os.environ.get(KEY_SETTING, ""))


def _fault(analyzer: Analyzer, report: Report, finding: Finding, change: Change) -> str | None:
    doc = Doc(apply_changes(report.text, [change]))
    was, now = Span(change.start, change.end), Span(0, len(change.inserted)).shifted(change.start)
    old, new = report.doc.tokens_in(was), doc.tokens_in(now)
    rest = [token for token in old if not token.span.overlaps(finding.span)]
    kept, words = {token.norm for token in rest}, {token.norm for token in new}
    is_like = 2 * len(kept & words) > len(kept) and len(new) <= len(old) + _MOST_ADDED
    if not is_like or ":" in words - kept or doc.block_at(now).span.end < now.end:
        return "is not a rewording of the sentence"
    names = [token.norm for token in rest if _is_name(token)]
    added = [t for t in new if _is_name(t) and t.norm not in {token.norm for token in old}]
    # Where the finding opened the sentence, the word in its place has a capital too.
    opens_anew = finding.start == was.start and added == new[:1] and is_common(new[0].text)
    if names != [t.norm for t in new if t.norm in names and (_is_name(t) or t.norm == names[0])]:
        return "changes a name"
    if added and not opens_anew:
        return "adds a name"
    before, after = _facts(report.doc, was), _facts(doc, now)
    if changed := [name for name in before if before[name] != after[name]]:
        return f"changes {changed[0]}"
    checked = analyzer.analyze(doc.text, style=Review.of(report).style, previous=report)
    if _is_attributed(report, was) and not _is_attributed(checked, now):
        return "drops an attribution"
    left = _found(report, was) - Counter([finding.text.casefold()])
    if slanted := _found(checked.at_threshold(report.threshold), now) - left:
        return f"has a finding, “{next(iter(slanted))}”"
    return None


def _is_name(token: Token) -> bool:
    return token.text[0].isupper() and not begins_sentences(token.text)


def _facts(doc: Doc, span: Span) -> dict[str, object]:
    tokens = doc.tokens_in(span)
    words = [token.norm for token in tokens]
    return {
        "a number": figures(words),
        "a negation": sum(map(negates, words)),
        "a hedge": Counter(word for word in words if word in word_lists("fixes/guards")["hedges"]),
        "a quotation": [t.norm for t in tokens if t.is_word and doc.is_quoted(t.span)],
    }


def _found(report: Report, span: Span) -> Counter[str]:
    findings = Review.of(report).open_findings
    return Counter(finding.text.casefold() for finding in findings if finding.span.overlaps(span))


def _is_attributed(report: Report, span: Span) -> bool:
    return any(said.span.overlaps(span) for one in report.sources for said in one.statements)
