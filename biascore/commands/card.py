"""`biascore card`"""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from biascore.commands import options
from biascore.errors import InputError, complain
from biascore.models import registry
from biascore.models.manifest import is_ours, read_manifest
from biascore.research.data import BABE

_TESTS = ("findings", "news", "sentences", "types", "audit")
_DATA_OPTIONS = {"findings": "articles", "news": "news-data", "types": "types-data"}
_TEST_ROWS_ONLY = ("types", "audit")


def card(
    folder: Path,
    /,
    *,
    data: options.Data = BABE,
    articles: Path | None = None,
    news_data: Path | None = None,
    types_data: Path | None = None,
    only: Annotated[list[str] | None, Parameter(consume_multiple=True, choices=_TESTS)] = None,
    validation: bool = False,
    device: options.Device = "auto",
) -> None:
    """Score a finished model on test rows, and put the scores in its card.

    Args:
        folder: Made by `biascore train` or `train-findings`.
        articles: As for train-findings. Its test rows count.
        news_data: Labelled whole articles, such as BASIL.
        types_data: As for train-findings. Its test rows count.
        only: Run these tests, and keep the others' results.
        validation: Score the validation and tune rows instead, and store nothing.
    """
    from biascore.research.evaluation import card_tests, scorecard
    from biascore.research.evaluation.stored_tests import parse_cells, with_rows

    folder = folder.resolve()
    if not is_ours(folder):
        raise InputError(f"{folder} is not a model from `biascore train`. Use `biascore evaluate`.")
    given = {"findings": articles, "news": news_data, "sentences": data, "types": types_data}
    readers: dict[str, Callable[..., card_tests.Cases]] = {
        "findings": partial(card_tests.finding_cases, validation=validation),
        "news": partial(card_tests.news_cases, validation=validation),
        "sentences": partial(card_tests.sentence_cases, folder=folder, validation=validation),
        "types": card_tests.type_cases,
        "audit": lambda _: card_tests.audit_cases(),
    }
    # Every file is read first, so that a bad one is named before minutes of scoring.
    chosen = {t: readers[t](given.get(t)) for t in _chosen_tests(folder, only, given, validation)}
    for test in () if validation else chosen:
        card_tests.others_in(folder, test, chosen[test].data)
    unstored = {}
    for test, cases in chosen.items():
        model = registry.load_detector(str(folder), device=device)
        run = card_tests.score_cases(model, folder, cases)
        if validation:
            unstored[test] = parse_cells(run.predictions, test)
            continue
        card_tests.store_test(folder, test, run)
        for warning in run.settings.warnings:
            complain(f"warning: In the {test} test, {warning}")
    if validation:
        print("Scored on validation and tune rows, not test rows. Nothing was stored.\n")
        print(scorecard.as_markdown([with_rows(folder, unstored)]))
    else:
        print(scorecard.write_card(folder))


def _chosen_tests(
    folder: Path, tests: list[str] | None, given: Mapping[str, object], validation: bool
) -> list[str]:
    if tests is None:
        left_out = _TEST_ROWS_ONLY if validation else ()
        tests = [test for test in _TESTS if given.get(test, True) and test not in left_out]
    manifest = read_manifest(folder)
    for test in tests:
        if not given.get(test, True):
            raise InputError(f"The {test} test has no data. Give --{_DATA_OPTIONS[test]}.")
        if validation and test in _TEST_ROWS_ONLY:
            raise InputError(f"The {test} test has no validation rows. Leave it out of --only.")
    if validation and not tests:
        raise InputError("--validation has nothing to score. Name a test after --only.")
    if "findings" in tests and not manifest.findings:
        raise InputError(f"{folder.name} gives no findings. Leave out --articles.")
    if "types" in tests and not (manifest.findings or manifest.types):
        raise InputError(f"{folder.name} gives no types. Leave out --types-data.")
    return tests
