"""The `biascore` command."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Group, Parameter

from biascore import __version__
from biascore.commands.analyze import analyze
from biascore.commands.attention import attention, attention_study
from biascore.commands.audit import audit
from biascore.commands.benchmark import benchmark
from biascore.commands.card import card
from biascore.commands.compare import compare
from biascore.commands.corpus import corpus
from biascore.commands.cross_validate import cross_validate
from biascore.commands.dashboard import dashboard
from biascore.commands.evaluate import evaluate
from biascore.commands.results import results
from biascore.commands.serve import serve
from biascore.commands.train import train
from biascore.commands.train_findings import train_findings
from biascore.commands.train_rewording import train_rewording
from biascore.commands.tune import tune
from biascore.errors import BiascoreError, complain
from biascore.models.memory import collect_less_often

COMMANDS = {
    "For editors": (analyze, dashboard, serve),
    "For researchers": (
        corpus,
        compare,
        attention,
        attention_study,
        cross_validate,
        evaluate,
        results,
    ),
    "For maintainers": (train, train_findings, train_rewording, tune, card, audit, benchmark),
}


def _typed(default: object) -> str | None:
    """A default as one would type it, or nothing for a switch or an empty list."""
    if isinstance(default, tuple):
        return " ".join(default) or None
    return None if default is None or default is False else str(default)


app = App(
    name="biascore",
    help="Find biased wording in news.",
    version=f"biascore {__version__}",
    default_parameter=Parameter(negative=(), allow_repeating=True, show_default=_typed),
    group_commands=Group("Options", sort_key=len(COMMANDS)),
    result_action="return_int_as_exit_code_else_zero",
    suppress_keyboard_interrupt=False,
    exit_on_error=False,
    print_error=False,
)
app.register_install_completion_command()
for rank, (audience, commands) in enumerate(COMMANDS.items()):
    group = Group(audience, sort_key=rank)
    for place, command in enumerate(commands):
        app.command(
            command, alias="analyse" if command is analyze else (), group=group, sort_key=place
        )


def main(argv: Sequence[str] | None = None) -> int:
    collect_less_often()
    atexit.register(gc.freeze)  # The exit needs no collection either.
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A redirect on Windows has a small encoding, and what it lacks must not end the run.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return app(argv)
    except CycloptsError as error:
        complain(f"{' '.join(str(error).splitlines())} See --help.")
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
