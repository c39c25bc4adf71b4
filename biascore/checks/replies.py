"""Whether those whom a story accuses at its top were heard, or asked."""

from collections.abc import Iterator, Sequence

from biascore.checks.charges import LEAD, WORDS, Charges, phrases_in
from biascore.report.sources import Place, Question, Source
from biascore.sources.speakers import Speaker
from biascore.text.tokens import tokenize


def ask_for_replies(charges: Charges, sources: Sequence[Source]) -> Iterator[Question]:
    """Doubt counts as an answer, since a wrong question costs trust."""
    for suspect in charges.suspects:
        # One who is only guessed to be the accused may be the victim.
        if not (who := suspect.who) or suspect.is_a_guess or not charges.is_untried(suspect):
            continue
        # One accusation against a government or a party is the daily business of politics.
        is_weighty = len(suspect.evidence) > 1 or (who.is_human and suspect.first < LEAD - 1)
        is_central = suspect.first < LEAD or {"charged", "awaiting"} <= suspect.stages
        if is_weighty and is_central and not _speaks(who, sources) and not _answers(who, charges):
            message = f"{who.name} is accused, and no answer or request for comment was found. "
            # The surname is the part of a name that an edit is least likely to change.
            key, evidence = _words(who.name)[-1], tuple(Place(*s) for s in suspect.evidence)
            yield Question(f"no-reply:{key}", "no-reply", message + "Were they asked?", evidence)
            return  # One is enough, and a long list of names would be slow.


def _speaks(who: Speaker, sources: Sequence[Source]) -> bool:
    """Words are compared by their start, so that "Chinese officials" answer for China."""
    own = _words(who.name)
    wanted = {word[:4] for word in ([own[-1], *who.nouns] if who.is_human else own)}
    for source in sources:
        words = _words(f"{source.name} {source.description}")
        is_agent = not WORDS["agents"].isdisjoint(words) and "former" not in words
        spoken_for = words if is_agent else _words(source.name.partition(" to ")[0])
        if wanted.intersection(word[:4] for word in spoken_for):
            return True
    return False


def _answers(who: Speaker, charges: Charges) -> bool:
    """Another's "no comment", and an accuser's quoted "he never answered", are no answer."""
    own = _words(who.name)
    for passage, names, subject in charges.passages:
        is_named = any(name.head in own for name in names.values())
        for part, phrase in phrases_in(passage, WORDS["answers"]):
            is_theirs = is_named or phrase.startswith(("his_", "her_", "their_"))
            is_another = subject and (subject.form == "name" or subject.head in WORDS["officials"])
            if (is_theirs or not is_another) and not passage.is_quoted[part.start]:
                return True
    return False


def _words(name: str) -> list[str]:
    return [token.norm for token in tokenize(name) if token.is_word]
