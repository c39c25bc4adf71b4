"""Notice text that the models, which read only English, cannot judge."""

import pycld2

# Below this share of its letters in the Latin alphabet, a text is not English.
_LATIN_SHARE = 0.5
_LAST_LATIN_LETTER = "\u024f"


def looks_english(text: str) -> bool:
    """False only on good evidence: a few words or a row of names get the benefit of the doubt."""
    letters = [character for character in text if character.isalpha()]
    if sum(letter <= _LAST_LATIN_LETTER for letter in letters) < _LATIN_SHARE * len(letters):
        return False
    # CLD2 refuses control characters and unassigned code points.
    printable = "".join(character if character.isprintable() else " " for character in text)
    is_reliable, _, languages = pycld2.detect(printable, isPlainText=True)
    return not is_reliable or languages[0][1] in ("en", "un")
