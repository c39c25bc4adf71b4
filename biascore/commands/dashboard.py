"""`biascore dashboard`"""

import os

from biascore.commands import options
from biascore.storage.paths import APP, CORPUS_SETTING, STYLE_SETTING


def dashboard(
    *,
    port: options.Port | None = None,
    address: str | None = None,
    no_browser: bool = False,
    style: str | None = None,
    corpus: str | None = None,
) -> None:
    """Open the dashboard in a browser.

    Args:
        port: By default 8501, or the next free one.
        address: By default localhost, which only this computer can reach.
        no_browser: Only print the address.
        style: Give every visitor this house style, as a spreadsheet or a list.
        corpus: Show this output folder of `biascore corpus`.
    """
    from biascore.style import summary
    from biascore.ui.server import serve
    from biascore.ui.workspace import desk_rules

    if style:
        os.environ[STYLE_SETTING] = style
    if rules := desk_rules():
        print(f"The desk's house style has {summary(rules)}.")
    if corpus:
        os.environ[CORPUS_SETTING] = corpus
    settings = {"server.port": port, "server.address": address, "server.headless": no_browser}
    serve(APP / "app.py", {name: value for name, value in settings.items() if value})
