"""The lists in `assets/sources/words.toml`, and the classes that they make together."""

from biascore.text.word_lists import word_lists

WORDS = word_lists("sources/words")

SPEECH = WORDS["saying"] | WORDS["reporting"]
VERBS = SPEECH | WORDS["quoting"]
HONORIFICS = {title: who for who in ("he", "she") for title in WORDS[f"{who}_titles"]}
FIRST_NAMES = {name: who for who in ("he", "she") for name in WORDS[f"{who}_names"]}
SAME_TITLES = dict(pair.split() for pair in WORDS["same_titles"])
PEOPLE = frozenset(HONORIFICS | SAME_TITLES).union(
    *(WORDS[name] for name in ("people", "offices", "spokespeople", "anonymous", "groups"))
)
DOCUMENTS = WORDS["documents"] | WORDS["messages"]
NOUNS = PEOPLE | WORDS["bodies"] | DOCUMENTS
IN_BODY_NAMES = WORDS["bodies"] | WORDS["in_body_names"]
LINKS = WORDS["prepositions"] | WORDS["joiners"]
SMALL_WORDS = LINKS.union(
    *(WORDS[name] for name in ("determiners", "auxiliaries", "times", "small_words"))
)
SAID = frozenset({"said", "says", "say", "told"})
PRONOUNS = frozenset({"he", "she", "they", "it", "i", "we", "you"})
DASHES = frozenset({"—", "–", "-", "--", "―"})
