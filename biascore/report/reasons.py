"""Why a phrase is a finding, and what to tell the reporter about it."""

from dataclasses import dataclass

LOADED_WORD = "wording"  # stands for a reason, where a model gives none
NO_REASON = "The model marks this word as loaded, and gives no reason."


@dataclass(frozen=True)
class Reason:
    title: str
    why: str  # follows the quoted words, where no line of their own is known
    with_fix: str
    without_fix: str


# A findings model learns one output for each of these, under the same name.
REASONS = {
    "attribution": Reason(
        "Loaded verb",
        "colours the speaker, or casts doubt on them",
        "Use a plain verb, unless you can show why.",
        "Recast it with a plain verb, such as “said”.",
    ),
    "judgement": Reason(
        "Opinion as fact",
        "states praise, blame or a motive as if it were a fact",
        "Use plain wording, or say whose view it is.",
        "Attribute it to whoever holds the view, or give the facts behind it.",
    ),
    "label": Reason(
        "Slanted label",
        "takes a side on the person or thing that it describes",
        "Use a name that both sides would accept.",
        "Describe it in terms that both sides would accept, or attribute the name.",
    ),
    "drama": Reason(
        "Overstatement",
        "is a heated or exaggerated way to say a plain thing",
        "Say it plainly.",
        "Recast it to say what happened, with figures if you have them.",
    ),
    "insinuation": Reason(
        "Insinuation",
        "hints at something that the sentence does not state",
        "Leave out the hint, or state the point and source it.",
        "State the point and name its source, or recast without the hint.",
    ),
    "sourcing": Reason(
        "Vague source",
        "credits a contested view to nobody in particular",
        "Name the source if you can.",
        "Name the source, or say how many people hold the view and how you know.",
    ),
    "stereotype": Reason(
        "Stereotype",
        "generalises about a group, demeans it, or brings in identity or looks needlessly",
        "Use a neutral term, or leave it out.",
        "Recast it to say who did what, and leave out what does not bear on the story.",
    ),
}
