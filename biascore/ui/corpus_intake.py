"""Which collection the Corpus page shows: an upload, the host's folder, or the example."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from biascore.errors import InputError
from biascore.research.collections.articles import Source
from biascore.research.collections.collection import Collection, output_table
from biascore.research.collections.folder import read_settings
from biascore.research.collections.from_tables import main_sheet, plain_text_column, table_source
from biascore.research.collections.inputs import documents_source, is_document
from biascore.research.collections.scoring import Rows, Scoring, batches
from biascore.storage.paths import ASSETS, CORPUS_SETTING
from biascore.tables import SUFFIXES, Table, open_sheets, open_table
from biascore.ui import models
from biascore.ui.address import choose
from biascore.ui.page import TABLE_MEGABYTES, literal, plain_errors

MAX_ARTICLES, MAX_CHARACTERS = 200, 750_000
EXAMPLE = ASSETS / "examples" / "collection"
_EXPORTS = (".docx", ".rtf", ".txt", ".html", ".htm")
_FLEETING = (
    "These scores last until the page is reloaded. To keep them, download every article at the "
    "foot of the page. That file opens here with no scoring."
)
_DETAILS = ("sentences", "findings")
_UPLOADED = "upload"  # In the address, tells a reload that there was an upload.


@dataclass(frozen=True)
class Opened:
    collection: Collection
    details: dict[str, Callable[[], pd.DataFrame]]  # Read only on a download.
    warnings: tuple[str, ...] = ()


@dataclass
class Upload:
    """Kept in the session, so that scoring goes on after a click, or a visit to another page."""

    name: str
    content: bytes
    source: Source | None = None
    batches: dict[int, Rows] = field(default_factory=dict)
    collection: Collection | None = None

    @cached_property
    def sheets(self) -> list[Table]:
        """Empty for an export of a news database."""
        is_export = is_document(self.content, self.name)
        return [] if is_export else open_sheets(self.content, name=self.name)

    @cached_property
    def table(self) -> Table:
        return main_sheet(self.sheets)

    def rows(self, table: str) -> pd.DataFrame:
        rows = [row for _, batch in sorted(self.batches.items()) for row in batch[table]]
        # As objects, counts with blanks among them stay whole numbers.
        return pd.DataFrame(rows, columns=list(self.scoring.schema(table)), dtype=object)

    @property
    def scoring(self) -> Scoring:
        assert self.source
        return Scoring(tuple(self.source.columns), self.source.text_column)


def choose_collection() -> Opened | None:
    state = st.session_state
    key = f"corpus-file-{state.get('corpus_closed', 0)}"  # A new key empties the uploader.
    st.file_uploader(
        f"A table with an article in each row, or a Nexis or Factiva export (up to {MAX_ARTICLES} "
        f"articles and {MAX_CHARACTERS:,} characters), or the articles table of `biascore corpus`",
        (*SUFFIXES, *_EXPORTS),
        key=key,
        on_change=lambda: _take(state[key]),
        max_upload_size=TABLE_MEGABYTES,
    )
    if upload := state.get("corpus"):
        if _UPLOADED not in st.query_params:
            st.query_params[_UPLOADED] = "1"
        st.button("Close this collection", on_click=_close, icon=":material/close:")
        with plain_errors():
            return _open(upload)
        return None
    folder = os.environ.get(CORPUS_SETTING)
    if _UPLOADED in st.query_params:
        st.warning(
            "This address was showing an uploaded table, which is no longer here: an upload is "
            "dropped when it is closed or the page is reloaded. Upload it again. If you downloaded "
            "its scored articles, that file opens at once.",
            icon=":material/warning:",
        )
        other = "this server's collection" if folder else "the example"
        st.button(f"Show {other}", on_click=_close)
        return None
    if folder:
        return _stored(Path(folder), Path(folder).resolve().name)
    return _stored(EXAMPLE, "An example collection of invented articles")


def _take(file: Any) -> None:
    """The choices in the address start afresh. A replaced file comes as None, then the new one."""
    st.session_state.corpus = Upload(file.name, file.getvalue()) if file else None
    st.query_params.from_dict({_UPLOADED: "1"} if file else {})


def _close() -> None:
    st.session_state.corpus_closed = st.session_state.get("corpus_closed", 0) + 1
    _take(None)


def _stored(folder: Path, name: str) -> Opened:
    version = sorted((file.name, file.stat().st_mtime_ns) for file in folder.glob("[!.]*"))
    return _read_folder(folder, name, version)


@st.cache_resource(show_spinner="Opening the collection…", max_entries=2)
def _read_folder(folder: Path, name: str, version: object) -> Opened:
    """`version` makes the cache see a folder that has changed."""
    collection, settings = Collection.open(folder, name), read_settings(folder)
    details: dict[str, Callable[[], pd.DataFrame]] = {}
    warnings = []
    for table in _DETAILS:
        if not settings or table not in settings.tables:  # The articles may be here alone.
            continue
        try:
            details[table] = open_table(settings.whole_table(folder, table)).frame
        except InputError as error:
            warnings.append(str(error))
    return Opened(collection, details, tuple(warnings))


def _open(upload: Upload) -> Opened | None:
    kind = output_table(upload.table.columns) if upload.sheets else None
    if kind == "articles":
        upload.collection = upload.collection or Collection.of(upload.table.frame(), upload.name)
        return Opened(upload.collection, {})
    if kind:
        raise InputError(
            f"{upload.name} is the table of {kind} that `biascore corpus` writes. "
            "Upload the table of articles from the same folder."
        )
    if not (column := _text_column(upload) if upload.sheets else "text"):
        return None
    if not upload.source or upload.source.text_column != column:
        upload.source, upload.batches, upload.collection = _source(upload, column), {}, None
    upload.collection = upload.collection or _score(upload, upload.source)
    for note in (*upload.source.notes, _FLEETING):
        st.caption(literal(note))
    return Opened(upload.collection, {name: partial(upload.rows, name) for name in _DETAILS})


def _text_column(upload: Upload) -> str | None:
    columns = upload.table.columns
    likely = upload.source.text_column if upload.source else plain_text_column(upload.table)
    select = partial(choose, st.selectbox, width=320, index=None, resets=["by", "group"])
    default = columns.index(likely) if likely else None
    at = select("Which column holds the articles?", columns, "text", default)
    return None if at is None else columns[at]


def _source(upload: Upload, column: str) -> Source:
    if upload.sheets:
        # Before all is read.
        _limit(upload.name, (row.cells[column] for row in upload.table.rows()))
        source = table_source(upload.sheets, column)
    else:
        source = documents_source(upload.name, {upload.name: upload.content})
    _limit(upload.name, (article.cells[column] for article in source.articles()))
    return source


def _limit(name: str, texts: Iterable[str]) -> None:
    for count, characters in enumerate(accumulate(map(len, texts)), 1):
        if count > MAX_ARTICLES or characters > MAX_CHARACTERS:
            raise InputError(
                f"{name} is past this page's limit of {MAX_ARTICLES} articles and "
                f"{MAX_CHARACTERS:,} characters. Score it with `biascore corpus`, and open the "
                "articles table that it writes."
            )


def _score(upload: Upload, source: Source) -> Collection:
    bar, scored = st.progress(0.0, "Loading the model…"), upload.batches
    try:
        analyzer, scoring = models.analyzer(), upload.scoring
        # Two runs of the page can overlap, so a batch goes by its number and is never doubled.
        for number, batch in enumerate(batches(source.articles())):
            if number not in scored:
                done = batch[0].number - 1
                bar.progress(done / source.count, f"Scored {done} of {source.count} articles")
                scored[number] = scoring.rows(analyzer, batch)
    finally:
        bar.empty()
    return Collection.of(upload.rows("articles"), source.name)
