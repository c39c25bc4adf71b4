"""Articles from a folder of documents, an export of a news database, or a table."""

import hashlib
from collections import deque
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath

from biascore.errors import InputError
from biascore.research.collections.articles import Article, Source, legible
from biascore.research.collections.databases import is_export, split_export
from biascore.research.collections.from_tables import table_source
from biascore.tables import open_sheets
from biascore.text.decoding import decode
from biascore.text.documents import SUFFIXES, open_document
from biascore.text.formats.limits import MAX_FILE_BYTES

MAX_EXPORT_CHARACTERS = 10_000_000
_EXPORT_COLUMNS = ["outlet", "date", "headline"]
_NO_STORY = "The export has no whole story here. Download full articles as Word, RTF or HTML."


def open_source(path: Path, *, text_column: str | None = None, skip: Path | None = None) -> Source:
    """`skip` is the output folder, which may lie inside a folder of documents."""
    if not (path.is_dir() or (path.is_file() and is_document(path, path.name))):
        return table_source(open_sheets(path), text_column)
    if text_column:
        raise InputError(f"{path} is not a table, so it has no columns. Leave out --text-column.")
    if not path.is_dir():
        return documents_source(path.name, {path.name: path})
    if skip and skip.resolve() == path.resolve():
        raise InputError(f"--out is {path} itself. Name a folder of its own for the tables.")
    if not (files := {file.relative_to(path).as_posix(): file for file in _files(path, skip)}):
        raise InputError(f"{path} has no documents. Choose a folder of articles, or a table.")
    return documents_source(path.name, dict(sorted(files.items())))


def is_document(content: Path | bytes, name: str) -> bool:
    """A .txt file is an export if it has a database's marks, and otherwise a table."""
    if (suffix := PurePath(name).suffix.lower()) != ".txt":
        return suffix in SUFFIXES
    start = _bytes(content)[:1_000_000].replace(b"\0", b"")  # The marks are ASCII, even in UTF-16.
    return is_export(start.decode("ascii", "ignore").replace("\r", "\n"))


def documents_source(name: str, files: Mapping[str, Path | bytes]) -> Source:
    digest, count, exported, guessed = hashlib.sha256(), 0, False, 0
    for file, content in files.items():
        facts = content.stat() if isinstance(content, Path) and content.exists() else None
        digest.update(ascii((file, facts.st_size, facts.st_mtime_ns) if facts else file).encode())
        for cells, _, warning in _read(content, file):
            count, guessed = count + 1, guessed + bool(warning)
            exported |= "outlet" in cells
    columns = ["file", "folder", *_EXPORT_COLUMNS * exported, "text"]

    def articles() -> Iterator[Article]:
        number = 0
        for file, content in files.items():
            shown = legible(file)
            place = {"file": shown, "folder": shown.rpartition("/")[0]}
            for nth, (cells, problem, _) in enumerate(_read(content, file), 1):
                number += 1
                where = f"{shown}, article {nth}" if "outlet" in cells else shown
                cells = {column: (place | cells).get(column, "") for column in columns}
                yield Article(number, cells, where, legible(problem))

    note = (
        f"{guessed:,} of the articles came from PDFs or web pages, which do not say what is part "
        "of the article. Check their text in the table of articles."
    )
    notes = (note,) if guessed else ()
    return Source(legible(name), columns, "text", articles, count, digest.hexdigest(), notes)


def _files(folder: Path, skip: Path | None) -> Iterator[Path]:
    """Links are followed last, so that a folder is read once, under its own name if it can be."""
    waiting, seen = deque([folder]), {skip.resolve()} if skip else set()
    while waiting:
        if (real := (current := waiting.popleft()).resolve()) in seen:
            continue
        seen.add(real)
        try:
            for path in sorted(current.iterdir()):
                if path.name.startswith((".", "~$")):  # Hidden and lock files.
                    continue
                if path.is_dir():
                    (waiting.append if path.is_symlink() else waiting.appendleft)(path)
                else:
                    yield path
        except OSError as error:
            raise InputError(
                f"{current} cannot be read: {str(error.strerror).lower()}. Its articles would be "
                "missing, so get the right to read it, or move it out of the collection."
            ) from error


def _bytes(content: Path | bytes) -> bytes:
    if isinstance(content, bytes):
        return content
    if not content.is_file():
        raise InputError(f"{content} is not a file, or is a broken link. Check the path.")
    with content.open("rb") as stream:
        return stream.read(MAX_FILE_BYTES + 1)


def _read(content: Path | bytes, file: str) -> list[tuple[dict[str, str], str, str]]:
    """The cells, problem and warning of each article in a file."""
    name = PurePath(file).name
    try:
        data, stories, warning = _bytes(content), [], ""
        if name.lower().endswith((".html", ".htm")) and len(data) <= MAX_FILE_BYTES:
            from biascore.text.formats.webpage.blocks import blocks_of, parse

            # The reader of web pages looks for one article, and would drop the labels.
            blocks = blocks_of(parse(decode(data, name), name, most_tags=len(data)))
            stories = split_export("\n\n".join(block.text for block in blocks))
        if not stories:
            text, warning = open_document(data, name, limit=MAX_EXPORT_CHARACTERS)
            stories = split_export(text)
    except InputError as error:
        return [({}, str(error), "")]
    except OSError as error:
        return [({}, f"Cannot open {name}: {str(error.strerror).lower()}.", "")]
    found = []
    for story in stories:
        whole = story.body and f"{story.headline}\n\n{story.body}".strip()
        found.append((story._asdict() | {"text": whole}, "" if whole else _NO_STORY, warning))
    return found or [({"text": text}, "", warning)]
