"""Just enough of the Hugging Face hub, on loopback."""

import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = self._content()
        fault = self.server.fault if re.search(self.server.faulty, self.path) else None
        if fault == "down":
            return
        status = fault if isinstance(fault, int) else 200 if body else 403
        self.send_response(status)
        body = body if status == 200 else b""
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2] if fault == "cut off" else body)

    do_HEAD = do_GET

    def _content(self):
        found = re.match(
            r"(?:/api/models|/datasets)?/([^/]+/[^/]+)/(tree|resolve)/[^/?]+/?([^?]*)", self.path
        )
        folder = found and self.server.repositories.get(found[1])
        if not folder:
            return None
        if found[2] == "resolve":
            return (folder / found[3]).read_bytes()
        files = [{"type": "file", "path": f.name, "size": 1, "oid": "0"} for f in folder.iterdir()]
        return json.dumps(files).encode()

    def log_message(self, *_):
        pass


@contextmanager
def mock_hub(repositories):
    """It refuses what is not in `.repositories`. `.requests` lists what was asked of it.

    `.fault` is a status, "down" or "cut off", for the paths that match `.faulty`.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.repositories, server.requests = repositories, []
        server.fault, server.faulty = None, ""
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
