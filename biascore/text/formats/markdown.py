"""Markdown to text without markup, each block on the line where it starts in the source."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from biascore.errors import InputError
from biascore.text.formats.limits import check_length
from biascore.text.formats.looks import raised
from biascore.text.lines import find_blocks, reads_as_prose
from biascore.text.quotations import as_block_quotation
from biascore.text.sentences import split_sentences
from biascore.text.spans import Span
from biascore.text.word_lists import word_lists

# A list counts twice, for itself and for its item. The parser drops whatever lies deeper.
MAX_NESTING = 100

_EMBEDDED = re.compile(r"(?<=[(<\"' ])data:[\w.+-]+/[\w.+-]+;base64,[\w+/=%-]+")
# YAML, TOML or JSON.
_FRONT_MATTER = re.compile(
    r"""\A\s*(?:---[ \t]*\n(?P<yaml>(?s:.*?))^(?:---|\.\.\.)
        |\+\+\+[ \t]*\n(?s:.*?)^\+\+\+
        |\{[ \t]*\n\s*"(?s:.*?)^\})[ \t]*$""",
    re.MULTILINE | re.VERBOSE,
)
_YAML_LINE = re.compile(
    r"""["']?([\w.:-]+(?: [\w-]+){0,2})["']? ?:(?:\s.*)?|[\s#\]}].*|-(?: .*)?|"""
)
_TITLE = re.compile(
    r"""^(?:title|\s*?"title")[ \t]*[:=][ \t]*(?:[>|][+-]?)?
        (?P<value>.*(?:\n[ \t]+(?![\s"]|[\w-]+[ ]?[:=]).*)*)""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_QUOTED_STRING = re.compile(r"""(["'])(.*)\1,?(?:\s+#.*)?""")
_MARKER_AND_NO_BREAK_SPACE = re.compile(r"^( *(?:#{1,6}|[-*+>]|\d+[.)]))\u00a0", re.M)
# Footnote marks, task boxes, alerts, heading attributes, and the template tags of Hugo and Jekyll.
_EXTENSIONS = re.compile(
    r"\[\^[^\[\]\s]+\]|\A\[(?:[ xX]|![A-Z]+)\](?=\s|\Z)|\{(?:[#:]|\{[<%]|%)[^{}\n]*\}\}?"
)
# Ends a block without taking up a line.
_PARAGRAPH_SEPARATOR = "\u2029"


def read_markdown(source: str, name: str, limit: int) -> str:
    source = _EMBEDDED.sub("embedded", source)
    # Markup and link addresses do not count, but a source far past the limit is not worth parsing.
    check_length(len(source) // 2, name, limit)
    source = re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))
    # Word processors and some keyboards put a no-break space after "#" or "-".
    source = _MARKER_AND_NO_BREAK_SPACE.sub(r"\1 ", source)
    source = _FRONT_MATTER.sub(_title_alone, source)
    lines: list[list[str]] = [[] for _ in range(source.count("\n") + 1)]
    for number, block in _blocks(_parse(source, name)):
        lines[min(number, len(lines) - 1)].append(block)
    return _keep_apart([_PARAGRAPH_SEPARATOR.join(blocks) for blocks in lines])


def _title_alone(front_matter: re.Match[str]) -> str:
    """The title is the headline, so it stays on its line. The other lines are left empty."""
    whole = front_matter.group()
    if front_matter["yaml"] is not None and not _is_yaml(front_matter["yaml"]):
        return whole
    lines = [""] * (whole.count("\n") + 1)
    if title := _TITLE.search(whole):
        words = " ".join(title["value"].split())
        if string := _QUOTED_STRING.fullmatch(words):
            words = string[2].replace("''", "'") if string[1] == "'" else string[2]
        lines[whole.count("\n", 0, title.start("value"))] = f"# {words}"
    return "\n".join(lines)


def _is_yaml(text: str) -> bool:
    """Prose may stand between two rules too, and may open with "Update:"."""
    lines = [_YAML_LINE.fullmatch(line) for line in text.split("\n")]
    keys = [line[1] for line in lines if line and line[1]]
    usual = word_lists("text/files")["front_matter_keys"]
    return all(lines) and any(key[0].islower() or key.lower() in usual for key in keys)


def _parse(source: str, name: str) -> list[Token]:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING})
    # In an article, an indented paragraph is prose and not code.
    parser.enable(["table", "strikethrough"]).disable("code")
    # The plugin's search for footnote marks takes quadratic time, so it reads only the notes.
    parser.use(footnote_plugin, inline=False, move_to_end=False).disable("footnote_ref")
    tokens = parser.parse(source)
    if deep := next((t for t in tokens if t.level + t.nesting >= MAX_NESTING), None):
        raise InputError(
            f"{name} nests lists or quotations too deeply near line {(deep.map or [0])[0] + 1}: "
            f"the limit is {MAX_NESTING // 2 - 1} lists. Indent them less."
        )
    return tokens


def _blocks(tokens: list[Token]) -> Iterator[tuple[int, str]]:
    """Each with the number of its line."""
    markup, depth = _Html(), 0
    for token in tokens:
        if token.tag == "blockquote":
            depth += token.nesting
        if token.map is None or token.type not in ("inline", "html_block", "fence"):
            continue
        number = token.map[0]
        for text, is_quoted in markup.passages(token):
            counted = 0
            for start, end in _unwrapped(text):
                number += text.count("\n", counted, start)
                counted = start
                block = re.sub(r"[ \t\n]+", " ", text[start:end])
                yield number, as_block_quotation(block) if depth or is_quoted else block
            number += text.count("\n", counted)


def _unwrapped(text: str) -> list[Span]:
    """Markdown prose may wrap at any width, yet a headline and byline may share a paragraph."""
    blocks: list[Span] = []
    runs_on = False
    for start, end in find_blocks(text):
        continues = runs_on and text[blocks[-1].end : start] == "\n"
        blocks.append(Span(blocks.pop().start if continues else start, end))
        runs_on = text[end - 1].isalnum() and (continues or reads_as_prose(text[start:end]))
    return blocks


class _Html(HTMLParser):
    """Follows the file's HTML from token to token, since a quotation may span several."""

    def __init__(self) -> None:
        super().__init__()
        self._passages: list[tuple[list[str], bool]] = []
        self._quotations = 0
        self._is_code = self._is_raised = False

    def passages(self, token: Token) -> list[tuple[str, bool]]:
        """The token's visible text in stretches, each with whether it is in a quotation."""
        self._passages = [([], self._quotations > 0)]
        self._is_code = self._is_raised = False
        for part in token.children or [token]:
            if part.type in ("html_block", "html_inline"):
                # The parser fails on a marked section that it does not know. Browsers skip one.
                self.feed(re.sub(r"<!\[(?!CDATA\[)", "<! ", part.content))
                self.close()
                self.reset()
            elif part.type in ("softbreak", "hardbreak", "fence"):
                self.handle_data("\n" + part.content)
            elif part.type == "code_inline":
                self.handle_data(part.content)
            elif part.type == "text":
                # A note that is written in place, as ^[this], stays there in its brackets.
                self.handle_data(_EXTENSIONS.sub("", part.content).replace("^[", " ["))
        return [("".join(parts), is_quoted) for parts, is_quoted in self._passages]

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._is_code = tag in ("script", "style")
        self._edge(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._is_code = False
        self._edge(tag, -1)

    def handle_data(self, data: str) -> None:
        if not self._is_code:
            self._passages[-1][0].append(raised(data) if self._is_raised else data)

    def _edge(self, tag: str, step: int) -> None:
        if tag == "sup":
            self._is_raised = step > 0
        if tag == "blockquote":
            self._quotations = max(0, self._quotations + step)
        if re.fullmatch(r"blockquote|br|p|div|li|t[dh]|h\d", tag):
            self._passages.append(([], self._quotations > 0))


def _keep_apart(lines: list[str]) -> str:
    """Join the lines, marking the end of any block that would be taken for a wrapped line."""
    sentence_ends = {sentence.end for sentence in split_sentences("\n".join(lines))}
    marked, end = [], -1
    for line in lines:
        end += len(line) + 1
        marked.append(line + _PARAGRAPH_SEPARATOR if line and end not in sentence_ends else line)
    return "\n".join(marked).rstrip("\n")
