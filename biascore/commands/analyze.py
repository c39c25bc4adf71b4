"""`biascore analyze`"""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

import biascore
from biascore.analyzer import Analyzer, check_text
from biascore.commands import options
from biascore.errors import InputError, complain
from biascore.export.exports import DEFAULT_AUTHOR, EXPORTS, Options, Original
from biascore.review import Review
from biascore.storage import atomic
from biascore.text.decoding import decode
from biascore.text.documents import SUFFIXES, read_document, read_file
from biascore.text.formats.limits import MAX_FILE_BYTES

_DOCUMENTS = ("html", "docx", "csv", "findings")


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "analyze",
        aliases=["analyse"],
        help="find biased wording in articles",
        description="Exit status: 0, 1 when --fail-above is passed, 2 for bad input.",
    )
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help=f"{', '.join(SUFFIXES)}; - is standard input"
    )
    parser.add_argument(
        "--format",
        choices=("text", "lines", "json", *_DOCUMENTS),
        default="text",
        help="lines is file:line:column for each finding; json is one line for each file; "
        "csv is a table of sentences, and findings a table of findings",
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="where html, docx, csv or findings goes"
    )
    parser.add_argument(
        "--suggest",
        action="store_true",
        help="in docx, make each first fix a tracked change; in json, score each fix",
    )
    parser.add_argument("--author", default=DEFAULT_AUTHOR, help="of a Word file's comments")
    options.add_style(parser)
    parser.add_argument(
        "--fail-above",
        type=options.share,
        metavar="SHARE",
        help="exit with 1 if more than this share (0.1 or 10%%) of a file's sentences are flagged "
        "in the writer's own words",
    )
    options.add_models(parser)
    parser.add_argument(
        "--float32", action="store_true", help="on CUDA, use full precision; a CPU always does"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    _check(arguments)
    style = options.chosen_style(arguments)
    if arguments.float32:
        complain("--float32 now matters only on CUDA, and only for models other than the default.")
    analyzer, status = None, 0
    for name in arguments.files:
        try:
            text = _read(name)
        except InputError as error:  # One bad file does not hold up the others.
            complain(str(error))
            status = 2
            continue
        analyzer = analyzer or biascore.load(
            float32=arguments.float32,
            detector=arguments.detector,
            types=arguments.types,
            device=arguments.device,
        )
        review = Review.of(analyzer.analyze(text, style=style))
        if arguments.threshold is not None:
            review = review.at_threshold(arguments.threshold)
        _write(name, review, analyzer, arguments)
        share = review.tally.open_writer / len(review.report.sentences)
        if arguments.fail_above is not None and share > arguments.fail_above:
            complain(
                f"{name} has {share:.1%} of its sentences flagged in the writer's own "
                f"words, above the limit of {arguments.fail_above:.1%}."
            )
            status = max(status, 1)
    return status


def _check(arguments: argparse.Namespace) -> None:
    out: Path | None = arguments.out
    if arguments.format not in _DOCUMENTS:
        if out:
            kinds = ", ".join(_DOCUMENTS)
            raise InputError(f"--out goes with these formats: {kinds}. Redirect other output.")
    elif len(arguments.files) > 1:
        raise InputError(
            f"--format {arguments.format} takes one file. "
            "Use text, lines or json, or `biascore corpus` for a table of many files."
        )
    elif arguments.format == "docx" and not out:
        raise InputError("--format docx writes a file. Name it with --out.")
    if out and out.is_dir():
        raise InputError(f"--out names a folder ({out}). Give a file's name.")
    articles = (Path("/dev/stdin" if name == "-" else name) for name in arguments.files)
    for source in (*articles, *arguments.style):
        if out and out.is_file() and source.exists() and out.samefile(source):
            raise InputError(f"--out names the input {out}, which would be lost. Choose another.")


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


def _write(name: str, review: Review, analyzer: Analyzer, arguments: argparse.Namespace) -> None:
    if arguments.format == "json":
        stored = {"file": name, **review.to_dict()}
        for entry, sentence in zip(stored["sentences"], review.report.sentences, strict=True):
            if arguments.suggest:
                entry["suggestions"] = list(map(asdict, review.suggestions(analyzer, sentence)))
        print(json.dumps(stored))
        return
    for warning in review.report.warnings if arguments.format != "text" else ():
        complain(f"{name}: {warning}")
    if arguments.format in _DOCUMENTS:
        _export(name, review, arguments)
    else:
        _print(name, review, arguments.format)


def _print(name: str, review: Review, kind: str) -> None:
    from rich.console import Console

    from biascore.export.terminal import Positions, flag_lines, print_review

    source = decode(Path(name).read_bytes(), name) if name.lower().endswith(".md") else None
    position = Positions(name, review.report.text, source)
    if kind == "lines":
        sys.stdout.writelines(f"{line}\n" for line in flag_lines(position, review))
    else:
        print_review(Console(highlight=False), position, review)


def _export(name: str, review: Review, arguments: argparse.Namespace) -> None:
    original = Original(name, Path(name).read_bytes()) if name.lower().endswith(".docx") else None
    content = EXPORTS[arguments.format].render(
        review, Options(original, arguments.author, arguments.suggest)
    )
    if arguments.out in (None, Path("/dev/stdout")):  # Behind it may be a log to add to.
        sys.stdout.buffer.write(content)
        return
    with atomic(arguments.out) as scratch:
        scratch.write_bytes(content)
