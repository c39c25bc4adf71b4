"""`biascore analyze`"""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import biascore
from biascore.analyzer import Analyzer, check_text
from biascore.commands import options
from biascore.errors import InputError
from biascore.house_style import read_terms
from biascore.review import Review
from biascore.storage import atomic
from biascore.text.decoding import decode
from biascore.text.documents import read_document, read_file
from biascore.text.formats.limits import MAX_FILE_BYTES

if TYPE_CHECKING:
    from biascore.render.terminal import Suggestions

_DOCUMENTS = ("html", "docx", "csv")


def _share(value: str) -> float:
    return options.probability(str(float(value[:-1]) / 100) if value.endswith("%") else value)


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "analyze",
        aliases=["analyse"],
        help="find biased wording in articles",
        description="Exit status: 0, 1 when --fail-above is passed, 2 for bad input.",
    )
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help=".txt, .md, .docx, .pdf or .html; - is standard input",
    )
    parser.add_argument(
        "--format",
        choices=("text", "lines", "json", *_DOCUMENTS),
        default="text",
        help="lines is file:line:column for each flag; json is one line for each file",
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="where html, docx or csv goes")
    parser.add_argument("--suggest", action="store_true", help="offer calmer wording")
    parser.add_argument("--allow", type=Path, metavar="FILE", help="house-style terms, one a line")
    parser.add_argument(
        "--fail-above",
        type=_share,
        metavar="SHARE",
        help="exit with 1 if more than this share (0.1 or 10%%) of a file's sentences are flagged "
        "in the writer's own words",
    )
    options.add_models(parser)
    parser.add_argument("--float32", action="store_true", help="take no short cuts; slower")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    _check(arguments)
    terms = (
        read_terms(arguments.allow.read_bytes(), arguments.allow.name) if arguments.allow else ()
    )
    analyzer, status = None, 0
    for name in arguments.files:
        try:
            text = _read(name)
        except InputError as error:  # One bad file does not hold up the others.
            print(f"biascore: {error}", file=sys.stderr)
            status = 2
            continue
        analyzer = analyzer or biascore.load(
            float32=arguments.float32,
            detector=arguments.detector,
            types=arguments.types,
            device=arguments.device,
        )
        review = Review.of(analyzer.analyze(text), allowed_terms=terms)
        if arguments.threshold is not None:
            review = review.at_threshold(arguments.threshold)
        _write(name, review, _suggestions(analyzer, review) if arguments.suggest else {}, arguments)
        share = review.tally.open_writer / len(review.report.sentences)
        if arguments.fail_above is not None and share > arguments.fail_above:
            print(
                f"biascore: {name} has {share:.1%} of its sentences flagged in the writer's own "
                f"words, above the limit of {arguments.fail_above:.1%}.",
                file=sys.stderr,
            )
            status = max(status, 1)
    return status


def _check(arguments: argparse.Namespace) -> None:
    if arguments.format not in _DOCUMENTS:
        if arguments.out:
            raise InputError("--out goes with --format html, docx or csv. Redirect other output.")
    elif len(arguments.files) > 1 or arguments.suggest:
        raise InputError(
            f"--format {arguments.format} takes one file and holds no suggestions. "
            "Use text, lines or json, or `biascore corpus` for a table of many files."
        )
    elif arguments.format == "docx" and not arguments.out:
        raise InputError("--format docx writes a file. Name it with --out.")
    elif arguments.out and arguments.out.resolve() == Path(arguments.files[0]).resolve():
        raise InputError(
            "--out names the article itself, which would be lost. Choose another name."
        )


def _read(name: str) -> str:
    if name == "-":
        text = read_document(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "standard input")
    else:
        text = read_file(Path(name))
    try:
        check_text(text)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    return text


def _suggestions(analyzer: Analyzer, review: Review) -> "Suggestions":
    return {sentence.start: review.suggestions(analyzer, sentence) for sentence in review.open}


def _write(name: str, review: Review, offers: "Suggestions", arguments: argparse.Namespace) -> None:
    from rich.console import Console

    from biascore.render.terminal import Positions, flag_lines, print_review

    source = decode(Path(name).read_bytes(), name) if name.lower().endswith(".md") else None
    position = Positions(name, review.report.text, source)
    if arguments.format == "json":
        stored = {"file": name, **review.to_dict()}
        for entry in stored["sentences"] if arguments.suggest else ():
            entry["suggestions"] = [asdict(offer) for offer in offers.get(entry["start"], ())]
        print(json.dumps(stored))
    elif arguments.format == "text":
        print_review(Console(highlight=False), position, review, offers)
    else:
        for warning in review.report.warnings:
            print(f"biascore: {name}: {warning}", file=sys.stderr)
        if arguments.format == "lines":
            sys.stdout.writelines(f"{line}\n" for line in flag_lines(position, review, offers))
        else:
            _export(review, arguments.format, arguments.out)


def _export(review: Review, kind: str, out: Path | None) -> None:
    from biascore.render.exports import EXPORTS

    content = EXPORTS[kind].render(review)
    if out is None:
        sys.stdout.buffer.write(content)
        return
    with atomic(out) as scratch:
        scratch.write_bytes(content)
