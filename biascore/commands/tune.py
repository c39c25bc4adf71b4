"""`biascore tune`"""

import argparse
from dataclasses import replace
from pathlib import Path

from biascore.commands import options
from biascore.errors import InputError, complain
from biascore.models import registry
from biascore.models.manifest import is_ours, read_manifest, read_seen, write_manifest, write_seen


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser("tune", help="pick a trained model's default thresholds")
    parser.add_argument(
        "model", type=Path, metavar="FOLDER", help="made by `biascore train` or `train-findings`"
    )
    parser.add_argument(
        "--news-data", type=Path, help="labelled whole articles; only the `tune` split is read"
    )
    parser.add_argument(
        "--articles", type=Path, help="as for train-findings; only its validation rows are read"
    )
    parser.add_argument("--speed-data", help="no longer needed; accepted and ignored")
    parser.add_argument("--seed", type=options.seed, help="no longer needed; accepted and ignored")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    folder = arguments.model.resolve()
    if not is_ours(folder):
        raise InputError(f"{folder} is not a model from `biascore train`. Give such a folder.")
    if not arguments.news_data and (arguments.articles or not arguments.speed_data):
        raise InputError("There is nothing to tune on. Give --news-data.")
    if arguments.articles and not read_manifest(folder).findings:
        raise InputError(f"{folder.name} gives no findings. Leave out --articles.")
    if arguments.speed_data:
        complain("--speed-data does nothing now: models need no tuning for speed.")
    if arguments.seed is not None:
        complain("--seed does nothing now: tuning draws no sample.")
    if arguments.news_data:
        _tune(folder, arguments.news_data, arguments.articles)
    return 0


def _tune(folder: Path, news_data: Path, articles: Path | None) -> None:
    from biascore.research.data.sentences import wording_id
    from biascore.research.evaluation import card_tests, tuning
    from biascore.research.evaluation.stored_tests import FINDINGS, NEWS, parse_cells
    from biascore.research.figures.tables import formatted
    from biascore.research.training.calibration import best_threshold

    cases = {NEWS: card_tests.news_cases(news_data, validation=True)}
    if cases[NEWS].rows["label"].nunique() < 2:
        raise InputError(f"{news_data} needs biased and unbiased sentences. Add some.")
    if articles:
        cases[FINDINGS] = card_tests.finding_cases(articles, validation=True)
    model = registry.load_detector(str(folder), device="cpu")
    rows = {t: parse_cells(card_tests.score_cases(model, folder, c), t) for t, c in cases.items()}

    threshold = best_threshold(rows[NEWS])
    source: dict[str, str | int] = {"name": news_data.name, "rows": len(rows[NEWS])}
    manifest = replace(read_manifest(folder), threshold=threshold, threshold_data=source)
    outcome = f"The default threshold is now {threshold:.2f}"
    if head := manifest.findings:
        trials = tuning.finding_trials(threshold, rows[NEWS], rows.get(FINDINGS))
        chosen = tuning.choose_finding_threshold(trials, head.threshold)
        shown = trials[(trials.index % 5 == 0) | (trials["Threshold"] == chosen)]
        print(f"Thresholds for findings\n{formatted(shown).to_string(index=False)}\n")
        manifest = replace(manifest, findings=replace(head, threshold=chosen))
        outcome += f" for sentences, and {chosen:.2f} for findings"
    # The rows are recorded first, so that a kill cannot leave a tuned model that denies them.
    used = (wording_id(text) for part in cases.values() for text in part.rows["text"])
    write_seen(folder, dict.fromkeys(used, "validation") | read_seen(folder))
    write_manifest(folder, manifest)
    print(f"{outcome}.")
    if (folder / "README.md").exists():
        print(f"`biascore card {folder} --only` brings the card's tables up to date.")
