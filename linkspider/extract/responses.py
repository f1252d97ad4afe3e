"""Turns a response into a FetchResult."""

import time
from collections.abc import Callable

from linkspider.core import limits, packing, retries, urls
from linkspider.core.records import (
    Document,
    FetchRequest,
    FetchResult,
    Format,
    KeepBody,
    ReadMode,
    RequestKind,
    Resource,
    Truncation,
)
from linkspider.core.verdicts import REDIRECTS
from linkspider.extract import bodies, dead_pages, decoding, outline, page_fingerprint, sniffing
from linkspider.extract.headers import (
    Headers,
    escape_bytes,
    first,
    hsts,
    media_type,
    says,
    tokens,
)
from linkspider.extract.html_stream import has_password_field
from linkspider.extract.sniffing import Syntax
from linkspider.platforms import bot_challenges, content_systems

_NO_CONTENT = (204, 205, 304)


def to_result(
    request: FetchRequest,
    status: int,
    headers: Headers,
    body: bytes,
    truncation: Truncation | None,
    base: str | None = None,
    adjust: Callable[[Document], None] | None = None,
) -> FetchResult:
    """Read a response. Links count from `base`, if given, and `adjust` may then change them."""
    result = FetchResult(request.request_id, request.url, status, content_type=media_type(headers))
    result.challenger = bot_challenges.challenger(status, headers, body)
    result.headers_matter = "refresh" in headers or says("nofollow", headers)
    result.varies_by_cookie = "cookie" in tokens(headers, "vary")
    if request.url.startswith("https:"):
        result.hsts = hsts(headers)
    if cookies := headers.get("set-cookie"):
        result.cookies = cookies.split("\n")
    if request.kind is RequestKind.LOGIN:
        result.text = bodies.decode(headers, body, Syntax.HTML)
        result.asks_to_sign_in = _asks_to_sign_in(request, result.text)
    if status in REDIRECTS:
        result.location = _location(request.url, first(headers, "location"))
    elif status in (429, 503) and (wait := first(headers, "retry-after")):
        result.retry_after = retries.seconds_to_wait(wait, first(headers, "date"), time.time())
    elif 200 <= status < 300 and not result.challenger:
        if not result.headers_matter:  # Validators speak only for the body.
            _add_validators(result, headers)
        if request.kind is RequestKind.ROBOTS:
            text = decoding.decode(body, Syntax.CSS, "utf-8")[0]
            # Half a rule could forbid or allow far more than the whole one.
            result.text = text.rpartition("\n")[0] if truncation else text
        elif request.read is not ReadMode.STATUS and status not in _NO_CONTENT:
            document, text = bodies.read(request, headers, body, truncation, base)
            if document:
                document.traits.is_blank = sniffing.is_blank(body)
                _add_document(request, result, document, text, adjust)
    is_page = result.document is not None and result.document.format is Format.HTML
    if request.keep is not KeepBody.NOTHING and (is_page or request.keep is not KeepBody.PAGE):
        kept = {name: value for name, value in headers.items() if name != "set-cookie"}
        result.resource = Resource(status, kept, body)
    return result


def _add_validators(result: FetchResult, headers: Headers) -> None:
    if "no-store" in tokens(headers, "cache-control") or "*" in tokens(headers, "vary"):
        return  # RFC 9111, 3 and 4.1
    result.etag, modified = first(headers, "etag"), first(headers, "last-modified")
    # RFC 9110, 8.8.2.2: a page modified this very second could change again unnoticed.
    if modified != first(headers, "date"):
        result.last_modified = modified


def _add_document(
    request: FetchRequest,
    result: FetchResult,
    document: Document,
    text: str,
    adjust: Callable[[Document], None] | None,
) -> None:
    if adjust:
        adjust(document)
    if document.format is Format.HTML:
        result.asks_to_sign_in = _asks_to_sign_in(request, text)
        is_web = request.url.startswith(urls.WEB)
        if is_web and (request.read is not ReadMode.LINKS or urls.has_route(request.url)):
            document.traits.dead = dead_pages.diagnose(request.url, text)
        if is_web and request.read is not ReadMode.START:
            result.outline = outline.compute(request.url, text, document)
            document.traits.title, document.traits.hrefs = result.outline[1:3]
            document.traits.platform = document.traits.platform or content_systems.marked_in(text)
        # A shell for scripts is known by its fingerprint, and has no hyperlinks to checksum.
        may_be_shell = result.outline and not result.outline.hrefs and "<script" in text
        if request.fingerprint or may_be_shell:
            result.fingerprint = str(page_fingerprint.compute(text, request.url, document.links))
    if request.read is ReadMode.ANCHORS:
        document.links = []
    result.document = packing.pack(request.url, document, request.rewrite)


def _asks_to_sign_in(request: FetchRequest, text: str) -> bool:
    return bool(request.password_field) and has_password_field(text, request.password_field)


def _location(url: str, value: str | None) -> str | None:
    if value is None:
        return None
    escaped = escape_bytes(value)[: limits.URL_LENGTH].replace("\0", "%00")
    return urls.resolve(url, escaped) or urls.without_userinfo(escaped)
