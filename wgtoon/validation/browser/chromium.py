"""Finds Chromium, and calls functions of page.js in it through a server on loopback."""

import json
import mimetypes
import os
import queue
import secrets
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import Path
from typing import Any

from wgsl.support.cache import scratch_folder
from wgsl.support.errors import GpuError, MissingToolError
from wgtoon.validation.programs import Program, find_program, running

HOW_TO_GET_CHROMIUM = (
    "Install Chromium or Chrome, as with `apt install chromium`, and put it on PATH or name it in "
    "WGTOON_CHROMIUM."
)

_CANDIDATES = (
    *("chromium", "chromium-browser", "google-chrome", "chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
_FLAGS = (
    *("--headless", "--no-first-run", "--password-store=basic", "--use-mock-keychain"),
    *("--enable-unsafe-webgpu", "--enable-unsafe-swiftshader", "--disable-gpu-watchdog"),
    # It has nothing to do with any other machine.
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
_START_SECONDS, _CALL_SECONDS = 60, 600


def find_chromium() -> Program | None:
    return find_program("WGTOON_CHROMIUM", _CANDIDATES, oldest=())


def require_chromium() -> Program:
    if chromium := find_chromium():
        return chromium
    raise MissingToolError(f"Chromium was not found. {HOW_TO_GET_CHROMIUM}")


class Page(ThreadingHTTPServer):
    """The page posts each result, and the reply to that is its next call."""

    block_on_close = False

    def __init__(self, name: str) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.name = name
        # Other users of this machine can reach the port, but cannot guess this.
        self.prefix = f"/{secrets.token_hex(16)}/"
        self.files = {
            "index.html": b'<!doctype html><body><script type="module" src="page.js"></script>',
            "page.js": (files("wgtoon.validation.browser") / "page.js").read_bytes(),
        }
        """What the page can fetch."""
        self.calls: queue.Queue[bytes] = queue.Queue()
        self.results: queue.Queue[tuple[str, bytes]] = queue.Queue()
        self._lock = threading.Lock()
        self._failure = ""

    def call(self, function: str, *arguments: object) -> Any:
        """Gives its JSON data, or its bytes. What it throws becomes a `GpuError`."""
        with self._lock:
            self.calls.put(json.dumps([function, *arguments]).encode())
            kind, body = self.next_result(_CALL_SECONDS)
        if kind == "error":
            raise GpuError(body.decode(errors="replace"))
        return json.loads(body) if kind == "json" else body

    def next_result(self, seconds: float) -> tuple[str, bytes]:
        if not self._failure:
            try:
                kind, body = self.results.get(timeout=seconds)
            except queue.Empty:
                kind, body = "stopped", f"did not answer in {seconds} seconds.".encode()
            if kind != "stopped":
                return kind, body
            self._failure = f"{self.name} {body.decode(errors='replace')}"
        raise GpuError(self._failure)

    def handle_error(self, *_: object) -> None:
        """The browser drops its connection when it is closed, which is no news."""


class _Handler(BaseHTTPRequestHandler):
    server: Page

    def do_GET(self) -> None:
        name = self.path.removeprefix(self.server.prefix)
        self._reply(self.server.files.get(name), mimetypes.guess_type(name)[0], name)

    def do_POST(self) -> None:
        if not self.path.startswith(self.server.prefix):
            self._reply(None, None, "")
            return
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.results.put((self.path.removeprefix(self.server.prefix), body))
        self._reply(self.server.calls.get(), "application/json", "")

    def _reply(self, body: bytes | None, kind: str | None, name: str) -> None:
        self.send_response(404 if body is None else 200)
        # Windows takes types from its registry, which may call a script plain text.
        self.send_header("Content-Type", "text/javascript" if name.endswith(".js") else kind or "")
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def open_page(chromium: Program) -> Iterator[Page]:
    """The browser has a profile of its own, and ends with the block."""
    with scratch_folder() as folder, Page(f"Chromium {chromium}".strip()) as page:
        threading.Thread(target=page.serve_forever, args=(0.05,), daemon=True).start()
        as_root = sys.platform != "win32" and os.geteuid() == 0
        command: tuple[str | Path, ...] = (
            chromium.path,
            *_FLAGS,
            *(["--no-sandbox"] if as_root else []),  # It refuses to start as root without this.
            f"--user-data-dir={folder / 'profile'}",
            f"http://127.0.0.1:{page.server_port}{page.prefix}index.html",
        )
        try:
            with (folder / "log").open("w+b") as log, running(command, log) as process:

                def report_exit() -> None:
                    status = process.wait()
                    with suppress(OSError):
                        last_words = (folder / "log").read_bytes()[-500:]
                        page.results.put(
                            ("stopped", f"ended with {status}. ".encode() + last_words)
                        )

                threading.Thread(target=report_exit, daemon=True).start()
                page.next_result(_START_SECONDS)
                yield page
        finally:
            page.calls.put(b"null")
            page.shutdown()
