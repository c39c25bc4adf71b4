"""Run by the Python that has LibreOffice's bridge. Prints what it sees in each file, as JSON."""

import contextlib
import json
import subprocess
import sys
import time
import uuid
from pathlib import Path

import uno
from com.sun.star.awt.FontWeight import NORMAL
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.lang import DisposedException


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(1200):
        with contextlib.suppress(NoConnectException):
            return resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
        time.sleep(0.1)
    raise TimeoutError("LibreOffice did not start.")


def items(collection):
    enumeration = collection.createEnumeration()
    while enumeration.hasMoreElements():
        yield enumeration.nextElement()


def paragraphs(text):
    """Each paragraph's style, and its stretches of text."""
    for item in items(text):
        if item.supportsService("com.sun.star.text.TextTable"):
            for name in item.getCellNames():
                yield from paragraphs(item.getCellByName(name))
        else:
            yield item.ParaStyleName, [p for p in items(item) if p.TextPortionType == "Text"]


def view(services, desktop, path, command):
    document = desktop.loadComponentFromURL(
        path.as_uri(), "_blank", 0, (PropertyValue("Hidden", 0, True, 0),)
    )
    notes = (
        f
        for f in items(document.TextFields)
        if f.supportsService("com.sun.star.text.textfield.Annotation")
    )
    comments = [(note.Author, note.Anchor.String, note.Content) for note in notes]
    dispatcher = services.createInstance("com.sun.star.frame.DispatchHelper")
    dispatcher.executeDispatch(document.CurrentController.Frame, f".uno:{command}", "", 0, ())
    found = [p for text in (document.Text, *document.Footnotes) for p in paragraphs(text)]
    looks = [(p.String, p.CharWeight > NORMAL, p.HyperLinkURL) for _, own in found for p in own]
    header = document.StyleFamilies.getByName("PageStyles").getByName("Standard").HeaderText
    seen = {
        "paragraphs": [(style, "".join(p.String for p in own)) for style, own in found],
        "comments": comments,
        "objects": {
            "header": header and header.String,
            "bold": "".join(text for text, is_bold, _ in looks if is_bold),
            "links": {
                url: "".join(t for t, _, own in looks if own == url) for *_, url in looks if url
            },
            "tables": document.TextTables.Count,
            "pictures": document.DrawPage.Count,
        },
    }
    document.close(True)
    return seen


def main(folder):
    pipe = uuid.uuid4().hex
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--norestore", f"--accept=pipe,name={pipe};urp;"]
    with subprocess.Popen(command, stdout=sys.stderr):
        services = connect(pipe).ServiceManager
        desktop = services.createInstance("com.sun.star.frame.Desktop")
        try:
            seen = {
                path.stem: {
                    action: view(services, desktop, path, f"{action}AllTrackedChanges")
                    for action in ("Accept", "Reject")
                }
                for path in folder.glob("*.docx")
            }
        finally:
            with contextlib.suppress(DisposedException):
                desktop.terminate()
    print(json.dumps(seen))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
