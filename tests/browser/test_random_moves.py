"""Two hundred seeded moves on the Analyse page, against a plain model of them."""

import os
import random
import re
from contextlib import ExitStack
from typing import NamedTuple
from urllib.parse import urlparse

from lxml import etree
from playwright.sync_api import expect

from analyse_page import (
    RULES,
    analyse,
    button,
    decisions,
    editor,
    export,
    note_box,
    paste,
    put_cursor,
    selected,
    settle,
    text_of,
)
from word_files import unzipped

LINE = "Pier 4 saw one motorist wait at the gate and one motorist leave at noon."
FIRST = "\n\n".join([LINE] * 5)
WORDS = ("calm ", "blue ", "café ", "motorist ")
PASTES = ("the 😀 motorist ", "R&D <b> ", "one motorist and one cart ")
MOVES = ["type"] * 36 + ["paste"] * 16 + ["delete"] * 26 + ["paragraph"] * 6 + ["fix"] * 22
MOVES += ["dismiss"] * 10 + ["note"] * 20 + ["mark"] * 8 + ["undo"] * 32 + ["redo"] * 17
MOVES += ["reload"] * 4 + ["new_tab"] * 2 + ["restart"]
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


class Model(NamedTuple):
    """No positions: each character carries the names of the notes and dismissals on it."""

    text: str
    tags: tuple[frozenset[str], ...]
    made: frozenset[str] = frozenset()

    def replacing(self, start, end, new):
        inherited = self.tags[start] if start < end else self.tags[start - 1] & self.tags[start]
        tags = self.tags[:start] + (inherited,) * len(new) + self.tags[end:]
        return Model(self.text[:start] + new + self.text[end:], tags, self.made)

    def tagging(self, start, end, name):
        tags = (t | {name} if start <= at < end else t for at, t in enumerate(self.tags))
        return Model(self.text, tuple(tags), self.made | {name})

    def has(self, at, kind):
        return any(name.startswith(kind) for name in self.tags[at])

    def place(self, name):
        under = [at for at, tags in enumerate(self.tags) if name in tags]
        return (under[0], self.text[under[0] : under[-1] + 1]) if under else None

    @property
    def notes(self):
        return {name: self.place(name) for name in self.made if not name.startswith("dismissed")}

    @property
    def dismissed(self):
        return {self.place(name) for name in self.made if name.startswith("dismissed")} - {None}


class Editor:
    """Each method makes one move in both, and returns False if it cannot be made."""

    def __init__(self, page, rng, restart_server):
        self.page, self.rng, self.restart_server = page, rng, restart_server
        self.now, self.past, self.future = Model(FIRST, (frozenset(),) * len(FIRST)), [], []

    def step(self, model):
        self.now, self.past, self.future = model, [*self.past, self.now], []

    def pick(self, pattern, unless=""):
        found = list(enumerate(re.finditer(pattern, self.now.text)))
        free = [
            (n, *m.span()) for n, m in found if not (unless and self.now.has(m.start(), unless))
        ]
        return self.rng.choice(free) if free else None

    def insert(self, new, put):
        _, at, _ = self.pick(r"(?<= )[a-z]")
        put_cursor(self.page, at)
        put(new)
        self.step(self.now.replacing(at, at, new))

    def type(self):
        self.insert(self.rng.choice(WORDS), self.page.keyboard.type)

    def paste(self):
        self.insert(self.rng.choice(PASTES), lambda new: paste(self.page, new))

    def cut(self, start, end):
        put_cursor(self.page, start, end)
        self.page.keyboard.press("Backspace")
        self.step(self.now.replacing(start, end, ""))

    def delete(self):
        self.cut(
            *self.pick(self.rng.choice([r"(?<= )[a-z]+ ", r"(?<= )(motorist|[a-z]+ \w+) "]))[1:]
        )

    def paragraph(self):
        _, start, end = self.pick(r"Pier .*\n\n")
        if self.now.text.count("Pier") > 4:
            return self.cut(start, end)
        put_cursor(self.page, start)
        paste(self.page, f"{LINE}\n\n")
        return self.step(self.now.replacing(start, start, f"{LINE}\n\n"))

    def open_card(self, unless):
        if chosen := self.pick("motorist", unless):
            settle(self.page)
            self.page.locator('.article [data-reason="style"]').nth(chosen[0]).click()
            expect(selected(self.page)).to_contain_text("Nobody says motorist.")
        return chosen and chosen[1:]

    def press(self, name, key):
        way, target = (
            self.rng.choice(["click", "dblclick", "key"]),
            button(selected(self.page), name),
        )
        if way == "key":
            self.page.keyboard.press("Escape")
            self.page.keyboard.press(key)
        else:
            getattr(target, way)()

    def fix(self):
        if not (span := self.open_card(unless="dismissed")):
            return False
        self.press("Replace “motorist” with “driver”", "f")
        return self.step(self.now.replacing(*span, "driver"))

    def dismiss(self):
        if not (span := self.open_card(unless="dismissed")):
            return False
        self.press("Dismiss", "d")
        return self.step(self.now.tagging(*span, f"dismissed {self.rng.random()}"))

    def write(self, span, kind):
        note = f"{kind} {self.rng.randrange(10**6):06}"
        note_box(self.page).press_sequentially(note)
        self.step(self.now.tagging(*span, note))

    def note(self):
        return bool(span := self.open_card(unless="word")) and self.write(span, "word")

    def mark(self):
        if not (chosen := self.pick(r"Pier .*", unless="line")):
            return False
        settle(self.page)
        line = self.page.locator(".cm-line", has_text="Pier").nth(chosen[0])
        line.click(position={"x": 12, "y": 15})
        return self.write(chosen[1:], "line")

    def travel(self, source, target, label, keys):
        if not source:
            return False
        if self.rng.random() < 0.5:
            editor(self.page).press(keys)
        else:
            getattr(button(self.page, label), self.rng.choice(["click", "dblclick"]))()
        target.append(self.now)
        self.now = source.pop()
        return None

    def undo(self):
        return self.travel(self.past, self.future, "Undo", "Control+z")

    def redo(self):
        return self.travel(self.future, self.past, "Redo", "Control+Shift+Z")

    def reload(self):
        self.page.reload()
        self.compare_decisions()

    def new_tab(self):
        old, self.page = self.page, self.page.context.new_page()
        self.page.goto(old.url)
        editor(self.page).wait_for()
        old.close()
        self.compare_decisions()

    def restart(self):
        self.restart_server(self.type)
        self.compare_decisions()

    def compare_decisions(self):
        made = [
            (d, None if d["deleted"] else (d["start"], d["text"])) for d in decisions(self.page)
        ]
        assert sorted(d["note"] for d, _ in made if d["note"]) == sorted(self.now.notes)
        assert {d["note"]: place for d, place in made if d["note"]} == self.now.notes
        assert {place for d, place in made if d["verdict"] == "dismissed"} == self.now.dismissed


def read_word(data):
    """The text with every change accepted, the text with none, and each comment with its words."""
    parts = {name: etree.fromstring(xml) for name, xml in unzipped(data).items() if "xml" in name}
    accepted, rejected, starts, covered = "", "", {}, {}
    for paragraph in parts["word/document.xml"].iter(f"{W}p"):
        for node in paragraph.iter():
            if node.tag == f"{W}commentRangeStart":
                starts[node.get(f"{W}id")] = len(accepted)
            elif node.tag == f"{W}commentRangeEnd":
                covered[node.get(f"{W}id")] = accepted[starts[node.get(f"{W}id")] :]
            elif node.tag in (f"{W}t", f"{W}delText"):
                accepted += node.text if node.tag == f"{W}t" else ""
                rejected += "" if list(node.iterancestors(f"{W}ins")) else node.text
        accepted += "\n\n" * (paragraph.find(f"{W}pPr/{W}rPr/{W}del") is None)
        rejected += "\n\n" * (paragraph.find(f"{W}pPr/{W}rPr/{W}ins") is None)
    comments = [
        ("".join(c.itertext()), covered[c.get(f"{W}id")]) for c in parts["word/comments.xml"]
    ]
    return accepted.strip(), rejected.strip(), comments


def test_the_text_every_note_and_the_word_file_match_a_plain_model(page, start_server, tmp_path):
    (style := tmp_path / "desk.csv").write_bytes(RULES)
    rng = random.Random(int(os.environ.get("SEED", "9")))
    with ExitStack() as running:
        url = running.enter_context(start_server("--style", str(style)))

        def restart_server(meanwhile):
            running.close()
            meanwhile()
            running.enter_context(start_server("--style", str(style), port=urlparse(url).port))

        page.goto(url)
        analyse(page, FIRST)
        hands, made = Editor(page, rng, restart_server), []
        for move in rng.sample(MOVES, 200):
            while getattr(hands, move)() is False:
                move = rng.choice(["type", "undo", "paste"])
            made.append(move)
            assert text_of(hands.page) == hands.now.text, made
        assert set(made) == set(MOVES)
        hands.compare_decisions()
        accepted, rejected, comments = read_word(export(hands.page, "^Word file"))

    assert (accepted, rejected) == (hands.now.text, FIRST)
    assert len(hands.now.notes) > 5
    for note, place in hands.now.notes.items():
        [(comment, words)] = [one for one in comments if note in one[0]]
        assert words == place[1] if place else "deleted words" in comment
