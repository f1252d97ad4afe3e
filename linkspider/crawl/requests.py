"""Turns a FetchRequest into a Scrapy Request, and back once the middlewares have changed it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Headers

from linkspider.core import urls
from linkspider.core.errors import LinkspiderError
from linkspider.core.records import NO_PROXY, FetchRequest, FetchResult, Proxy
from linkspider.fetch.http import proxies
from linkspider.fetch.http.connection import HttpResponse
from linkspider.fetch.transport import Transports

ATTEMPT = "linkspider_attempt"
# The audit accounts for every status and every hop, and keeps its own cookies.
_META = dict.fromkeys(
    ("verbatim_url", "handle_httpstatus_all", "dont_redirect", "dont_merge_cookies"), True
)


@dataclass(slots=True, eq=False)
class Attempt:
    """One FetchRequest on its way through Scrapy. It is in its Request's meta."""

    fetch_request: FetchRequest
    transports: Transports
    owner: Any = None  # the audit's job, or a worker's lease
    on_downloaded: Callable[[FetchRequest, float], None] | None = None
    has_started: bool = False  # A Request that only copies this meta is another request.
    is_downloading: bool = False
    reply: HttpResponse | FetchResult | None = None  # from our own transports
    handler_error: Exception | None = None  # from another download handler
    elapsed: float = 0.0


class Replaced(IgnoreRequest):
    """A downloader middleware returned this request in place of ours."""

    def __init__(self, request: Request) -> None:
        super().__init__(f"replaced by {request}")
        self.request = request


def to_request(
    attempt: Attempt,
    callback: Callable[..., Any] | None,
    errback: Callable[..., Any] | None,
    template: Request | None = None,
) -> Request:
    """Make the Request to send. A user's `template` adds its method, body, headers and meta."""
    wanted = attempt.fetch_request
    headers = to_headers(wanted.headers)
    ours: dict[str, Any] = {"callback": callback, "errback": errback, "dont_filter": True}
    if template is None:
        meta = {**_META, ATTEMPT: attempt}
        request = Request(wanted.url, method=wanted.method, body=wanted.body, meta=meta, **ours)
    else:
        headers.update(template.headers)
        meta = {**template.meta, **_META, ATTEMPT: attempt}
        request = template.replace(url=wanted.url, meta=meta, cb_kwargs={}, **ours)
    request.headers = headers
    return request


def to_headers(fields: Iterable[tuple[str, str]]) -> Headers:
    """Take values that have a character for each byte, and a newline between repeats."""
    return Headers(
        [(name, value.encode("latin-1", "replace").split(b"\n")) for name, value in fields]
    )


def users_meta(request: Request) -> dict[str, Any]:
    return {
        key: value for key, value in request.meta.items() if key != ATTEMPT and key not in _META
    }


def as_template(replacement: Request, attempt: Attempt, url: str) -> Request:
    """Return a replacement without our own headers, which are chosen again for its `url`."""
    sent, headers = attempt.fetch_request, replacement.headers.copy()
    is_same_origin = urls.origin(url) == urls.origin(sent.url) if urls.is_web(url) else False
    for name, text in sent.headers:
        ours, value = text.encode("latin-1"), headers.get(name)
        # A value that a middleware has built from ours may still hold a secret.
        if value == ours or (value and ours in value and not is_same_origin):
            del headers[name]
    return replacement.replace(headers=headers, meta=users_meta(replacement))


def to_fetch_request(request: Request, attempt: Attempt) -> FetchRequest:
    """Return what to send, now that the middlewares have had the Request."""
    headers = {
        name.decode("latin-1"): b", ".join(values).decode("latin-1")
        for name, values in request.headers.items()
        if values
    }
    if request.cookies:
        headers["Cookie"] = _with_cookies(headers.get("Cookie"), request)
    has_body = request.body or request.method in ("POST", "PUT", "PATCH")
    proxy = _proxy(request, headers.pop("Proxy-Authorization", None))
    return replace(
        attempt.fetch_request,
        method=request.method,
        headers=list(headers.items()),
        body=request.body if has_body else None,
        timeout=request.meta.get("download_timeout"),
        proxy=proxy,
    )


def _with_cookies(header: str | None, request: Request) -> str:
    given: Any = request.cookies
    pairs = given.items() if isinstance(given, dict) else [(c["name"], c["value"]) for c in given]
    texts = [f"{name}={value}".encode().decode("latin-1") for name, value in pairs]
    return "; ".join([header, *texts] if header else texts)


def _proxy(request: Request, authorization: str | None) -> Proxy | None:
    """Return the proxy that the meta names. Its credentials must never reach the site."""
    if not (text := request.meta.get("proxy")):
        return NO_PROXY if "proxy" in request.meta else None
    try:
        proxy = proxies.parse(text)
    except ValueError as error:
        raise LinkspiderError(f'meta["proxy"] of {request.url}: {error}') from None
    return replace(proxy, authorization=authorization or proxy.authorization)
