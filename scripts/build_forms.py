"""Inflect the phrases in assets/checks/implications.tsv, so that analysis never has to."""

from biascore.checks.messages import FORMS, IMPLICATIONS, rows_of
from biascore.fixes.inflection import forms


def table() -> str:
    lines = ["# Made by `python -m scripts.build_forms`: a phrase, and then its other forms."]
    for phrase in dict.fromkeys(row[0] for row in rows_of(IMPLICATIONS)):
        found = forms(phrase)
        # "Stunning" says nothing about "stuns", so only a base form is inflected.
        if phrase not in (found.get("base"), found.get("singular")):
            continue
        kept = {
            form for name, form in found.items() if name == "plural" or phrase == found.get("base")
        }
        if others := sorted(kept - {phrase}):
            lines.append("\t".join([phrase, *others]))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    FORMS.write_text(table(), "utf-8")
