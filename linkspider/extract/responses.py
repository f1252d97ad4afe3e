"""A response to a Visit, and how much of its body that takes."""

from __future__ import annotations

import time
from collections.abc import Callable

from linkspider.core import limits, packing, retries, urls
from linkspider.core.records import (
    Cut,
    Document,
    Format,
    Keep,
    Kind,
    Read,
    Resource,
    Task,
    Visit,
)
from linkspider.core.verdicts import REDIRECTS
from linkspider.extract import bodies, html, signature, sniffing, walls
from linkspider.extract.headers import Headers, escape_bytes, first, media_type, says_nofollow
from linkspider.extract.sniffing import Syntax

_MOST_BYTES = {
    Syntax.XML: limits.XML_BYTES,
    Syntax.XHTML: limits.XML_BYTES,
    Syntax.MARKDOWN: limits.MARKDOWN_BYTES,
}
_NO_CONTENT = (204, 205, 304)


def wanted_bytes(task: Task, status: int, headers: Headers, start: bytes | None) -> int | None:
    """How much body to read. None asks to be asked again, with its `start`."""
    if task.keep is Keep.ANY or task.kind is Kind.LOGIN:
        return limits.PAGE_BYTES
    if status in walls.CHALLENGE_STATUSES:
        return limits.ERROR_PAGE_BYTES
    if not 200 <= status < 300 or task.read is Read.STATUS:
        return 0
    if task.kind is Kind.ROBOTS:
        return limits.ROBOTS_BYTES
    if bodies.may_be_sitemap(task, headers):
        return limits.SITEMAP_BYTES
    if start is None and media_type(headers) is None:
        return None
    syntax = bodies.syntax_of(task, headers, start or b"")
    if syntax is None:
        return 0
    return _MOST_BYTES.get(syntax, limits.PAGE_BYTES)


def to_visit(
    task: Task,
    status: int,
    headers: Headers,
    body: bytes,
    cut: Cut | None,
    base: str | None = None,
    adjust: Callable[[Document], None] | None = None,
) -> Visit:
    """Links count from `base`, if not from the Task's URL. `adjust` has the last word on them."""
    visit = Visit(task.ticket, task.url, status, content_type=media_type(headers))
    visit.wall = walls.challenger(status, headers, body)
    visit.headers_matter = "refresh" in headers or says_nofollow(headers)
    if cookies := headers.get("set-cookie"):
        visit.cookies = cookies.split("\n")
    if task.kind is Kind.LOGIN:
        visit.text = bodies.decode(task, headers, body, Syntax.HTML)[0]
        visit.asks_to_sign_in = _asks_to_sign_in(task, visit.text)
    if status in REDIRECTS:
        visit.location = _location(task.url, first(headers, "location"))
    elif status in (429, 503) and (wait := first(headers, "retry-after")):
        visit.retry_after = retries.seconds_to_wait(wait, first(headers, "date"), time.time())
    elif 200 <= status < 300 and not visit.wall:
        # Validators speak only for the body.
        visit.etag = None if visit.headers_matter else first(headers, "etag")
        # RFC 9110, 8.8.2.2: a page modified this very second could change again unnoticed.
        modified = first(headers, "last-modified")
        if modified != first(headers, "date") and not visit.headers_matter:
            visit.last_modified = modified
        if task.kind is Kind.ROBOTS:
            text = sniffing.decode(body, "; charset=utf-8", Syntax.CSS, task.url)[0]
            # Half a rule could forbid or allow far more than the whole one.
            visit.text = text.rpartition("\n")[0] if cut else text
        elif task.read is not Read.STATUS and status not in _NO_CONTENT:
            document, text = bodies.read(task, headers, body, cut, base)
            if document:
                _add_document(task, visit, document, text, adjust)
    is_page = visit.document is not None and visit.document.format is Format.HTML
    if task.keep is Keep.ANY or (task.keep is Keep.PAGE and is_page):
        kept = {name: value for name, value in headers.items() if name != "set-cookie"}
        visit.resource = Resource(status, kept, body)
    return visit


def _add_document(
    task: Task,
    visit: Visit,
    document: Document,
    text: str,
    adjust: Callable[[Document], None] | None,
) -> None:
    if adjust:
        adjust(document)
    if document.format is Format.HTML:
        visit.asks_to_sign_in = _asks_to_sign_in(task, text)
        if task.sign:
            visit.signature = str(signature.sign(text, task.url, document.links))
    if task.read is Read.ANCHORS:
        document.links = []
    visit.document = packing.pack(task.url, document, task.rewrite)


def _asks_to_sign_in(task: Task, text: str) -> bool:
    return bool(task.password_field) and html.has_password_field(text, task.password_field)


def _location(url: str, value: str | None) -> str | None:
    if value is None:
        return None
    escaped = escape_bytes(value)[: limits.URL_LENGTH].replace("\0", "%00")
    return urls.resolve(url, escaped) or urls.without_userinfo(escaped)
