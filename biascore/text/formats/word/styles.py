"""What a Word file's styles say about its text: whether it is hidden, and how it looks."""

from biascore.text.formats.looks import Look, points
from biascore.text.formats.word.markup import Element, attribute, find, is_on, tag_of

_APART = {"tc", "txbxContent", "footnote", "endnote"}


class Styles:
    def __init__(self, root: Element) -> None:
        styles = [] if root is None else [node for node in root if tag_of(node) == "style"]
        self._by_id = {attribute(style, "styleId"): style for style in styles}
        self._defaults = {
            attribute(style, "type"): attribute(style, "styleId")
            for style in styles
            if attribute(style, "default") in ("1", "true", "on")
        }
        self._for_all = find(root, "docDefaults/rPrDefault")
        self._all_hidden = is_on(find(self._for_all, "rPr/vanish"))
        self._lineages: dict[str | None, list[Element]] = {}
        self._by_paragraph: dict[Element, list[Element]] = {}

    def hides(self, run: Element, paragraph: Element) -> bool:
        if (direct := find(run, "rPr/vanish")) is not None:
            return is_on(direct)
        by_run, by_paragraph = (
            is_on(_nearest(styles, "rPr/vanish"))
            for styles in (self._of_run(run), self._of(paragraph))
        )
        # In a style this property toggles, so two styles that both hide show the text.
        return self._all_hidden or by_run != by_paragraph

    def raises(self, run: Element) -> bool:
        return attribute(_nearest([run, *self._of_run(run)], "rPr/vertAlign")) == "superscript"

    def look(self, text: str, paragraph: Element, usual_run: Element) -> Look:
        styles = self._of(paragraph)
        own = [paragraph, *styles]
        of_run = [usual_run, *self._of_run(usual_run), *styles, self._for_all]
        # Word translates a style's id with its interface, but stores the English name.
        names = [find(style, "name") for style in styles] + [find(paragraph, "pPr/pStyle")]
        around = set(map(tag_of, paragraph.iterancestors()))
        is_listed = attribute(_nearest(own, "pPr/numPr/numId")) not in (None, "0")
        has_frame = any(_nearest(own, f"pPr/{name}") is not None for name in ("framePr", "pBdr"))
        indent = _length(own, "pPr/ind", "left", "start") - _length(own, "pPr/ind", "hanging")
        return Look(
            text,
            [attribute(name) or "" for name in names],
            indent=None if is_listed or around & _APART else indent,
            size=points(attribute(_nearest(of_run, "rPr/sz")) or "20", bare=0.5),
            is_italic=is_on(_nearest(of_run, "rPr/i")),
            is_boxed=has_frame or "txbxContent" in around,
        )

    def is_drop_cap(self, paragraph: Element) -> bool:
        frame = _nearest([paragraph, *self._of(paragraph)], "pPr/framePr")
        return attribute(frame, "dropCap") in ("drop", "margin")

    def _of_run(self, run: Element) -> list[Element]:
        return self._lineage(attribute(find(run, "rPr/rStyle")))

    def _of(self, paragraph: Element) -> list[Element]:
        # The search passes every run, so it is made once a paragraph and not once a run.
        if paragraph not in self._by_paragraph:
            own = self._lineage(attribute(find(paragraph, "pPr/pStyle")))
            self._by_paragraph[paragraph] = own or self._lineage(self._defaults.get("paragraph"))
        return self._by_paragraph[paragraph]

    def _lineage(self, identifier: str | None) -> list[Element]:
        """The style, then those that it is based on."""
        if identifier not in self._lineages:
            lineage: dict[str, Element] = {}
            current = identifier
            while current and current in self._by_id and current not in lineage:
                lineage[current] = self._by_id[current]
                current = attribute(find(lineage[current], "basedOn"))
            self._lineages[identifier] = list(lineage.values())
        return self._lineages[identifier]


def _nearest(holders: list[Element], path: str) -> Element:
    return next((found for holder in holders if (found := find(holder, path)) is not None), None)


def _length(holders: list[Element], path: str, *names: str) -> float:
    """In points. Each attribute is inherited by itself."""
    values = (attribute(find(holder, path), name) for holder in holders for name in names)
    return points(next(filter(None, values), ""))
