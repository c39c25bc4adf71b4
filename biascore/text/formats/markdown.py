"""Markdown to text without markup, each block on the line where it starts in the source."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from markdown_it.token import Token

from biascore.text.formats.limits import MAX_CHARACTERS, check_length
from biascore.text.lines import find_blocks, reads_as_prose
from biascore.text.sentences import split_sentences
from biascore.text.spans import Span

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:).*?\n(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_MARKER_AND_NO_BREAK_SPACE = re.compile(r"^( *(?:#{1,6}|[-*+>]|\d+[.)]))\u00a0", re.M)
_TITLE = re.compile(r"title:[ \t]*([\"']?)(.+)\1")
# Ends a block without taking up a line.
_PARAGRAPH_SEPARATOR = "\u2029"


def read_markdown(source: str, name: str) -> str:
    # Markup and link addresses do not count, but a source far past the limit is not worth parsing.
    check_length(len(source), name, limit=2 * MAX_CHARACTERS)
    source = re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))
    # Word processors and some keyboards put a no-break space after "#" or "-".
    source = _MARKER_AND_NO_BREAK_SPACE.sub(r"\1 ", source)
    source = _FRONT_MATTER.sub(_title_alone, source)
    lines = [""] * (source.count("\n") + 1)
    for number, block in _blocks(source):
        number = min(number, len(lines) - 1)
        lines[number] += _PARAGRAPH_SEPARATOR + block if lines[number] else block
    return _keep_apart(lines)


def _title_alone(front_matter: re.Match[str]) -> str:
    titles = (_TITLE.fullmatch(line.rstrip()) for line in front_matter.group().split("\n"))
    return "\n".join(f"# {title[2]}" if title else "" for title in titles)


def _blocks(source: str) -> Iterator[tuple[int, str]]:
    # In an article, an indented paragraph is prose and not code.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
    for token in parser.parse(source):
        if token.map is None:
            continue
        number = token.map[0]
        if token.type == "inline":
            text = "".join(map(_inline_text, token.children or []))
        elif token.type == "html_block":
            text = _without_tags(token.content)
        elif token.type == "fence":
            text = "\n" + token.content
        else:
            continue
        counted = 0
        for start, end in _unwrapped(text):
            number += text.count("\n", counted, start)
            counted = start
            yield number, re.sub(r"[ \t\n]+", " ", text[start:end])


def _unwrapped(text: str) -> list[Span]:
    """Markdown prose may wrap at any width, yet a headline and byline may share a paragraph."""
    blocks: list[Span] = []
    runs_on = False
    for block in find_blocks(text):
        if runs_on and text[blocks[-1].end : block.start] == "\n":
            blocks[-1] = Span(blocks[-1].start, block.end)
            runs_on = text[block.end - 1].isalnum()
        else:
            blocks.append(block)
            runs_on = text[block.end - 1].isalnum() and reads_as_prose(
                text[block.start : block.end]
            )
    return blocks


def _inline_text(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type == "html_inline":
        return _without_tags(token.content)
    return token.content if token.type in ("text", "code_inline") else ""


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._is_code = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._is_code = tag in ("script", "style")
        if re.fullmatch(r"br|p|div|li|t[dh]|h\d", tag):
            self.parts.append(_PARAGRAPH_SEPARATOR)

    def handle_endtag(self, tag: str) -> None:
        self._is_code = False

    def handle_data(self, data: str) -> None:
        if not self._is_code:
            self.parts.append(data)


def _without_tags(markup: str) -> str:
    parser = _VisibleText()
    parser.feed(markup)
    parser.close()
    return "".join(parser.parts)


def _keep_apart(lines: list[str]) -> str:
    """Join the lines, marking the end of any block that would be taken for a wrapped line."""
    sentence_ends = {sentence.end for sentence in split_sentences("\n".join(lines))}
    marked, end = [], -1
    for line in lines:
        end += len(line) + 1
        marked.append(line + _PARAGRAPH_SEPARATOR if line and end not in sentence_ends else line)
    return "\n".join(marked).rstrip("\n")
