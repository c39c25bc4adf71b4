"""A desk's rules, from a spreadsheet or a plain list and back to rows. Nothing is guessed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from biascore.errors import InputError
from biascore.fixes.words import NOUN, VERB, can_be, kind_of
from biascore.style import headings
from biascore.style.headings import FIELDS, plain, role_of, status_of, status_of_heading, words
from biascore.style.rules import LONGEST_TERM, MAX_RULES, MOST_REPLACEMENTS, STATUSES, Rule, Status
from biascore.style.sheets import Rows, sheets_of

DELETE = "(delete)"  # An empty replacement, in a cell
LONGEST_NOTE = 1_000
MOST_NEARBY = 50
_SHOWN_ROWS = 20
Row = Mapping[str, str]


@dataclass(frozen=True)
class Layout:
    """How to read one sheet."""

    # For each column, one of `FIELDS` or "" to pass it over. A column of terms that all have one
    # status, or of yes and no beside the terms, has that status. With no terms, the sheet is left.
    columns: Sequence[str] = ("term",)
    status: Status | None = None  # For terms that the file gives none
    first_row: int = 1


class UnclearList(InputError):
    """Carries the sheet's first rows and what was made of them, so that a page can ask."""

    def __init__(self, message: str, sheet: str, rows: Rows, layout: Layout) -> None:
        super().__init__(message)
        self.sheet, self.rows, self.layout = sheet, rows, layout


def read_rules(
    data: bytes, name: str, layouts: Mapping[str, Layout] | None = None
) -> tuple[Rule, ...]:
    """The terms of every sheet. `layouts` answers an `UnclearList`, under the sheet's name."""
    sheets = sheets_of(data, name).items()
    read = (_Sheet(name, title, rows, (layouts or {}).get(title)).rules() for title, rows in sheets)
    if rules := _without_repeats(chain.from_iterable(read), name):
        return rules
    raise InputError(f"{name} has no terms. Put one on each line, under a heading.")


def rules_from_rows(rows: Iterable[Mapping[str, object]]) -> tuple[Rule, ...]:
    """Rows have term, status, replacement and note, and perhaps needs and unless."""
    typed = ({k: v for k, v in row.items() if isinstance(v, str)} for row in rows)
    read = (_rules_of(row, f"The house style, row {at}") for at, row in enumerate(typed, 1))
    return _without_repeats(chain.from_iterable(read), "The house style")


def rules_to_rows(rules: Sequence[Rule]) -> list[dict[str, str]]:
    nearby = any(rule.needs or rule.unless for rule in rules)
    return [
        {
            "term": rule.term,
            "status": rule.status,
            "replacement": _cell([new or DELETE for new in rule.replacements]),
            "note": rule.note,
        }
        | ({"needs": _cell(rule.needs), "unless": _cell(rule.unless)} if nearby else {})
        for rule in rules
    ]


def summary(rules: Sequence[Rule]) -> str:
    """Such as "3 terms: 1 banned, 2 to avoid and 0 allowed"."""
    count = Counter(rule.status for rule in rules)
    return (
        f"{len(rules):,} term{'s' * (len(rules) != 1)}: {count['ban']:,} banned, "
        f"{count['avoid']:,} to avoid and {count['allow']:,} allowed"
    )


class _Sheet:
    """Read from the top, since a heading or a header governs the rows below it."""

    def __init__(self, name: str, title: str, rows: Rows, answer: Layout | None) -> None:
        self.name, self.title, self.rows, self.answer = name, title, rows, answer
        self.section = status_of_heading(title)
        self.columns = answer.columns if answer else ()
        self.first_row = 0  # Of the terms
        self.under_a_heading = False

    def rules(self) -> Iterator[Rule]:
        headers = [at for at, (_, cells) in enumerate(self.rows[:50]) if headings.is_header(cells)]
        if self.answer and {"term", *STATUSES}.isdisjoint(self.columns):
            return
        if not (self.answer or headers) and plain(self.title) in words("sheets_of_notes"):
            return
        for at, (number, cells) in enumerate(self.rows):
            if self._heads(at) or (self.answer and number < self.answer.first_row):
                continue
            above_the_header = headers and at < headers[0] and not (self.answer or self.section)
            if above_the_header and not any(map(status_of, cells)):
                continue  # A title
            self.first_row, self.under_a_heading = self.first_row or number, False
            for row in self._terms(number, [*cells, *[""] * (len(self.columns) + 2)]):
                yield from _rules_of(row, self._place(number))

    def _heads(self, at: int) -> bool:
        """Whether this row is a header, a heading or a comment, which it then takes in."""
        number, cells = self.rows[at]
        filled = [cell.strip() for cell in cells if cell.strip()]
        text, status = filled[0], status_of_heading(filled[0])
        opens = not self.first_row or self.under_a_heading
        if status_of(dict(zip(self.columns, cells, strict=False)).get("status", "")):
            return False
        if headings.is_header(cells) and (opens or len(set(map(role_of, filled)) & {*FIELDS}) > 1):
            self.columns = self.columns if self.answer else self._columns(at)
            return True
        if len(filled) > 1 or (len(self.columns) > 1 and set(self.columns) <= set(STATUSES)):
            return False
        if status and (opens or headings.is_surely_heading(text)):
            self.section, self.under_a_heading = status, True
        elif headings.is_marked(text):
            if not opens and (self.section == "allow" or text.endswith(":")):
                self.section, self.under_a_heading = None, True
        elif not self.answer and not opens and self._may_be_a_heading(at, text, status):
            cause = f"“{text[:40]}” may be a heading or a term"
            remedy = "End a heading such as “Banned” with a colon, or give each term a status."
            raise self._unclear(number, cause, remedy)
        else:
            return opens and any(title in plain(text) for title in words("titles"))
        return True

    def _may_be_a_heading(self, at: int, text: str, status: Status | None) -> bool:
        """Taken for a term, it would let a list of banned ones pass as allowed, or the reverse."""
        apart = self.rows[at][0] > self.rows[at - 1][0] + 1 and text[0].isupper()
        if self.section != "allow":
            return apart and status not in (None, self.section)
        typed, below = plain(text).split(), self.rows[at + 1 : at + 2]
        names = words("heading_nouns").intersection(typed) and len(typed) > 1
        return bool(below and (status or names or (apart and below[0][1][0][:1].islower())))

    def _columns(self, at: int) -> list[str]:
        number, header = self.rows[at]
        body = [cells for _, cells in self.rows[at + 1 : at + 101] if any(cells[1:])]
        width = max(map(len, [header, *body]))
        roles = [role_of(cell) for cell in [*header, *[""] * width][:width]]
        for column, role in enumerate(roles):
            cells = [row[column] for row in body if column < len(row) and row[column].strip()]
            if role is None and not any(re.search(r"[^\W\d]", cell) for cell in cells):
                roles[column] = ""  # Empty, or numbers
            elif role in (None, "note") and "status" not in roles and cells:
                roles[column] = "status" if all(map(status_of, cells)) else role
        self.columns = columns = [role or "" for role in roles]
        self.first_row = self.first_row or (self.rows[at + 1 :] or [(number, [])])[0][0]
        self.under_a_heading = True
        if {"term", *STATUSES}.isdisjoint(columns):
            raise self._unclear(number, "there is no column of terms", "Head that column 'term'.")
        for field in ("term", "status"):
            if columns.count(field) > 1:
                raise self._unclear(number, f"two columns give the {field}", "Rename one.")
        if None in roles and not {"status", "replacement"} <= set(columns):
            heading = [*header, *[""] * width][roles.index(None)].strip() or roles.index(None) + 1
            remedy = f"Head it with one of {', '.join(FIELDS)}, or delete it."
            raise self._unclear(number, f"the column “{heading}” is not understood", remedy)
        return columns

    def _terms(self, number: int, cells: list[str]) -> Iterator[Row]:
        columns = self.columns
        if len(columns) < 2 and not self.answer:
            if cells[1].strip() and not status_of(cells[1]):
                cause = f"“{cells[1].strip()[:40]}” may be a term, a replacement or a note"
                remedy = "Put one term on each line, or head the columns 'term' and so on."
                raise self._unclear(number, cause, remedy)
            columns = FIELDS[:4]
        pairs = [(role, cell.strip()) for role, cell in zip(columns, cells, strict=False)]
        row = {field: next((c for role, c in pairs if role == field), "") for field in FIELDS}
        row["replacement"] = "; ".join(c for role, c in pairs if role == "replacement" and c)
        headed = [(role, cell) for role, cell in pairs if role in STATUSES and cell]
        if "term" not in columns:
            yield from (row | {"term": term, "status": status} for status, term in headed)
            return
        status = row["status"] or _answered(headed) or self.section
        status = status or (self.answer.status if self.answer else None)
        if row["replacement"] and not row["status"] and status in (None, "allow"):
            status = "avoid"
        if row["term"] and not status:
            cause = f"nothing says whether “{row['term'][:40]}” is banned or allowed"
            remedy = "Put “Banned terms” or “Allowed terms” above it, or add a column 'status'."
            raise self._unclear(number, cause, remedy)
        if row["term"] and status and not status_of(status):
            cause = f"{row['term'][:40]!r} has the status {status[:40]!r}, which is not understood"
            raise self._unclear(number, cause, "Use allow, avoid or ban.")
        yield row | {"status": status or ""}

    def _place(self, number: int) -> str:
        return f"{self.name}, " + f"sheet “{self.title}”, " * bool(self.title) + f"row {number}"

    def _unclear(self, number: int, cause: str, remedy: str) -> UnclearList:
        shown = self.rows[:_SHOWN_ROWS] + [r for r in self.rows[_SHOWN_ROWS:] if r[0] == number]
        width = max(len(cells) for _, cells in shown)
        seconds = [cell for _, cells in self.rows for cell in cells[1:2] if cell.strip()]
        usual = FIELDS[: 4 if all(map(status_of, seconds)) else 1]
        columns = [*(self.columns or usual), *[""] * width][:width]
        layout = Layout(columns, self.section, self.first_row or number)
        return UnclearList(f"{self._place(number)}: {cause}. {remedy}", self.title, shown, layout)


def _answered(headed: Sequence[tuple[str, str]]) -> str:
    """The status from columns such as "Banned?" and "Allowed?"."""
    for status, answer in headed:
        if plain(answer) not in words("no"):
            return status if plain(answer) in words("yes") else answer
    refused = {status for status, _ in headed}
    return "avoid" if "allow" in refused else "allow" if refused == {"ban"} else ""


def _without_repeats(rules: Iterable[Rule], name: str) -> tuple[Rule, ...]:
    kept: dict[Rule, None] = {}
    for rule in rules:
        kept.pop(rule, None)  # A repeat keeps its later place, since the later rule stands.
        kept[rule] = None
        if len(kept) > MAX_RULES:
            raise InputError(f"{name} has more terms than the limit of {MAX_RULES:,}. Remove some.")
    return tuple(kept)


def _rules_of(row: Row, place: str) -> Iterator[Rule]:
    term, typed, offered, note, needs, unless = (row.get(field, "").strip() for field in FIELDS)
    try:
        if not _items(term) and (offered or note):
            raise InputError("there is no term. Give the word or phrase, or delete the row.")
        if len(note) > LONGEST_NOTE:
            raise InputError(f"the note is over {LONGEST_NOTE:,} characters. Shorten it.")
        nearby = [_limited(_items(cell, commas=True), MOST_NEARBY) for cell in (needs, unless)]
        for one in _items(term):
            replacements = _limited(_replacements(offered, one), MOST_REPLACEMENTS)
            status = status_of(typed) if typed else "avoid" if replacements else None
            if status is None:
                cause = f"the status {typed!r}, which is not understood" if typed else "no status"
                raise InputError(f"{one[:40]!r} has {cause}. Use allow, avoid or ban.")
            yield Rule(one, status, replacements, note, *nearby)
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def _limited(items: tuple[str, ...], most: int) -> tuple[str, ...]:
    if len(items) > most or any(len(item) > LONGEST_TERM for item in items):
        raise InputError(
            f"a cell may have {most} entries, of up to {LONGEST_TERM} characters. Shorten it."
        )
    return items


def _replacements(cell: str, term: str) -> tuple[str, ...]:
    """A last semicolon says that the cell is to be written just as it stands."""
    if cell.endswith(";"):
        return tuple("" if item == DELETE else item for item in _items(cell))
    items, listed = _items(cell), _items(cell, commas="," not in term)
    if listed != items and any(item[0].isupper() for item in listed):
        raise InputError(
            f"“{cell[:40]}” may be one replacement or several. "
            "Put semicolons between several, or one after a single replacement."
        )
    replaceable = can_be(kind_of(term.lower().split()[0]), NOUN + VERB)
    kept = []
    for item in listed:
        typed, aside = plain(item), item[0] in "([" and item[-1] in ")]"
        if typed in words("deletions") and replaceable and not aside:
            raise InputError(
                f"“{item}” may be a replacement or an instruction. "
                f"Write {DELETE} to remove the term, or “{item};” to put that word in."
            )
        if typed in words("deletions") or (typed in words("cuts") and (aside or not replaceable)):
            kept.append("")
        elif not (aside or item in "-–—?" or typed in words("no_replacement")):
            kept.append(item)
    return tuple(kept)


def _items(cell: str, *, commas: bool = False) -> tuple[str, ...]:
    """A semicolon in a cell says that its commas separate nothing."""
    parts = re.split(r"[;|\n]| / " + r"|,(?!\d)" * (commas and ";" not in cell), cell)
    bare = (re.sub(r"^[\"“'‘](.*)[\"”'’]$", r"\1", " ".join(part.split())) for part in parts)
    return tuple(filter(str.strip, bare))


def _cell(items: Sequence[str]) -> str:
    orders = words("deletions") | words("cuts") | words("no_replacement")
    doubtful = any("," in item or (item != DELETE and plain(item) in orders) for item in items)
    return "; ".join(items) + ";" * doubtful
