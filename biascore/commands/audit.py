"""`biascore audit`"""

import argparse
from pathlib import Path

from biascore.commands import options
from biascore.errors import InputError, complain
from biascore.models import registry


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "audit",
        help="check that a detector treats groups alike, and plain reports as plain",
        description="Runs a behaviour suite. The exit status is 1 if the detector fails a check.",
    )
    parser.add_argument(
        "--detector", default=registry.DEFAULT, metavar="MODEL", help="a name, hub id or folder"
    )
    parser.add_argument("--threshold", type=options.probability, help="instead of the detector's")
    parser.add_argument(
        "--data", help="labelled rows with a leaning column, such as BABE, for errors by leaning"
    )
    parser.add_argument("--failures", action="store_true", help="list the cases that went wrong")
    parser.add_argument("--out", type=Path, metavar="FILE", help="save every score, as CSV")
    options.add_device(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from biascore.research.data.sentences import load_dataset
    from biascore.research.evaluation import audit, scoring
    from biascore.research.evaluation.measures import leaning_measures
    from biascore.research.evaluation.runs import example_rows, write_rows
    from biascore.research.evaluation.scorecard import LEANING, Section
    from biascore.research.evaluation.stored_findings import Thresholds
    from biascore.research.evaluation.stored_tests import AUDIT, parse_cells
    from biascore.research.figures.scorecard import section_table

    data = arguments.data and load_dataset(arguments.data)
    labelled = (data.test or data.rows) if data else ()
    if labelled and not any(row.leaning for row in labelled):
        raise InputError(f"{data.name} gives no outlet's leaning. Add a column named leaning.")
    model = registry.load_detector(arguments.detector, device=arguments.device)
    for warning in model.warnings:
        complain(f"warning: {warning}")
    threshold = model.threshold if arguments.threshold is None else arguments.threshold
    thresholds = Thresholds(model.threshold, model.finding_threshold).at(threshold)

    cases = audit.audit_sentences()
    readings = scoring.read(model, list(cases["text"]))
    scored = scoring.predictions(model.name, model, cases, readings).assign(threshold=threshold)
    if arguments.out:
        write_rows(arguments.out, scored.assign(text=cases["text"]))
    rows = parse_cells(scored, AUDIT)
    found = {AUDIT: list(audit.audit_measures(rows, thresholds))}
    if labelled:
        by_outlet = scoring.with_probabilities(model, example_rows(labelled))
        found[LEANING] = list(leaning_measures(by_outlet, threshold))
    for key, measures in found.items():
        section = Section(key, {model.name: measures})
        table = section_table(section).to_string(index=False)
        print(f"{section.title}, at a threshold of {threshold:g}\n{table}\n")
    if arguments.failures:
        for row in audit.audit_failures(rows, thresholds).to_dict("records"):
            findings = f"  [{row['findings']}]" if row.get("findings") else ""
            case = f"{row['check']}, case {row['case']}"
            print(f"{case}: {row['probability']:.3f}  {row['text']}{findings}")
    return int(any(measure.fails for measure in found[AUDIT]))
