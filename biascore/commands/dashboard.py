"""`biascore dashboard`"""

import argparse
import os

from biascore.commands import options
from biascore.storage.paths import APP, CORPUS_SETTING


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser("dashboard", help="open the dashboard in a browser")
    parser.add_argument("--port", type=options.positive, help="default: 8501, or the next free one")
    parser.add_argument("--address", help="default: localhost, which only this computer can reach")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--corpus", metavar="FOLDER", help="show this output of `biascore corpus`")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from biascore.ui.server import serve

    if arguments.corpus:
        os.environ[CORPUS_SETTING] = arguments.corpus
    settings = {
        "server.port": arguments.port,
        "server.address": arguments.address,
        "server.headless": arguments.no_browser,
    }
    serve(APP / "app.py", {name: value for name, value in settings.items() if value})
    return 0
