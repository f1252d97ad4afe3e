"""Serves the example site on loopback and audits it. Arguments go to `linkspider check`."""

import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

# The faults that only a server can have: a status, and where it leads.
ANSWERS = {
    "/handbook": (301, "/guide/"),
    "/offers/spring": (302, "/"),
    "/forum": (302, "/forum"),
    "/stock": (500, None),
    "/members": (401, None),
}


class Site(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path not in ANSWERS:
            super().do_GET()
            return
        status, location = ANSWERS[self.path]
        self.send_response(status)
        if location:
            self.send_header("Location", location)
        self.end_headers()

    def log_message(self, *_):
        pass


def listen():
    """On the same port each time if it is free, so that a second audit knows the findings."""
    handler = partial(Site, directory=Path(__file__).with_name("site"))
    try:
        return ThreadingHTTPServer(("127.0.0.1", 8764), handler)
    except OSError:
        return ThreadingHTTPServer(("127.0.0.1", 0), handler)


with listen() as server:
    Thread(target=server.serve_forever, daemon=True).start()
    seed = f"http://127.0.0.1:{server.server_port}/"
    command = ["-m", "linkspider", "check", seed, "--site=example", "--keep-runs=1", *sys.argv[1:]]
    sys.exit(subprocess.call([sys.executable, *command]))
