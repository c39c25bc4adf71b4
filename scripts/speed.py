"""Times each feature through each interface that offers it. For Linux, on an idle machine."""

import asyncio
import base64
import csv
import html
import io
import random
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import cyclopts
import docx
import httpx2
import pandas as pd
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer

import biascore
from biascore.explain.attention import attend
from biascore.export.exports import EXPORTS, Options, Original
from biascore.models.registry import REPRODUCTIONS, load_detector
from biascore.review import Review
from biascore.style import Style, apply_style, read_rules
from biascore.text.changes import Change, apply_changes
from biascore.text.documents import read_document
from biascore.text.formats.limits import MAX_CHARACTERS
from biascore.ui.page import literal
from scripts.records import read_records
from scripts.visitor import PAGES, running_server, visiting

SIZES = {"brief": 150, "feature": 3_000, "tenfold": 30_000}  # words
BIASCORE = (sys.executable, "-m", "biascore")
SENTENCE = "The mayor unveiled a reckless parking scheme on Monday."
_STYLE_TERMS = 1_000

Job = tuple[str, str, Callable[[], object]]  # a size, a feature, and the work to time
Drafts = Callable[[], Iterator[tuple[str, str]]]  # a new text of each size, at every call


def draft(sentences: Iterator[str], words: int) -> str:
    paragraphs, room = [], MAX_CHARACTERS - 100
    while words > 0 and (room := room - len(sentence := next(sentences)) - 2) > 0:
        paragraphs.append(sentence)
        words -= len(sentence.split())
    return "\n\n".join(paragraphs)


def files_of(text: str) -> dict[str, bytes]:
    paragraphs, word, pdf = text.split("\n\n"), io.BytesIO(), io.BytesIO()
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(word)
    escaped = list(map(html.escape, paragraphs))
    SimpleDocTemplate(pdf).build([part for p in escaped for part in (Paragraph(p), Spacer(1, 12))])
    page = "<meta charset=utf-8><article>" + "".join(f"<p>{p}</p>" for p in escaped)
    found = {"docx": word.getvalue(), "pdf": pdf.getvalue(), "html": page.encode()}
    return found | {"md": literal(text).replace("{", "{<!---->").encode()}  # "{#" opens a tag.


def house_style(text: str) -> bytes:
    """Like a desk's list, with a few terms that occur and many that do not."""
    words = sorted(set(re.findall(r"\b[a-z]{6,}\b", text)))
    terms = random.sample(words, len(words) // 20)
    terms += [f"{random.choice(words)} {number}" for number in range(_STYLE_TERMS - len(terms))]
    return "\n".join(["term,status,replacement", *(f"{t},avoid,thing" for t in terms)]).encode()


def one_word_edit(text: str) -> Change:
    return Change(*random.choice(list(re.finditer(r"\b[a-z]{4,}\b", text))).span(), "harbour")


def articles_in(text: str) -> list[str]:
    paragraphs = text.split("\n\n")
    return ["\n\n".join(paragraphs[start : start + 30]) for start in range(0, len(paragraphs), 30)]


def command(drafts: Drafts) -> Iterator[Job]:
    """Each time includes the start, and a whole analysis."""

    def run(*arguments: object) -> Callable[[], object]:
        def job() -> None:
            done = subprocess.run([*BIASCORE, *map(str, arguments)], capture_output=True)
            if done.returncode:
                sys.exit(done.stderr.decode())

        return job

    for size, text in drafts():
        with TemporaryDirectory() as scratch:
            names = ("a.txt", "a.docx", "style.csv", "articles.csv", "out")
            plain, word, style, table, out = (Path(scratch, name) for name in names)
            plain.write_text(text, "utf-8")
            word.write_bytes(files_of(text)["docx"])
            style.write_bytes(house_style(text))
            with table.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("id", "text"), *enumerate(articles_in(text))])
            yield size, "collection", run("corpus", table, "--out", Path(scratch, "scored"))
            yield size, "analyse", run("analyze", plain)
            yield size, "house style", run("analyze", plain, "--style", style)
            yield (
                size,
                "export docx",
                run("analyze", word, "--format=docx", "--suggest", "--out", out),
            )
            for kind in ("json", "html", "findings"):
                yield size, f"export {kind}", run("analyze", plain, "--format", kind)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
        print(f"The commands' peak memory, up to the {size}: {peak:.0f} MB")
    yield "brief", "attention", run("attention", SENTENCE)


def server(drafts: Drafts) -> Iterator[Job]:
    start = [*BIASCORE, "serve", "--address", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(start, stdout=subprocess.PIPE, text=True) as process:
        try:
            if not (url := process.stdout and re.search(r"http://\S+", process.stdout.readline())):
                sys.exit("The server did not start.")
            client = httpx2.Client(base_url=url[0], trust_env=False, timeout=None)

            def check(text: str) -> None:
                client.post("/v2/check", data={"text": text, "language": "en"}).raise_for_status()

            def report(text: str) -> None:
                client.post("/analyze", json={"text": text}).raise_for_status()

            check(SENTENCE)
            for size, text in drafts():
                yield size, "analyse", partial(check, text)
                yield (
                    size,
                    "edit a word",
                    partial(check, apply_changes(text, [one_word_edit(text)])),
                )
                yield size, "export json", partial(report, text)
        finally:
            process.terminate()


def page(drafts: Drafts) -> Iterator[Job]:
    """Through Streamlit's own protocol, so the browser's drawing is left out."""
    with running_server(BIASCORE) as dashboard, asyncio.Runner() as runner:
        stack = AsyncExitStack()
        visitor = runner.run(stack.enter_async_context(visiting(dashboard)))

        def ask(kind: str, **details: Any) -> Callable[[], dict[str, Any]]:
            return lambda: runner.run(visitor.must(kind, **details))

        def sent(name: str, data: bytes) -> dict[str, str]:
            return {"name": name, "data": base64.b64encode(data).decode()}

        def open_tabs(name: str) -> None:
            if errors := runner.run(visitor.open_every_tab(name))[1]:
                sys.exit(f"{name}: {errors[0]}")

        ask("check", work={"first": SENTENCE})()
        for size, text in drafts():
            files = {kind: sent(f"a.{kind}", data) for kind, data in files_of(text).items()}
            yield size, "analyse", ask("check", work={"first": text})
            work = {"first": text, "changes": [one_word_edit(text)]}
            yield size, "edit a word", ask("check", work=work)
            for kind in EXPORTS:
                export = ask("export", work=work, format=kind, original=files.get(kind))
                yield size, f"export {kind}", export
            rules = ask("list", file=sent("style.csv", house_style(text)), layouts={})()["rules"]
            yield size, "house style", ask("check", work=work | {"own": rules})
            for kind, file in files.items():
                yield size, f"open {kind}", ask("open", file=file)
            print(f"Analyse's peak memory, up to the {size}: {dashboard.megabytes('VmHWM')} MB")
        for name in PAGES:
            yield "brief", f"every tab of {name}", partial(open_tabs, name)
        print(f"The dashboard's peak memory in the end: {dashboard.megabytes('VmHWM')} MB")
        runner.run(stack.aclose())


def library(drafts: Drafts) -> Iterator[Job]:
    analyzer, reviews = biascore.load(), {}
    analyzer.analyze(SENTENCE)

    def analyse(text: str) -> None:
        reviews[text] = Review.of(analyzer.analyze(text))

    for size, text in drafts():
        yield size, "analyse", partial(analyse, text)
        files, report = files_of(text), (review := reviews[text]).report
        edited = apply_changes(text, [one_word_edit(text)])
        yield size, "edit a word", partial(analyzer.analyze, edited, previous=report)
        fixes = [fix for finding in report.findings for fix in finding.fixes[:1]]
        yield size, "make every fix", partial(review.apply, analyzer, fixes)
        style = Style(read_rules(house_style(text), "style.csv"))
        yield size, "house style", partial(apply_style, report, style)
        for kind, export in EXPORTS.items():
            original = Original(f"a.{kind}", files[kind]) if kind in files else None
            options = Options(original, suggest=True)
            yield size, f"export {kind}", partial(export.render, review, options)
        for kind, data in files.items():
            yield size, f"open {kind}", partial(read_document, data, f"a.{kind}")
        yield size, "collection", partial(analyzer.analyze_many, articles_in(text))
    yield "brief", "attention", lambda: [attend(load_detector(n), SENTENCE) for n in REPRODUCTIONS]


# The library is last, since a command's peak memory starts from this process's.
INTERFACES = {each.__name__: each for each in (command, server, page, library)}


def main(
    articles: Path,
    /,
    *,
    only: Annotated[tuple[str, ...], cyclopts.Parameter(consume_multiple=True)] = (),
    seed: int | None = None,
) -> None:
    """Time each feature through each interface, on texts of three sizes.

    The brief is first, so its times include what a feature loads on its first use.

    Args:
        articles: JSON Lines with each article's `sentences`. Every interface gets new ones.
        only: Interfaces, sizes (brief, feature, tenfold), and parts of features' names.
        seed: Draw the same texts as an earlier run.
    """
    random.seed(seed := random.randrange(10**6) if seed is None else seed)
    records = read_records(articles)
    shuffled = (s for record in random.sample(records, len(records)) for s in record["sentences"])
    sentences = iter(dict.fromkeys(" ".join(sentence.split()) for sentence in shuffled))
    sizes = [size for size in SIZES if size in only] or list(SIZES)
    features = [word for word in only if word not in (*SIZES, *INTERFACES)] or [""]
    print(f"Seed {seed}. Sizes in words: {SIZES}")

    def drafts() -> Iterator[tuple[str, str]]:
        return ((size, draft(sentences, SIZES[size])) for size in sizes)

    seconds: dict[tuple[str, str], dict[str, float]] = {}
    for name in [name for name in INTERFACES if name in only] or INTERFACES:
        for size, feature, job in INTERFACES[name](drafts):
            is_wanted = size in sizes and any(word in feature for word in features)
            if is_wanted or (feature == "analyse" and name != "command"):  # The rest build on it.
                start = time.perf_counter()
                job()
                seconds.setdefault((feature, name), {})[size] = time.perf_counter() - start
    if not seconds:
        sys.exit(f"No feature's name has {' or '.join(features)} in it.")
    table = pd.DataFrame.from_dict(seconds, "index").sort_index()
    if {"feature", "tenfold"} <= set(table):
        table["growth"] = table["tenfold"] / table["feature"]
    print(f"\nSeconds\n{table.to_string(float_format='{:.3f}'.format, na_rep='–')}")


if __name__ == "__main__":
    cyclopts.run(main)
