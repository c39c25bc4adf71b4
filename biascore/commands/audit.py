"""`biascore audit`"""

from pathlib import Path

from biascore.commands import options
from biascore.errors import InputError, complain
from biascore.models import registry


def audit(
    *,
    detector: options.Detector = registry.DEFAULT,
    threshold: options.Threshold = None,
    data: str | None = None,
    failures: bool = False,
    out: Path | None = None,
    device: options.Device = "auto",
) -> int:
    """Check that a detector treats groups alike, and plain reports as plain.

    The exit status is 1 if the detector fails a check.

    Args:
        data: Labelled rows with a leaning column, such as BABE, for errors by leaning.
        failures: List the cases that went wrong.
        out: A CSV file for every score.
    """
    from biascore.research.data.sentences import load_dataset
    from biascore.research.evaluation import audit as suite
    from biascore.research.evaluation import scoring
    from biascore.research.evaluation.measures import leaning_measures
    from biascore.research.evaluation.runs import example_rows, write_rows
    from biascore.research.evaluation.scorecard import Section
    from biascore.research.evaluation.stored_findings import Thresholds
    from biascore.research.evaluation.stored_tests import parse_cells

    dataset = load_dataset(data) if data else None
    labelled = (dataset.test or dataset.rows) if dataset else ()
    if dataset and labelled and not any(row.leaning for row in labelled):
        raise InputError(f"{dataset.name} gives no outlet's leaning. Add a column named leaning.")
    model = registry.load_detector(detector, device=device)
    for warning in model.warnings:
        complain(f"warning: {warning}")
    threshold = model.threshold if threshold is None else threshold
    thresholds = Thresholds(model.threshold, model.finding_threshold).at(threshold)

    cases = suite.with_ties(suite.audit_sentences(), model)
    scored = scoring.predictions(model.name, model, cases).assign(threshold=threshold)
    if out:
        write_rows(out, scored.assign(text=cases["text"]))
    rows = parse_cells(scored, "audit")
    found = {"audit": list(suite.audit_measures(rows, thresholds))}
    if labelled:
        by_outlet = scoring.predictions(model.name, model, example_rows(labelled))
        found["leaning"] = list(leaning_measures(by_outlet, threshold))
    for key, measures in found.items():
        section = Section(key, {model.name: measures})
        table = section.table().to_string(index=False)
        print(f"{section.title}, at a threshold of {threshold:g}\n{table}\n")
    if failures:
        for row in suite.audit_failures(rows, thresholds).to_dict("records"):
            findings = f"  [{row['findings']}]" if row.get("findings") else ""
            case = f"{row['check']}, case {row['case']}"
            print(f"{case}: {row['probability']:.3f}  {row['text']}{findings}")
    return int(any(measure.fails for measure in found["audit"]))
