"""Starting Streamlit from the command line."""

from collections.abc import Mapping
from pathlib import Path

from streamlit.web import cli


def serve(app: Path, settings: Mapping[str, object]) -> None:
    """Streamlit reads `.streamlit/config.toml` beside `app`, whatever the working folder."""
    flags = [f"--{name}={value}" for name, value in settings.items()]
    cli.main(["run", str(app), *flags], prog_name="streamlit", standalone_mode=False)
