import os
import socket
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from elmbench.data.load import load_dataset
from elmbench.data.sources import download
from elmbench.data.spec import DataSpec
from elmbench.errors import DataError


def _folder(variable):
    if not Path(os.environ.get(variable) or "/no such folder").is_dir():
        pytest.skip(f"needs files that the project does not carry: set {variable} to their folder")
    return Path(os.environ[variable])


@pytest.fixture
def samples():
    return _folder("ELMBENCH_TEST_SAMPLES")


@pytest.fixture
def recorded_openml():
    return _folder("ELMBENCH_TEST_OPENML")


@pytest.fixture
def read(tmp_path):
    """Loads text or bytes as a data file, with any keys of a config entry."""

    def read(content, file="data.csv", **keys):
        (tmp_path / file).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_dataset(DataSpec(name="data", path=file, **keys), tmp_path)

    return read


@pytest.fixture
def refusal(read):
    """The message with which a data file is refused."""

    def refusal(content, **keys):
        with pytest.raises(DataError) as caught:
            read(content, **keys)
        return str(caught.value)

    return refusal


class Server(ThreadingHTTPServer):
    """Answers each path from a script of replies, of which the last repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = {}
        self.hits = defaultdict(int)
        self.closing = threading.Event()

    def handle_error(self, request, client_address):
        """A client that gives up on a stalled reply is expected."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        script = self.server.replies.get(path, [404])
        reply = script[min(self.server.hits[path], len(script) - 1)]
        self.server.hits[path] += 1
        match reply:
            case bytes():
                self._send(200, reply)
            case int():
                self._send(reply, b"<html><body>Something went wrong</body></html>")
            case ("retry after", seconds):
                self._send(429, b"", retry_after=seconds)
            case ("typed", content_type, body):
                self._send(200, body, content_type=content_type)
            case (int() as status, body):
                self._send(status, body)
            case ("cut off", body):
                self._send(200, body[: len(body) // 2], len(body))
            case ("stall midway", body):
                self._send(200, body[: len(body) // 2], len(body))
                self.server.closing.wait()
            case "stall":
                self.server.closing.wait()
            case "trickle" | "endless refusal":
                self._send(200 if reply == "trickle" else 503, b"", 10**6)
                while not self.server.closing.wait(0.01):
                    self.wfile.write(b"1")

    def _send(self, status, body, length=None, content_type="text/plain; charset=utf-8", retry_after=None):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        if retry_after is not None:
            self.send_header("Retry-After", str(retry_after))
        self.send_header("Content-Length", str(length or len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ELMBENCH_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def server(cache, monkeypatch):
    """Allows connections, but only to a loopback server, which also stands in for OpenML."""
    server = Server()
    resolve = socket.getaddrinfo

    def loopback_only(host, port, *rest, **options):
        assert (host, port) == server.server_address, f"a test tried to reach {host}"
        return resolve(host, port, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.setattr(download, "RETRY", download.RETRY.new(backoff_factor=0))
    monkeypatch.setenv("ELMBENCH_OPENML_SERVER", f"{server.url}/api/v1/xml")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("ELMBENCH_OFFLINE")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()
