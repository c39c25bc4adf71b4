"""Just enough of the Hugging Face hub and its Xet storage, on loopback."""

import hashlib
import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_CHUNK = 32 * 1024


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append(self.path)
        fault = hub.fault if re.search(hub.faulty, f"{self.command} {self.path}") else None
        if fault == "silent":
            hub.closing.wait()
        if fault in ("down", "silent"):
            return
        status, headers, body = self._xet() if self.path.startswith("/xet/") else self._file()
        if isinstance(fault, int):
            status, headers, body = fault, hub.fault_headers, b""
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            with suppress(ConnectionError):
                self._send(body, fault)

    do_HEAD = do_GET

    def _send(self, body, fault):
        if fault in ("cut off", "stalled"):
            body = body[: len(body) // 2]
        for start in range(0, len(body), _CHUNK):
            self.wfile.write(body[start : start + _CHUNK])
            if fault == "slow":
                self.server.closing.wait(0.05)
        if fault == "stalled":
            self.server.closing.wait()

    def _file(self):
        hub = self.server
        found = re.match(
            r"(?:/api/models|/api/datasets|/datasets)?/([^/]+/[^/?]+)/?(\w*)/?([^/?]*)/?([^?]*)",
            self.path,
        )
        folder = found and hub.repositories.get(found[1])
        if not folder:
            return 403, {}, b""
        commit = found[3] if len(found[3]) == 40 else hub.commit
        sizes = {str(f.relative_to(folder)): f.stat().st_size for f in folder.rglob("*.*")}
        if found[2] == "tree":
            files = [{"type": "file", "path": f, "size": n, "oid": "0"} for f, n in sizes.items()]
            return 200, {}, json.dumps(files).encode()
        if found[2] != "resolve":
            facts = {"id": found[1], "sha": commit, "siblings": [{"rfilename": f} for f in sizes]}
            return 200, {}, json.dumps(facts).encode()
        body = (folder / found[4]).read_bytes()
        digest = hashlib.sha256(body).hexdigest()
        headers = {"ETag": digest, "X-Repo-Commit": commit}
        if hub.xet:
            hub.stored[digest] = body
            headers |= {"X-Xet-Hash": digest, "X-Xet-Refresh-Route": f"{hub.url}/xet/token"}
        return 200, headers, body

    def _xet(self):
        """Each file is one block of uncompressed chunks."""
        hub, digest = self.server, self.path.rpartition("/")[2]
        if digest == "token":
            headers = {"Cas-Url": f"{hub.url}/xet", "Access-Token": "a", "Token-Expiration": 2**33}
            return 200, {f"X-Xet-{name}": value for name, value in headers.items()}, b"{}"
        if "/v2/" in self.path or digest not in hub.stored:
            return 404, {}, b""
        data = hub.stored[digest]
        chunks = [data[start : start + _CHUNK] for start in range(0, len(data), _CHUNK)]
        block = b"".join((b"\0" + len(c).to_bytes(3, "little")) * 2 + c for c in chunks)
        if "/block/" in self.path:
            return 206, {}, block
        if not self.headers.get("Range", "bytes=0-").startswith("bytes=0-"):
            return 416, {}, b""
        span = {"start": 0, "end": len(chunks)}
        place = {"url": f"{hub.url}/xet/block/{digest}"}
        place |= {"range": span, "url_range": {"start": 0, "end": len(block) - 1}}
        plan = {
            "offset_into_first_range": 0,
            "terms": [{"hash": digest, "unpacked_length": len(data), "range": span}],
            "fetch_info": {digest: [place]},
        }
        return 200, {"Content-Type": "application/json"}, json.dumps(plan).encode()

    def log_message(self, *_):
        pass


@contextmanager
def mock_hub(repositories):
    """It refuses what is not in `.repositories`. `.requests` lists what was asked of it.

    `.fault` is a status (sent with `.fault_headers`), "down", "silent", "cut off", "stalled" or
    "slow". It strikes the requests whose method and path match `.faulty`.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.repositories, server.requests, server.commit = repositories, [], "0" * 40
        server.fault, server.faulty, server.fault_headers = None, "", {}
        server.xet, server.stored, server.closing = False, {}, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
