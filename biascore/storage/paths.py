"""Where the pages and bundled assets are: inside the installed package, or beside it."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
APP = _PACKAGE / "_app" if (_PACKAGE / "_app" / "app.py").is_file() else _PACKAGE.parent
ASSETS = APP / "assets"
MODELS = ASSETS / "models"
RESULTS = ASSETS / "results"
STYLE_SETTING = "BIASCORE_STYLE"  # names the house style that every visitor gets
CORPUS_SETTING = "BIASCORE_CORPUS"  # names a folder for the Corpus page
