"""A loopback web server whose answers a test writes."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Asked(NamedTuple):
    method: str
    path: str
    query: dict
    headers: object
    body: bytes


class ScriptedWeb:
    """`answer(asked)` gives a status, a body and perhaps headers. `asked` holds every request."""

    def __init__(self, answer=None, authority=None):
        self.asked, self.closing = [], threading.Event()
        self.answer = answer or self.answer
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.script = self
        if authority:
            self._server.socket = authority.server_context().wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"http{'s' * bool(authority)}://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        """Kith hangs up on a slow answer."""


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        parts, sent = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"] or 0))
        asked = Asked(self.command, parts.path, dict(parse_qsl(parts.query)), self.headers, sent)
        self.server.script.asked.append(asked)
        status, body, *more = self.server.script.answer(asked)
        body = json.dumps(body) if isinstance(body, dict) else body
        body = body.encode() if isinstance(body, str) else body
        with suppress(OSError):
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | (more[0] if more else {})).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    do_GET = do_POST = do_DELETE = do_PROPFIND = do_REPORT = do_CONNECT = _serve

    def log_message(self, *_):
        pass
