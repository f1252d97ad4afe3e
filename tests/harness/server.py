"""A site declared as a dict, on a real socket, with its own record of every request."""

import contextlib
import socket
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise


@dataclass
class Request:
    method: str
    target: str
    headers: dict
    raw: bytes
    repeat: int  # how often this target was asked before
    reuse: int  # how many requests this connection carried before
    began: float
    ended: float = float("inf")
    body: bytes = b""

    @property
    def is_ours(self):
        """Whether the audit requested it for itself, and not as a link."""
        return "linkspider-0" in self.target or self.target.endswith(
            ("/robots.txt", "/sitemap.xml")
        )


@dataclass
class Page:
    body: str | bytes = ""
    status: int = 200
    type: str | None = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)
    delay: float = 0
    is_cut_off: bool = False  # The connection ends before the length that was declared.

    def chunks(self):
        body = self.body.encode() if isinstance(self.body, str) else self.body
        length = len(body) + 1000 * self.is_cut_off
        fields = {"Content-Type": self.type, "Content-Length": length, **self.headers}
        lines = "".join(
            f"{name}: {value}\r\n" for name, value in fields.items() if value is not None
        )
        return [f"HTTP/1.1 {self.status} Whatever\r\n{lines}\r\n".encode("latin-1") + body]


@dataclass
class Raw:
    """Bytes for the wire, or a function that gives an iterator of them. Then the socket closes."""

    data: object = b""
    delay: float = 0
    pause: float = 0

    def chunks(self):
        return self.data() if callable(self.data) else [self.data]


MISSING = Page("<h1>Not found</h1>", 404)
HANG = Raw(delay=600)


def links(*hrefs):
    return "".join(f'<a href="{href}">to {n}</a>\n' for n, href in enumerate(hrefs))


def anchors(*pairs):
    return "".join(f'<a href="{href}">{text}</a>\n' for href, text in pairs)


def redirect(location, status=302, cookie=None, delay=0):
    return Page(status=status, headers={"Location": location, "Set-Cookie": cookie}, delay=delay)


def status(code, **headers):
    return Page(status=code, headers={name.replace("_", "-"): v for name, v in headers.items()})


def text(body):
    return Page(body, type="text/plain")


def sitemap(*urls, index=False):
    root, entry = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>\n" for url in urls)
    xmlns = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return Page(f'<{root} xmlns="{xmlns}">\n{entries}</{root}>', type="application/xml")


class Server:
    """A page is HTML, a Page, a Raw, or a function from the Request to one of those."""

    def __init__(self, pages=None, otherwise=MISSING, address="127.0.0.1", tls=None):
        self.pages, self.otherwise = dict(pages or {}), otherwise
        self.log = []
        self._address, self.port, self._tls = address, 0, tls
        self._asked, self._lock, self._sockets = Counter(), threading.Lock(), set()
        self.start()
        self.host = f"{address}:{self.port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"

    def start(self):
        self._stopped = threading.Event()
        self._listener = socket.create_server((self._address, self.port), backlog=256)
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, args=(self._listener,), daemon=True).start()

    def stop(self):
        self._stopped.set()
        for sock in (self._listener, *self._sockets.copy()):
            with contextlib.suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    @property
    def asked(self):
        """How often each link was asked."""
        return Counter(request.target for request in self.log if not request.is_ours)

    def requests(self, target):
        return [request for request in self.log if request.target == target]

    def wait_for(self, count):
        deadline = time.monotonic() + 60
        while len(self.log) < count:
            assert time.monotonic() < deadline, f"only {len(self.log)} of {count} requests came"
            time.sleep(0.002)

    def _accept(self, listener):
        with contextlib.suppress(OSError):
            while True:
                sock, _ = listener.accept()
                threading.Thread(target=self._converse, args=(sock,), daemon=True).start()

    def _converse(self, sock):
        try:
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if self._tls:
                sock = self._tls.wrap_socket(sock, server_side=True)
            self._sockets.add(sock)
            reuse = 0
            while (head := _read_head(sock)) and self._answer(sock, head, reuse):
                reuse += 1
        except OSError:
            pass
        finally:
            self._sockets.discard(sock)
            sock.close()

    def _answer(self, sock, head, reuse):
        head, _, body = head.partition(b"\r\n\r\n")
        head += b"\r\n\r\n"
        first, *lines = head.decode("latin-1").strip().split("\r\n")
        method, target, _ = first.split(" ")
        headers = {name.lower(): value for name, _, value in (x.partition(": ") for x in lines)}
        with self._lock:
            request = Request(
                method, target, headers, head, self._asked[target], reuse, time.monotonic()
            )
            self._asked[target] += 1
            self.log.append(request)
        while len(body) < int(headers.get("content-length", 0)) and (more := sock.recv(65536)):
            body += more
        request.body = body
        page, stopped = self.pages.get(target, self.otherwise), self._stopped
        page = page(request) if callable(page) else page
        page = Page(page) if isinstance(page, str) else page
        if stopped.is_set() or stopped.wait(page.delay):  # A page's function may outlast its test.
            return False
        request.ended = time.monotonic()  # before sending, so never after the client's next
        for chunk in page.chunks():
            sock.sendall(chunk)
            if isinstance(page, Raw) and stopped.wait(page.pause):
                break
        return isinstance(page, Page) and not page.is_cut_off


def _read_head(sock):
    head = b""
    while b"\r\n\r\n" not in head:
        data = sock.recv(65536)
        if not data or not (head + data)[:1].isalpha():
            if data:
                sock.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            return None
        head += data
    return head


def peak(requests):
    """The most that were being served at once."""
    events = sorted([(r.began, 1) for r in requests] + [(r.ended, -1) for r in requests])
    busy = most = 0
    for _, change in events:
        busy += change
        most = max(most, busy)
    return most


def pauses(requests):
    """From each one's end to the next one's start."""
    return [after.began - before.ended for before, after in pairwise(requests)]
