"""A response to a Visit, and how much of its body that takes."""

from __future__ import annotations

import re
import time
import zlib
from collections.abc import Mapping
from urllib.parse import quote

from linkspider.core import limits, packing, retries, urls
from linkspider.core.records import NOFOLLOW, Cut, Document, Format, Kind, Read, Task, Visit
from linkspider.core.verdicts import REDIRECTS
from linkspider.extract import css, elements, html, signature, sitemap, sniffing, walls, xml
from linkspider.extract.references import References
from linkspider.extract.sniffing import Syntax

# Lower-case names, and values with one character for each byte. Repeats are joined by newlines.
Headers = Mapping[str, str]

_NO_CONTENT = (204, 205, 304)
_SITEMAP_NAME = re.compile(r"sitemap|\.xml\.gz$", re.IGNORECASE)
_RAW_BYTES = re.compile(r"[\x80-\xff]+")


def wanted_bytes(task: Task, status: int, headers: Headers, start: bytes | None) -> int | None:
    """How much body to read. None asks to be asked again, with its `start`."""
    if status in walls.CHALLENGE_STATUSES:
        return limits.ERROR_PAGE_BYTES
    if not 200 <= status < 300 or task.read is Read.STATUS:
        return 0
    if task.kind is Kind.ROBOTS:
        return limits.ROBOTS_BYTES
    if _may_be_sitemap(task, headers):
        return limits.SITEMAP_BYTES
    if start is None and _media_type(headers) is None:
        return None
    syntax = _syntax(task, headers, start or b"")
    if syntax is None:
        return 0
    return limits.PAGE_BYTES if syntax in (Syntax.HTML, Syntax.CSS) else limits.XML_BYTES


def to_visit(task: Task, status: int, headers: Headers, body: bytes, cut: Cut | None) -> Visit:
    visit = Visit(task.ticket, task.url, status, content_type=_media_type(headers))
    visit.wall = walls.challenger(status, headers, body)
    visit.headers_matter = "refresh" in headers or _says_nofollow(headers)
    if cookies := headers.get("set-cookie"):
        visit.cookies = cookies.split("\n")
    if status in REDIRECTS:
        visit.location = _location(task.url, _first(headers, "location"))
    elif status in (429, 503) and (wait := _first(headers, "retry-after")):
        visit.retry_after = retries.seconds_to_wait(wait, _first(headers, "date"), time.time())
    elif 200 <= status < 300 and not visit.wall:
        # Validators speak only for the body.
        visit.etag = None if visit.headers_matter else _first(headers, "etag")
        # RFC 9110, 8.8.2.2: a page modified this very second could change again unnoticed.
        modified = _first(headers, "last-modified")
        if modified != _first(headers, "date") and not visit.headers_matter:
            visit.last_modified = modified
        if task.kind is Kind.ROBOTS:
            text = sniffing.decode(body, "; charset=utf-8", Syntax.CSS, task.url)[0]
            # Half a rule could forbid or allow far more than the whole one.
            visit.text = text.rpartition("\n")[0] if cut else text
        elif task.read is not Read.STATUS and status not in _NO_CONTENT:
            _read_body(task, headers, body, cut, visit)
    return visit


def _read_body(task: Task, headers: Headers, body: bytes, cut: Cut | None, visit: Visit) -> None:
    document = _sitemap(task, headers, body) if _may_be_sitemap(task, headers) else None
    if document is None and task.kind is not Kind.SITEMAP:
        syntax = _syntax(task, headers, body)
        if syntax in (Syntax.XML, Syntax.XHTML) and len(body) > limits.XML_BYTES:
            body, cut = body[: limits.XML_BYTES], Cut.SIZE
        text, codec = _decode(task, headers, body, syntax) if syntax else ("", "utf-8")
        document = _document(References(task.url, codec), syntax, text, headers)
        if document and task.sign and document.format is Format.HTML:
            visit.signature = str(signature.sign(text, task.url, document.links))
    if document is None:
        return
    if cut and document.format is not Format.OTHER:
        document.cut, document.anchors = cut, None
        if document.links and document.format in (Format.CSS, Format.SITEMAP, Format.FEED):
            document.links.pop()  # it may be half a URL
    if task.read is Read.ANCHORS:
        document.links = []
    visit.document = packing.pack(task.url, document, task.strip_params)


def _document(
    into: References, syntax: Syntax | None, text: str, headers: Headers
) -> Document | None:
    format = None
    if syntax is Syntax.HTML:
        format = Format.HTML
        html.read(into, text)
    elif syntax is Syntax.CSS:
        format = Format.CSS
        css.read(into, text, "css")
    elif syntax is not None:
        format = xml.read(into, text)
    if refresh := _first(headers, "refresh"):
        _read_refresh_header(into, refresh)
    into.flags |= NOFOLLOW * _says_nofollow(headers)
    if format is None and not into.found:
        return None
    return into.document(format or Format.OTHER)


def _says_nofollow(headers: Headers) -> bool:
    for directives in headers.get("x-robots-tag", "").lower().splitlines():
        agent, colon, rest = directives.partition(":")
        names_agent = colon and agent.replace("-", "").isalpha() and not agent.startswith("max-")
        if (agent == "linkspider" or not names_agent) and elements.says_nofollow(
            rest if names_agent else directives
        ):
            return True
    return False


def _read_refresh_header(into: References, value: str) -> None:
    header = References(into.url)
    elements.read_refresh(header, _escape_bytes(value), "header[refresh]", 0)
    into.leaves_at_once |= header.leaves_at_once
    for href, *rest in header.found:
        # The header is read before the page's <base> is.
        absolute = urls.resolve(into.url, href) if into.base else None
        into.found.insert(0, (absolute or href, *rest))  # type: ignore[arg-type]


def _sitemap(task: Task, headers: Headers, body: bytes) -> Document | None:
    into = References(task.url)
    cut = None
    if body.startswith(b"\x1f\x8b"):
        inflater = zlib.decompressobj(31)
        try:
            body = inflater.decompress(body, limits.SITEMAP_BYTES)
        except zlib.error:
            return Document(Format.SITEMAP, cut=Cut.CORRUPT)
        if not inflater.eof:
            cut = Cut.SIZE if len(body) == limits.SITEMAP_BYTES else Cut.CORRUPT
            body = body[: max(body.rfind(b"\n"), body.rfind(b">") + 1, 0)]
    text = _decode(task, headers, body, Syntax.XML)[0]
    format = sitemap.read(into, text)
    if format is None and task.kind is Kind.SITEMAP and len(body) <= limits.XML_BYTES:
        format = Format.SITEMAP if xml.read(into, text) is Format.FEED else None
    into.cut = into.cut or cut
    return into.document(format) if format else None


def looks_like_sitemap(url: str, media_type: str | None) -> bool:
    is_xml = media_type in ("text/xml", "application/xml")
    return is_xml or _SITEMAP_NAME.search(urls.target(url)) is not None


def _may_be_sitemap(task: Task, headers: Headers) -> bool:
    return task.sitemaps and (
        task.kind is Kind.SITEMAP or looks_like_sitemap(task.url, _media_type(headers))
    )


def _syntax(task: Task, headers: Headers, start: bytes) -> Syntax | None:
    if headers.get("content-disposition", "").lower().startswith("attachment"):
        return None
    syntax = sniffing.syntax(_media_type(headers), urls.path(task.url), start)
    has_anchors = syntax in (Syntax.HTML, Syntax.XHTML)
    return syntax if has_anchors or task.read is Read.LINKS else None


def _decode(task: Task, headers: Headers, body: bytes, syntax: Syntax) -> tuple[str, str]:
    return sniffing.decode(body, headers.get("content-type"), syntax, task.url)


def _media_type(headers: Headers) -> str | None:
    return sniffing.media_type(headers.get("content-type", "").replace("\n", ","))


def _first(headers: Headers, name: str) -> str | None:
    return headers.get(name, "").partition("\n")[0] or None


def _location(url: str, value: str | None) -> str | None:
    if value is None:
        return None
    escaped = _escape_bytes(value)[: limits.URL_LENGTH].replace("\0", "%00")
    return urls.resolve(url, escaped) or urls.without_userinfo(escaped)


def _escape_bytes(value: str) -> str:
    """Browsers send a header's raw bytes back as they came, whatever their encoding."""
    return _RAW_BYTES.sub(lambda run: quote(run[0], encoding="latin-1"), value)
