"""Word's XML by plain names, in either its usual or its Strict namespace."""

from typing import Any

from lxml import etree

Element = Any
TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
_COMPATIBILITY = "http://schemas.openxmlformats.org/markup-compatibility/2006"
_KNOWN = {"{" + namespace for namespace in (TRANSITIONAL, STRICT, _COMPATIBILITY)}


def tag_of(element: Element) -> str:
    """Empty for None, and for the elements of drawings, equations and the like."""
    if element is None or not isinstance(element.tag, str):
        return ""
    namespace, _, name = element.tag.partition("}")
    return name if namespace in _KNOWN else ""


def qualified(like: Element, name: str) -> str:
    return f"{like.tag.partition('}')[0]}}}{name}"


def find(element: Element, path: str) -> Element:
    """The first match of a path such as "pPr/rPr/del", or None."""
    for name in path.split("/"):
        if element is not None:
            element = next(element.iterchildren(qualified(element, name)), None)
    return element


def attribute(element: Element, name: str = "val") -> str | None:
    return None if element is None else element.get(qualified(element, name))


def is_on(element: Element) -> bool:
    return element is not None and attribute(element) not in ("0", "false", "off")


def create(like: Element, name: str, **attributes: str) -> Element:
    """A new element in the namespace of `like`."""
    values = {qualified(like, key): value for key, value in attributes.items()}
    return etree.Element(qualified(like, name), values, nsmap={"w": etree.QName(like).namespace})
