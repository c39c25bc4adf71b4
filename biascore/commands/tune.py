"""`biascore tune`"""

from dataclasses import replace
from pathlib import Path

from biascore.errors import InputError
from biascore.models import registry
from biascore.models.manifest import (
    USUAL_THRESHOLD,
    is_ours,
    read_manifest,
    read_seen,
    write_manifest,
    write_seen,
)


def tune(folder: Path, /, *, news_data: Path, articles: Path | None = None) -> None:
    """Pick a trained model's default thresholds.

    Args:
        folder: Made by `biascore train` or `train-findings`.
        news_data: Labelled whole articles. Only the `tune` split is read.
        articles: As for train-findings. Only its validation rows are read.
    """
    folder = folder.resolve()
    if not is_ours(folder):
        raise InputError(f"{folder} is not a model from `biascore train`. Give such a folder.")
    if articles and not read_manifest(folder).findings:
        raise InputError(f"{folder.name} gives no findings. Leave out --articles.")

    from biascore.research.data.sentences import wording_id
    from biascore.research.evaluation import card_tests, tuning
    from biascore.research.evaluation.stored_tests import parse_cells
    from biascore.research.figures.tables import formatted
    from biascore.research.training.calibration import best_threshold

    cases = {"news": card_tests.news_cases(news_data, validation=True)}
    if cases["news"].rows["label"].nunique() < 2:
        raise InputError(f"{news_data} needs biased and unbiased sentences. Add some.")
    if articles:
        cases["findings"] = card_tests.finding_cases(articles, validation=True)
    model = registry.load_detector(str(folder), device="cpu")
    scored = {test: card_tests.score_cases(model, folder, part) for test, part in cases.items()}
    rows = {test: parse_cells(run.predictions, test) for test, run in scored.items()}

    current = read_manifest(folder).threshold
    threshold = best_threshold(rows["news"], None if current == USUAL_THRESHOLD else current)
    source: dict[str, str | int] = {"name": news_data.name, "rows": len(rows["news"])}
    manifest = replace(read_manifest(folder), threshold=threshold, threshold_data=source)
    outcome = f"The default threshold is now {threshold:.2f}"
    if head := manifest.findings:
        trials = tuning.finding_trials(threshold, rows["news"], rows.get("findings"))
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
