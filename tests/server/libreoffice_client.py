"""Run by the Python that has LibreOffice's bridge. Prints what its own client finds, as JSON."""

import contextlib
import json
import subprocess
import sys
import uuid
from pathlib import Path

import uno  # noqa: F401  (It makes the com.sun.star modules importable.)
from com.sun.star.beans import PropertyValue
from com.sun.star.lang import DisposedException, Locale

sys.path.append(str(Path(__file__).parents[1] / "export"))
from libreoffice_driver import connect


def point_at(services, url, token):
    """These are the fields of the options dialog. The client is off until they are set."""
    node = "/org.openoffice.Office.Linguistic/GrammarChecking/LanguageTool"
    provider = services.createInstance("com.sun.star.configuration.ConfigurationProvider")
    settings = provider.createInstanceWithArguments(
        "com.sun.star.configuration.ConfigurationUpdateAccess",
        (PropertyValue("nodepath", 0, node, 0),),
    )
    settings.BaseURL, settings.Username, settings.ApiKey = url, "desk", token
    settings.IsEnabled = True
    settings.commitChanges()


def proofread(checker, paragraph):
    result = checker.doProofreading("1", paragraph, Locale("en", "GB", ""), 0, len(paragraph), ())
    return [
        {
            "offset": error.nErrorStart,
            "length": error.nErrorLength,
            "message": error.aShortComment,
            "replacements": error.aSuggestions,
        }
        for error in result.aErrors
    ]


def main(folder, url, token, paragraphs):
    pipe = uuid.uuid4().hex
    profile = f"-env:UserInstallation={(Path(folder) / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--norestore", f"--accept=pipe,name={pipe};urp;"]
    with subprocess.Popen(command, stdout=sys.stderr):
        services = connect(pipe).ServiceManager
        try:
            point_at(services, url, token)
            checker = services.createInstance("org.openoffice.lingu.LanguageToolGrammarChecker")
            found = [proofread(checker, paragraph) for paragraph in paragraphs]
        finally:
            with contextlib.suppress(DisposedException):
                services.createInstance("com.sun.star.frame.Desktop").terminate()
    print(json.dumps(found))


if __name__ == "__main__":
    main(**json.load(sys.stdin))
