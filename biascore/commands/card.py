"""`biascore card`"""

import argparse
from pathlib import Path

from biascore.commands import options
from biascore.errors import InputError, complain
from biascore.models import registry
from biascore.models.manifest import is_ours, read_manifest

_TESTS = ("findings", "news", "sentences", "types", "audit")
_DATA_OPTIONS = {"findings": "articles", "news": "news_data", "types": "types_data"}
_TEST_ROWS_ONLY = ("types", "audit")


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "card", help="score a finished model on test rows, and put the scores in its card"
    )
    parser.add_argument(
        "model", type=Path, metavar="FOLDER", help="made by `biascore train` or `train-findings`"
    )
    options.add_data(parser)
    parser.add_argument("--articles", type=Path, help="as for train-findings; its test rows count")
    parser.add_argument("--news-data", type=Path, help="labelled whole articles, such as BASIL")
    parser.add_argument("--types-data", type=Path, help="as for train-types; its test rows count")
    parser.add_argument(
        "--only", nargs="*", choices=_TESTS, help="run these tests, and keep the others' results"
    )
    parser.add_argument(
        "--validation",
        action="store_true",
        help="score the validation and tune rows instead, to compare recipes; nothing is stored",
    )
    options.add_cache(parser)
    options.add_device(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from biascore.research.figures.scorecard import write_card

    folder = arguments.model.resolve()
    if not is_ours(folder):
        raise InputError(f"{folder} is not a model from `biascore train`. Use `biascore evaluate`.")
    if tests := _chosen_tests(folder, arguments):
        _score(folder, tests, arguments)
    if not arguments.validation:
        print(write_card(folder))
    return 0


def _chosen_tests(folder: Path, arguments: argparse.Namespace) -> list[str]:
    given = {test: getattr(arguments, option) for test, option in _DATA_OPTIONS.items()}
    tests = arguments.only
    if tests is None:
        left_out = _TEST_ROWS_ONLY if arguments.validation else ()
        tests = [test for test in _TESTS if given.get(test, True) and test not in left_out]
    manifest = read_manifest(folder)
    for test in tests:
        if not given.get(test, True):
            option = _DATA_OPTIONS[test].replace("_", "-")
            raise InputError(f"The {test} test has no data. Give --{option}.")
        if arguments.validation and test in _TEST_ROWS_ONLY:
            raise InputError(f"The {test} test has no validation rows. Leave it out of --only.")
    if arguments.validation and not tests:
        raise InputError("--validation has nothing to score. Name a test after --only.")
    if "findings" in tests and not manifest.findings:
        raise InputError(f"{folder.name} gives no findings. Leave out --articles.")
    if "types" in tests and not (manifest.findings or manifest.types):
        raise InputError(f"{folder.name} has no type head. Add one with `biascore train-types`.")
    return tests


def _score(folder: Path, tests: list[str], arguments: argparse.Namespace) -> None:
    from biascore.research.evaluation import card_tests
    from biascore.research.evaluation.stored_tests import parse_cells, with_rows
    from biascore.research.figures.scorecard import as_markdown

    validation = arguments.validation
    readers = {
        "findings": lambda: card_tests.finding_cases(arguments.articles, validation=validation),
        "news": lambda: card_tests.news_cases(arguments.news_data, validation=validation),
        "sentences": lambda: card_tests.sentence_cases(
            arguments.data, folder, validation=validation
        ),
        "types": lambda: card_tests.type_cases(arguments.types_data),
        "audit": card_tests.audit_cases,
    }
    # Every file is read first, so that a bad one is named before minutes of scoring.
    chosen = {test: readers[test]() for test in tests}
    for test in () if validation else chosen:
        card_tests.require_room(folder, test, chosen[test])

    model = registry.load_detector(str(folder), device=arguments.device)
    features = options.chosen_feature_cache(arguments) if arguments.cache else None
    unstored = {}
    for test, cases in chosen.items():
        scored = card_tests.score_cases(model, folder, cases, features)
        if validation:
            unstored[test] = parse_cells(scored, test)
            continue
        for warning in card_tests.store_test(model, folder, test, cases, scored):
            complain(f"warning: In the {test} test, {warning}")
    if validation:
        print("These are validation and tune rows, not test rows. Nothing was stored.\n")
        print(as_markdown([with_rows(folder, unstored)]))
