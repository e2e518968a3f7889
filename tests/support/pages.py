"""A small web server on loopback, with whatever pages a test gives it.

with Pages() as pages:
    await kith.engine.settings.change({"web.allowed_hosts": [pages.host]})
    address = pages.add("/news", "The bridge is closed.", kind="text/plain")

Plain text is the quickest: each HTML page that Kith reads starts a process.
"""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Visit(NamedTuple):
    path: str
    """With its query."""
    headers: dict


def article(title, *paragraphs):
    text = "".join(f"<p>{each}</p>" for each in paragraphs)
    return (
        f"<!doctype html><html><head><title>{title}</title><script>track()</script></head><body>"
        f'<nav><a href="/">Home</a> <a href="/shop">Shop</a></nav><article><h1>{title}</h1>{text}</article>'
        "<footer>Cookie settings</footer></body></html>"
    )


class Pages:
    """`visits` holds every request that came."""

    def __init__(self, tls=None):
        self.visits, self._pages = [], {}
        self.closing = threading.Event()
        pages = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                pages.visits.append(Visit(self.path, dict(self.headers)))
                with suppress(OSError):
                    pages._pages.get(self.path.partition("?")[0], lambda handler: handler.send_error(404))(self)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"http{'s' if tls else ''}://{self.host}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def add(self, path, body="", *, kind="text/html; charset=utf-8", status=200, headers=None):
        """Returns its address. A callable body gets the handler, and writes the whole answer."""

        def answer(handler):
            data = body.encode() if isinstance(body, str) else body
            handler.send_response(status)
            for name, value in {"Content-Type": kind, "Content-Length": len(data), **(headers or {})}.items():
                if value is not None:
                    handler.send_header(name, value)
            handler.end_headers()
            handler.wfile.write(data)

        self._pages[path] = body if callable(body) else answer
        return self.url + path

    def redirect(self, path, to, **headers):
        return self.add(path, status=302, headers={"Location": to, **headers})
