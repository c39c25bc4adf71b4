"""`biascore dashboard`"""

import os

from biascore.commands import options
from biascore.storage.paths import APP, CORPUS_SETTING


def dashboard(
    *,
    port: options.Port | None = None,
    address: str | None = None,
    no_browser: bool = False,
    corpus: str | None = None,
) -> None:
    """Open the dashboard in a browser.

    Args:
        port: By default 8501, or the next free one.
        address: By default localhost, which only this computer can reach.
        no_browser: Only print the address.
        corpus: Show this output folder of `biascore corpus`.
    """
    from biascore.ui.server import serve

    if corpus:
        os.environ[CORPUS_SETTING] = corpus
    settings = {"server.port": port, "server.address": address, "server.headless": no_browser}
    serve(APP / "app.py", {name: value for name, value in settings.items() if value})
