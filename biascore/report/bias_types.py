"""The bias types. Each names the group that a sentence is about, not a technique."""

MEANINGS = {
    "racial": "About people of a race or ethnic group.",
    "religious": "About a faith, its followers, or people without one.",
    "gender": "About women, men, or people's gender identity.",
    "age": "About people for being young, old, or of a generation.",
    "nationality": "About a country's people, immigrants or foreigners.",
    "sexuality": "About people's sexual orientation.",
    "socioeconomic": "About people's class, income or kind of work.",
    "educational": "About people's schooling, or lack of it.",
    "disability": "About people with a disability or a mental illness.",
    "political": "About a party, a political movement or its supporters.",
    "physical": "About people's looks, weight or height.",
}
NO_GROUP = "none"
TYPE_LABELS = (*MEANINGS, NO_GROUP)
NO_CLEAR_TYPE = "loaded wording, no clear type"


def meaning(name: str) -> str:
    return MEANINGS.get(name.casefold(), "A type that the chosen model defines.")
