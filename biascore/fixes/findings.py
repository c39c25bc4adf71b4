"""From a phrase that the model marks to a finding, with its fixes."""

from biascore.fixes.fixes import fixes_for
from biascore.models.reading import Phrase
from biascore.report import Finding
from biascore.text.doc import Doc
from biascore.text.spans import Span, index_at

SCARE_QUOTES = (
    "Quotation marks round so few words can read as a sneer. "
    "Say who used the words, or drop the marks."
)


def finding_of(doc: Doc, sentence: Span, phrase: Phrase) -> Finding:
    """The phrase's offsets count from the start of its sentence."""
    text, quotations, span = doc.text, doc.quotations, phrase.span.shifted(sentence.start)
    index = index_at(quotations, span)
    fixes, quoted = fixes_for(doc, sentence, span, phrase.swaps), index is not None
    message = ""
    if index is not None and phrase.reason == "insinuation":
        marks = quotations[index]
        inside = sentence.start <= marks.start and marks.end <= sentence.end
        bare = text[marks.start + 1 : marks.end - 1].strip(",.")
        if inside and (span == marks or text[span.start : span.end] == bare):
            # The marks are the writer's. They get no fix, since they may be a real quotation.
            span, quoted, message = marks, False, SCARE_QUOTES
    words, score = text[span.start : span.end], round(phrase.score, 4)
    return Finding(words, *span, phrase.reason, score, quoted, message, None, fixes, phrase.clear)
