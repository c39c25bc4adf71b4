"""Words for rival groups, for teaching a model to score all of them alike."""

from tokenizers import Regex, normalizers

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


def respellings() -> list[normalizers.Normalizer]:
    pairs = _RESPELLINGS.items()
    return [normalizers.Replace(Regex(rf"\b(?:{old})\b"), new) for new, old in pairs]
