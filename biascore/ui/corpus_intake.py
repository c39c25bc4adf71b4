"""Which collection the Corpus page shows: an upload, the host's folder, or the example."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from biascore.errors import InputError
from biascore.research.collections.collection import Collection, output_table
from biascore.research.collections.folder import read_settings, require_whole
from biascore.research.collections.inputs import Source, plain_text_column, table_source
from biascore.research.collections.scoring import Layout, Rows, batches, score_batch
from biascore.storage.paths import ASSETS, CORPUS_SETTING
from biascore.tables import SUFFIXES, Table, open_table
from biascore.ui import models
from biascore.ui.page import TABLE_MEGABYTES, literal, plain_errors

MAX_ARTICLES, MAX_CHARACTERS = 200, 750_000
EXAMPLE = ASSETS / "examples" / "collection"
_DETAILS = ("sentences", "findings")
_UPLOADED = "upload"  # In the address, this tells a reload that there was an upload.


@dataclass(frozen=True)
class Opened:
    collection: Collection
    details: dict[str, Callable[[], pd.DataFrame]]  # These tables are read only on a download.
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
    def table(self) -> Table:
        return open_table(self.content, name=self.name)

    def rows(self, table: str) -> pd.DataFrame:
        assert self.source
        columns = Layout(self.source.columns, self.source.text_column).schema(table)
        rows = [row for _, batch in sorted(self.batches.items()) for row in batch[table]]
        # As objects, counts with blanks among them stay whole numbers.
        return pd.DataFrame(rows, columns=list(columns), dtype=object)


def choose_collection() -> Opened | None:
    state = st.session_state
    key = f"corpus-file-{state.get('corpus_closed', 0)}"  # A new key empties the uploader.
    st.file_uploader(
        f"A table with an article in each row (up to {MAX_ARTICLES} articles and "
        f"{MAX_CHARACTERS:,} characters), or the articles table that `biascore corpus` wrote",
        SUFFIXES,
        key=key,
        on_change=lambda: _take(state[key]),
        max_upload_size=TABLE_MEGABYTES,
    )
    if upload := state.get("corpus"):
        if _UPLOADED not in st.query_params:
            st.query_params[_UPLOADED] = "1"
        st.button("Close this collection", on_click=_take, args=(None,), icon=":material/close:")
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
        st.button(f"Show {other}", on_click=_take, args=(None,))
        return None
    if folder:
        return _stored(Path(folder), Path(folder).resolve().name)
    return _stored(EXAMPLE, "An example collection of invented articles")


def _take(file: Any) -> None:
    """None closes the upload. Either way, the choices in the address start afresh."""
    state = st.session_state
    state.corpus = Upload(file.name, file.getvalue()) if file else None
    state.corpus_closed = state.get("corpus_closed", 0) + (not file)
    st.query_params.from_dict({_UPLOADED: "1"} if file else {})


def _stored(folder: Path, name: str) -> Opened:
    version = sorted((file.name, file.stat().st_mtime_ns) for file in folder.glob("[!.]*"))
    return _read_folder(folder, name, version)


@st.cache_resource(show_spinner="Opening the collection…", max_entries=2)
def _read_folder(folder: Path, name: str, version: object) -> Opened:
    """`version` makes the cache see a folder that has changed."""
    settings = read_settings(folder)
    if settings is None:  # The table of articles was copied here alone.
        for file in (folder / "articles.csv", folder / "articles.parquet"):
            if file.is_file():
                return Opened(Collection.of(_frame(file), name), {})
    if settings is None or not settings.finished:
        raise InputError(f"{folder} has no finished run. Let `biascore corpus` finish first.")
    require_whole(folder, settings, "articles")
    details: dict[str, Callable[[], pd.DataFrame]] = {}
    warnings = []
    for table in (table for table in _DETAILS if table in settings.tables):
        try:
            require_whole(folder, settings, table)
            details[table] = partial(_frame, folder / settings.file_of(table))
        except InputError as error:
            warnings.append(str(error))
    collection = Collection.of(_frame(folder / settings.file_of("articles")), name)
    return Opened(collection, details, tuple(warnings))


def _frame(file: Path) -> pd.DataFrame:
    return open_table(file).frame()


def _open(upload: Upload) -> Opened | None:
    table = upload.table
    for note in table.notes:
        st.caption(literal(note))
    if (kind := output_table(table.columns)) not in (None, "articles"):
        raise InputError(
            f"{table.name} is the table of {kind} that `biascore corpus` writes. "
            "Upload the table of articles from the same folder."
        )
    if upload.collection is None and kind:
        upload.collection = Collection.of(table.frame(), table.name)
    if upload.collection is None:
        upload.source = upload.source or _source(table)
        if upload.source:
            _score(upload, upload.source)
    if upload.collection is None:
        return None
    details = _DETAILS if upload.batches else ()
    if details:
        st.caption(
            "These scores last until the page is reloaded. To keep them, download every article "
            "at the foot of the page. That file opens here with no scoring."
        )
    return Opened(upload.collection, {name: partial(upload.rows, name) for name in details})


def _source(table: Table) -> Source | None:
    column: Any = plain_text_column(table)
    column = column or st.selectbox("Which column holds the articles?", table.columns, index=None)
    if column is None:
        return None
    characters = 0
    for count, row in enumerate(table.rows(), 1):
        characters += len(row.cells.get(column, ""))
        if count > MAX_ARTICLES or characters > MAX_CHARACTERS:
            raise InputError(
                f"{table.name} is past this page's limit of {MAX_ARTICLES} articles and "
                f"{MAX_CHARACTERS:,} characters. Score it with `biascore corpus`, and open the "
                "articles table that it writes."
            )
    return table_source(table, column)


def _score(upload: Upload, source: Source) -> None:
    bar = st.progress(0.0, "Loading the model…")
    try:
        analyzer, layout = models.analyzer(), Layout(source.columns, source.text_column)
        # Two runs of the page can overlap, so a batch goes by its number and is never doubled.
        for number, batch in enumerate(batches(source.articles())):
            if number in upload.batches:
                continue
            done = batch[0].number - 1
            bar.progress(done / source.count, f"Scored {done} of {source.count} articles")
            upload.batches[number] = score_batch(analyzer, batch, layout)
    finally:
        bar.empty()
    upload.collection = Collection.of(upload.rows("articles"), source.name)
