"""A Rich Text file to text, as it reads with its tracked changes accepted.

striprtf turns the markup into characters. It would print hidden and deleted text and the addresses
of links, and leave out notes and text boxes, so the file is rearranged for it first.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from striprtf.striprtf import rtf_to_text

from biascore.errors import InputError
from biascore.text.decoding import decode
from biascore.text.formats.limits import MAX_CHARACTERS, check_length, unpacking
from biascore.text.formats.looks import Look, as_text, raised

MAX_MARKUP = 1_000_000  # Control words, braces and stretches of text, for each MAX_CHARACTERS.

_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d{1,10})? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_STYLE = re.compile(r"\{\\s(\d+)\b[^{};]*?(?:\{[^{}]*\}[^{};]*?)??([A-Z][A-Za-z ]*);\}")
_ENDS_PARAGRAPH = ("par", "cell", "nestcell", "sect", "page")
_SET_APART = ("footnote", "shptxt")
_LEFT_OUT = re.compile(r"pict|fldinst|objdata|themedata|datastore|listtext|(?:head|foot)er[flr]?")
# Noncharacters carry a paragraph's style and indent, and a superscript, through the library.
_END, _UP, _DOWN = "\ufdd0", "\ufdd1", "\ufdd2"
_OUR_MARK = re.compile(r"\\u(?:-560|-55[89]|6497[678])\b|\xef\xb7[\x90-\x92]")
_OF_LETTERS = ("v", "deleted", "super")
_OF_PARAGRAPHS = ("s", "li", "fi", "ls", "intbl", "dropcapli")
_RESETS = {"plain": _OF_LETTERS, "pard": _OF_PARAGRAPHS, "nosupersub": ["super"], "sub": ["super"]}
_CODE_PAGES = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}


@dataclass
class _Group:
    """What a pair of braces inherits from those round it."""

    story: list[str] | None  # Where its markup goes, if anywhere.
    values: dict[str, int]  # Of the control words in force.
    begun: list[str] | None = None  # The note or box that these braces hold.
    around_pair: list[str] | None = None  # The story that holds a pair made with `upr`.

    @property
    def is_shown(self) -> bool:
        return self.story is not None and not (self.values.get("v") or self.values.get("deleted"))


def read_rtf(data: bytes, name: str, limit: int) -> str:
    damaged = f"{name} is damaged or is not a Rich Text file. Save it again, or paste its text."
    source = data.decode("latin-1").lstrip("ï»¿ \t\r\n")
    if not (head := re.match(r"\{\\rtf\d*\s*(?:\\([a-z]+))?", source)):
        raise InputError(damaged)
    with unpacking(name, damaged):
        markup = _rearranged(_tokens(source, name, limit)).encode("latin-1")
        # The format is ASCII, but some programs write other characters without escaping them.
        page = _CODE_PAGES.get("mac" if "\\ansicpg10000" in source[:99] else head[1])
        text = rtf_to_text(markup.decode(page) if page else decode(markup, name), page or "cp1252")
        # Characters beyond U+FFFF are stored in two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = re.sub(f"{_UP}([^{_UP}]*?){_DOWN}|\u00ad", lambda found: raised(found[1] or ""), text)
    names, parts = dict(_STYLE.findall(source)), text.split(_END)
    return as_text(
        [
            Look(words.strip(), [names.get(style, "")], int(indent) / 20 if indent else None)
            for words, style, indent in zip(parts[::3], parts[1::3], parts[2::3], strict=False)
            if words.strip()
        ]
    )


def _rearranged(tokens: Iterator[tuple[str, str, str]]) -> str:
    """The markup of what is shown, with notes and text boxes after the body."""
    body: list[str] = []
    stories, groups = [body], [_Group(body, {})]
    for token, word, number in tokens:
        group = groups[-1]
        if token == "{":
            groups.append(replace(group, values=dict(group.values), begun=None))
        elif token == "}":
            groups.pop()
            if len(groups) == 1:
                parts = (f"{{{''.join(story)}}}" for story in stories[1:])
                return f"{''.join(body)}{_paragraph_end(group)}{''.join(parts)}}}"
            if group.story is not None and group.story is group.begun:
                group.story.append(_paragraph_end(group))
            group = groups[-1]
        elif word in _SET_APART and group.story is not None:
            stories.append([])
            group.story = group.begun = stories[-1] if group.is_shown else None
            continue
        elif word == "upr":  # The same words twice, of which those after `ud` are in Unicode.
            group.around_pair, group.story = group.story, None
        elif word == "ud":
            group.story = group.around_pair
            continue
        elif _LEFT_OUT.fullmatch(word):
            group.story = None
        elif word in _ENDS_PARAGRAPH or token in ("\\\n", "\\\r"):
            token = "" if group.values.get("dropcapli") else _paragraph_end(group)
        elif word in _OF_LETTERS or word in _OF_PARAGRAPHS:
            group.values[word] = int(number or 1)
        elif word in _RESETS:
            group.values = {k: v for k, v in group.values.items() if k not in _RESETS[word]}
        elif group.values.get("super") and token[0] != "\\":
            token = re.sub(r"\d+", lambda found: _mark(_UP) + found[0] + _mark(_DOWN), token)
        if group.story is not None and (token in "{}" or group.is_shown):
            group.story.append(token)
    raise ValueError("The file ends before its last brace.")


def _tokens(source: str, name: str, limit: int) -> Iterator[tuple[str, str, str]]:
    position = count = letters = 0
    while found := _TOKEN.match(source, position):
        token, word, number = found[0], found[1] or "", found[2] or ""
        position, count = found.end(), count + 1
        if count > MAX_MARKUP * limit / MAX_CHARACTERS:
            raise InputError(f"{name} has too much formatting. Save it as .docx or as plain text.")
        if _OUR_MARK.search(token):
            raise ValueError("No text has a noncharacter.")
        if word == "bin":
            position += max(0, int(number or 0))
            continue
        if token[0] not in "\\{}" and " " in token:  # Pictures are long too, but have no spaces.
            letters += len(token)
            check_length(letters // 2, name, limit)  # Some of them are not shown.
        if (word, number) == ("ansicpg", "10000"):  # Mac Roman, which striprtf takes for UTF-8.
            continue
        yield f"\\{word}{number} " if word else token, word, number


def _paragraph_end(group: _Group) -> str:
    value = group.values.get
    is_apart = value("ls") or value("intbl")
    indent = "" if is_apart else value("li", 0) + min(0, value("fi", 0))
    return _mark(_END).join(["", str(value("s", 0)), str(indent), ""])


def _mark(noncharacter: str) -> str:
    return f"{{\\uc0\\u{ord(noncharacter)} }}"
