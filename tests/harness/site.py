import itertools
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class Site:
    """Serves a folder on loopback, and pages that tests make up."""

    def __init__(self):
        self.port = None
        self.responses = {}
        self._numbers = itertools.count()

    def url(self, path="/", host="localhost"):
        return f"http://{host}:{self.port}{path}"

    def respond(self, content=b"", path=None, status=200, host="localhost", headers=None):
        path = path or f"/page-{next(self._numbers)}"
        self.responses[path] = (
            status,
            {"Content-Type": "text/html; charset=utf-8"} | (headers or {}),
            content,
        )
        return self.url(path, host)

    def page(self, body, **options):
        start = (
            '<!doctype html><link rel="icon" href="data:,"><body style="margin:60px;font:16px sans-serif">'
        )
        return self.respond(f"{start}{body}".encode(), **options)


@contextmanager
def serving(folder):
    site = Site()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if not (response := site.responses.get(self.path.partition("?")[0])):
                return super().do_GET()
            status, headers, content = response
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            return self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        site.port = server.server_port
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield site
        server.shutdown()
