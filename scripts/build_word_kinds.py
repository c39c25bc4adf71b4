"""Write the table of what each common word can be: python -m scripts.build_word_kinds"""

import gzip

import lemminflect
from spellchecker import SpellChecker

from biascore.fixes import words

TAGS = {"NN": words.SINGULAR, "NNS": words.PLURAL, "RB": words.ADVERB, "VB": words.BASE}
TAGS |= {"VBZ": words.PRESENT, "VBD": words.PAST, "VBN": words.PARTICIPLE, "VBG": words.GERUND}
TAGS |= dict.fromkeys(("JJ", "JJR", "JJS"), words.ADJECTIVE)


def kind(word: str) -> str:
    letters = set()
    for part_of_speech, lemmas in lemminflect.getAllLemmas(word).items():
        for lemma in lemmas:
            forms = lemminflect.getAllInflections(lemma, part_of_speech)
            if "VBD" in forms:
                forms.setdefault("VBN", forms["VBD"])
            if word == lemma and forms.get("NNS", (word,))[0] != word:
                del forms["NNS"]  # The library lists a mass noun as a plural of itself.
            letters |= {TAGS[tag] for tag in forms.keys() & TAGS if word in forms[tag]}
    return "".join(sorted(letters))


if __name__ == "__main__":
    kinds = ((word, kind(word)) for word in SpellChecker() if word.isalpha())
    lines = sorted(f"{word}\t{letters}" for word, letters in kinds if letters)
    words.TABLE.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
