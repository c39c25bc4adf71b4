"""A dashboard server on this computer, and a visitor that speaks Streamlit's protocol to it.

The measuring scripts use this in place of a browser, which would take most of the processor.
"""

import json
import shutil
import socket
import subprocess
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from biascore.ui import page

if TYPE_CHECKING:
    from playwright.sync_api import Page

PAGES = tuple(page.PAGES)[1:]  # Analyse, the first, has no name in the address.
_FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)


class Fault(Exception):
    """The dashboard did something that it must not."""


@dataclass
class Server:
    port: int
    process: subprocess.Popen[bytes]

    def megabytes(self, key: str) -> int:
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        status = dict(line.split(":", 1) for line in lines)
        return round(int(status[key].split()[0]) * 1024 / 1e6)


@contextmanager
def running_server(biascore: Sequence[str | Path]) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [*biascore, "dashboard", "--no-browser", "--address=127.0.0.1", f"--port={port}"]
    with TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
        try:
            while process.poll() is None and not _is_listening(port):
                time.sleep(0.05)
            yield Server(port, process)
        finally:
            status = process.poll()
            process.kill()
            process.wait()
            log.seek(0)
            output = log.read().decode(errors="replace")
            if status is not None or "Traceback" in output:
                raise Fault(f"The server failed (status {status}):\n{output[-3000:]}")


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def browser_page(server: Server) -> Iterator["Page"]:
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "chromium-headless-shell")
    if not (chromium := next(filter(None, map(shutil.which, names)), None)):
        raise SystemExit("Chromium is not on PATH. Install it, and run this again.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        tab = browser.new_page(viewport={"width": 1280, "height": 880}, color_scheme="light")
        tab.set_default_timeout(300_000)
        tab.goto(f"http://127.0.0.1:{server.port}")
        yield tab


@dataclass
class Drawn:
    """What one run of a page's script drew."""

    errors: list[str] = field(default_factory=list)
    tabs: list[tuple[str, str]] = field(default_factory=list)  # Each is a widget's id and a label.
    relay: str = ""  # the id of the component that takes the Analyse page's requests
    fragment: str = ""
    replies: dict[str, Any] = field(default_factory=dict)


class Visitor:
    def __init__(self, connection: ClientConnection) -> None:
        self._connection, self._asked = connection, 0
        self.drawn = Drawn()
        self.received = b""  # All that the server sent in the last run.

    async def open(self, page: str, *widgets: WidgetState, fragment: str = "") -> Drawn:
        request = BackMsg()
        request.rerun_script.page_name = page
        request.rerun_script.fragment_id = fragment
        request.rerun_script.widget_states.widgets.extend(widgets)
        await self._connection.send(request.SerializeToString())
        self.drawn, self.received, tabs = Drawn(), b"", ""
        while True:
            self.received += (raw := await self._connection.recv(decode=False))
            message = ForwardMsg.FromString(raw)
            element, block = message.delta.new_element, message.delta.add_block
            if message.HasField("page_not_found"):
                raise Fault(f"There is no page {page!r}.")
            if element.HasField("exception"):
                raise Fault(f"The page {page!r} raised {element.exception.message!r}.")
            if element.HasField("alert") and element.alert.format == Alert.ERROR:
                self.drawn.errors.append(element.alert.body.replace("\\", ""))
            elif element.bidi_component.component_name == "biascore_relay":
                self.drawn.relay = element.bidi_component.id
                self.drawn.fragment = message.delta.fragment_id
                self.drawn.replies = json.loads(element.bidi_component.json)[1]
            elif block.HasField("tab_container"):
                tabs = block.tab_container.id
            elif block.HasField("tab") and tabs:
                self.drawn.tabs.append((tabs, block.tab.label))
            elif message.HasField("script_finished"):
                if message.script_finished in _FINISHED:
                    return self.drawn
                if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    raise Fault(f"The page {page!r} did not run.")

    async def open_every_tab(self, page: str) -> tuple[int, list[str]]:
        """How many tabs the page has, and the error messages that it showed."""
        first = await self.open(page)
        errors = list(first.errors)
        for widget, label in first.tabs:
            errors += (await self.open(page, WidgetState(id=widget, string_value=label))).errors
        return len(first.tabs), errors

    async def act(self, kind: str, **details: object) -> dict[str, Any]:
        """Gives the reply to one request of the Analyse page. See `biascore/ui/answers.py`."""
        if not self.drawn.relay:
            await self.open("")
        self._asked += 1
        asked = {"json": json.dumps({self._asked: {"kind": kind, **details}})}
        state = WidgetState(id=self.drawn.relay, json_value=json.dumps({"asked": asked}))
        drawn = await self.open("", state, fragment=self.drawn.fragment)
        if drawn.errors or str(self._asked) not in drawn.replies:
            raise Fault(f"The request {kind!r} was not answered. {' '.join(drawn.errors)}")
        return drawn.replies[str(self._asked)]

    async def must(self, kind: str, **details: object) -> dict[str, Any]:
        """Like `act`, but a refusal is a fault."""
        reply = await self.act(kind, **details)
        if "problem" in reply:
            raise Fault(f"The request {kind!r} failed: {reply['problem']}")
        return reply


@asynccontextmanager
async def visiting(server: Server) -> AsyncIterator[Visitor]:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    patient: dict[str, Any] = {"max_size": None, "open_timeout": 120, "ping_interval": None}
    async with connect(address, proxy=None, **patient) as connection:
        yield Visitor(connection)
