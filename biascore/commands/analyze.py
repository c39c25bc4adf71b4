"""`biascore analyze`"""

import json
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from biascore.analyzer import Analyzer, check_text
from biascore.commands import options
from biascore.errors import InputError, complain
from biascore.export.exports import DEFAULT_AUTHOR, EXPORTS, Options, Original
from biascore.export.points import open_points
from biascore.report.levels import Level
from biascore.review import Review
from biascore.storage import atomic
from biascore.text.decoding import decode
from biascore.text.documents import SUFFIXES, Reading, open_document, open_file
from biascore.text.formats.limits import MAX_FILE_BYTES

_DOCUMENTS = ("html", "docx", "csv", "findings")


def analyze(
    files: Annotated[list[str], Parameter(help=f"{', '.join(SUFFIXES)}, or - for standard input.")],
    /,
    *,
    format: Literal["text", "lines", "json", "html", "docx", "csv", "findings"] = "text",
    out: Path | None = None,
    suggest: bool = False,
    author: str = DEFAULT_AUTHOR,
    min_level: Level | None = None,
    fail_on: Level | None = None,
    fail_above: options.Share | None = None,
    how: options.Checking = options.AS_USUAL,
    float32: bool = False,
) -> int:
    """Find biased wording in articles.

    The exit status is 0, or 1 when --fail-on or --fail-above is passed, or 2 for bad input.

    Args:
        format: `lines` is file:line:column for each finding, and `json` one line for each file.
            `csv` is a table of sentences, and `findings` a table of findings.
        out: The file for html, docx, csv or findings.
        suggest: In docx, make each sure first fix a tracked change. In json, score each fix.
        author: The author of a Word file's comments.
        min_level: Show nothing milder. By default, text and docx leave notes out. json has all.
        fail_on: Exit with 1 if anything is at this level or above.
        fail_above: Exit with 1 if more than this share (0.1 or 10%) of a file's sentences are
            flagged in the writer's own words.
        float32: On CUDA, use full precision, as the default model and a CPU always do.
    """
    _check_output(files, how.style, format, out)
    rules = how.read_style()
    analyzer, status = None, 0
    for name in files:
        try:
            text, layout_warning = _read(name)
        except InputError as error:  # One bad file does not hold up the others.
            complain(str(error))
            status = 2
            continue
        analyzer = analyzer or how.load(float32=float32)
        report = analyzer.analyze(text, style=rules, profile=how.profile)
        if layout_warning:
            report = replace(report, warnings=(layout_warning, *report.warnings))
        review = Review.of(report)
        if how.threshold is not None:
            review = review.at_threshold(how.threshold)
        for warning in () if format in ("text", "json") else review.report.warnings:
            complain(f"{name}: {warning}")
        if format == "json":
            _print_json(name, review, analyzer if suggest else None)
        elif format in _DOCUMENTS:
            _export(name, review, format, out, Options(None, author, suggest, min_level))
        else:
            _print(name, review, format, min_level)
        if fail_on and (failing := len(open_points(review, fail_on))):
            complain(f"{name} has {failing:,} at the level {fail_on} or above.")
            status = max(status, 1)
        share = review.open_writer / len(review.report.sentences)
        if fail_above is not None and share > fail_above:
            complain(
                f"{name} has {share:.1%} of its sentences flagged in the writer's own "
                f"words, above the limit of {fail_above:.1%}."
            )
            status = max(status, 1)
    return status


def _check_output(
    files: list[str], styles: tuple[Path, ...], format: str, out: Path | None
) -> None:
    if format not in _DOCUMENTS:
        if out:
            kinds = ", ".join(_DOCUMENTS)
            raise InputError(f"--out goes with these formats: {kinds}. Redirect other output.")
    elif len(files) > 1:
        raise InputError(
            f"--format {format} takes one file. "
            "Use text, lines or json, or `biascore corpus` for a table of many files."
        )
    elif format == "docx" and not out:
        raise InputError("--format docx writes a file. Name it with --out.")
    if out and out.is_dir():
        raise InputError(f"--out names a folder ({out}). Give a file's name.")
    articles = (Path("/dev/stdin" if name == "-" else name) for name in files)
    for source in (*articles, *styles):
        if out and out.is_file() and source.exists() and out.samefile(source):
            raise InputError(f"--out names the input {out}, which would be lost. Choose another.")


def _read(name: str) -> Reading:
    if name == "-":
        reading = open_document(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "standard input")
    else:
        reading = open_file(Path(name))
    try:
        check_text(reading.text)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    return reading


def _print_json(name: str, review: Review, scorer: Analyzer | None) -> None:
    stored = {"file": name, **review.to_dict()}
    if scorer:
        for entry, sentence in zip(stored["sentences"], review.report.sentences, strict=True):
            entry["suggestions"] = list(map(asdict, review.suggestions(scorer, sentence)))
    print(json.dumps(stored))


def _print(name: str, review: Review, kind: str, least: Level | None) -> None:
    from rich.console import Console

    from biascore.export.terminal import Positions, flag_lines, print_review

    source = decode(Path(name).read_bytes(), name) if name.lower().endswith(".md") else None
    position = Positions(name, review.report.text, source)
    if kind == "lines":
        sys.stdout.writelines(f"{line}\n" for line in flag_lines(position, review, least or "note"))
    else:
        print_review(Console(highlight=False), position, review, least or "query")


def _export(name: str, review: Review, format: str, out: Path | None, wanted: Options) -> None:
    original = Original(name, Path(name).read_bytes()) if name.lower().endswith(".docx") else None
    content = EXPORTS[format].render(review, replace(wanted, original=original))
    if out in (None, Path("/dev/stdout")):  # Behind it may be a log to add to.
        sys.stdout.buffer.write(content)
        return
    with atomic(out) as scratch:
        scratch.write_bytes(content)
