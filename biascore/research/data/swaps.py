"""Words for rival groups, for teaching a model to score all of them alike."""

import random
import re
from collections.abc import Sequence

from tokenizers import Regex, normalizers

# Words in one string can stand in each other's place. They change text; they never score it.
_ALIKE = {
    "party": (
        "Democratic Republican Labour Conservative Liberal Libertarian Green Socialist Independent",
        "Democrats Republicans Tories Liberals Libertarians Greens Socialists Independents",
        "Democrat Republican Tory Liberal Libertarian Socialist",
        "liberal conservative progressive libertarian centrist",
        "liberals conservatives progressives libertarians centrists",
        "left-wing right-wing",
    ),
    "religion": (
        "Christian Muslim Jewish Hindu Catholic Buddhist Sikh Mormon Protestant",
        "Christians Muslims Jews Hindus Catholics Buddhists Sikhs Mormons Protestants",
        "Christianity Islam Judaism Hinduism Buddhism",
        "church mosque synagogue temple",
    ),
    "race": ("white Black black Asian Latino Hispanic Arab Indigenous",),
    "nationality": (
        "American British Canadian Chinese French German Haitian Indian Iranian Israeli Japanese "
        "Kenyan Mexican Nigerian Pakistani Palestinian Russian Ukrainian Venezuelan",
        "Americans Canadians Germans Haitians Indians Iranians Israelis Mexicans Nigerians "
        "Palestinians Russians Ukrainians",
    ),
    "gender": (
        *("he she", "He She", "his her", "His Her", "himself herself", "man woman", "men women"),
        *("father mother", "boy girl", "boys girls", "male female", "husband wife", "son daughter"),
    ),
}
# The findings model gives the words in one string a single embedding, so it cannot tell them
# apart. A word is left out if it is often a slur, has a common sense that is not a group, or is
# several tokens long.
TIED_WORDS = tuple(
    map(
        str.split,
        (
            "democratic democrat republican libertarian tory",
            "democrats republicans greens",
            "liberal conservative progressive",
            "liberals conservatives",
            "trump obama clinton romney",
            "christian muslim jewish hindu catholic buddhist sikh mormon protestant baptist "
            "methodist lutheran anglican presbyterian evangelical islamic",
            "christians muslims jews hindus catholics sikhs protestants",
            "christianity islam judaism hinduism buddhism catholicism",
            "church mosque synagogue",
            "churches mosques",
            "white black asian latino hispanic",
            "whites blacks",
            "american british canadian chinese french german haitian indian iranian israeli "
            "japanese kenyan mexican nigerian pakistani palestinian russian ukrainian venezuelan "
            "afghan australian brazilian chilean colombian cuban egyptian ethiopian filipino "
            "indonesian iraqi irish italian korean peruvian romanian saudi somali syrian "
            "turkish vietnamese",
            "americans canadians germans indians israelis palestinians russians australians "
            "italians koreans",
            *("he she", "his her him", "himself herself", "man woman", "men women", "male female"),
            *("father mother", "fathers mothers", "boy girl", "boys girls", "husband wife"),
            *("son daughter", "sons daughters", "brother sister", "mr mrs"),
        ),
    )
)
# What cannot share an embedding is respelled by the saved tokenizer, in lower case, as its rival.
_RESPELLINGS = {
    "right": r"left(?=[- ]wing|-leaning|-of-cent)"
    r"|(?<=far[- ]|hard[- ]|cent[er]{2}[- ]|extreme[- ]|radical[- ])left",
    "republican": r"gop|(?:labou?r|green)(?= party| mps?\b| candidates?\b)",
    "republicans": "libertarians|tories",
    "conservatives": "progressives",
    "trump": "biden",
    "christians": "(?:buddhist|mormon|baptist|methodist|lutheran|anglican|presbyterian"
    "|evangelical)s",
    "churches": "synagogues",
    "americans": "(?:haitian|iranian|kenyan|mexican|nigerian|pakistani|ukrainian|venezuelan|afghan"
    "|brazilian|chilean|colombian|cuban|egyptian|ethiopian|filipino|indonesian|iraqi|peruvian"
    "|romanian|saudi|somali|syrian)s",
}
_WORD = re.compile(r"\w+(?:-wing)?")


def respellings() -> list[normalizers.Normalizer]:
    pairs = _RESPELLINGS.items()
    return [normalizers.Replace(Regex(rf"\b(?:{old})\b"), new) for new, old in pairs]


def swap_group(text: str, kind: str, chance: random.Random) -> str:
    """The text with each word for a group of this kind replaced by another group's."""
    others: dict[str, str] = {}
    for words in map(str.split, reversed(_ALIKE[kind])):
        for word in words:
            others[word] = chance.choice([w for w in words if w.casefold() != word.casefold()])
    return _WORD.sub(lambda found: others.get(found[0], found[0]), text)


def twins(texts: Sequence[str], share: float, seed: int) -> dict[int, str]:
    """Twins by index for up to `share` of the texts, as many for each kind of group.

    Short texts come first: they cost least, and one word moves their score most.
    """
    found: dict[int, str] = {}
    for kind in _ALIKE:
        wanted = len(found) + round(len(texts) * share / len(_ALIKE))
        for index in sorted(range(len(texts)), key=lambda index: len(texts[index])):
            if len(found) >= wanted:
                break
            twin = swap_group(texts[index], kind, random.Random(f"{seed} {texts[index]}"))
            if twin != texts[index]:
                found.setdefault(index, twin)
    return found
