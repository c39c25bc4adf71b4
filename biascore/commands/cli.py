"""The `biascore` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from biascore import __version__
from biascore.commands import (
    analyze,
    attention,
    audit,
    benchmark,
    card,
    corpus,
    cross_validate,
    dashboard,
    evaluate,
    results,
    serve,
    train,
    train_findings,
    train_rewording,
    train_types,
    tune,
)
from biascore.errors import BiascoreError, complain, printable

COMMANDS = (
    analyze,
    dashboard,
    serve,
    corpus,
    attention,
    train,
    train_findings,
    train_types,
    train_rewording,
    tune,
    card,
    audit,
    cross_validate,
    evaluate,
    results,
    benchmark,
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # It may quote a file's name that looks like a flag.


def main(argv: Sequence[str] | None = None) -> int:
    parser = _Parser(prog="biascore", description="Find biased wording in news.")
    parser.add_argument("--version", action="version", version=f"biascore {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in COMMANDS:
        command.add_to(commands)
    arguments = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A redirect on Windows has a small encoding, and what it lacks must not end the run.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return arguments.run(arguments)
    except BiascoreError as error:
        complain(str(error))
    except BrokenPipeError:  # As after `| head`: keep the final flush quiet too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        complain(f"{error}. Check the path and its permissions.")
    except KeyboardInterrupt:
        return 130
    return 2
