"""Turns what a transport got into a Scrapy Response, and that into a FetchResult."""

from dataclasses import replace

from scrapy import Request
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadConnectionRefusedError,
    DownloadTimeoutError,
    IgnoreRequest,
    NotSupported,
)
from scrapy.http import Response
from scrapy.responsetypes import responsetypes

from linkspider.core import limits, urls
from linkspider.core.records import Fault, FetchResult, Resource
from linkspider.crawl.requests import Attempt, to_headers
from linkspider.extract.parser_pool import ParserPool
from linkspider.extract.parser_process import ParserJob
from linkspider.fetch.http import codings, faults
from linkspider.fetch.http.connection import HttpResponse
from linkspider.fetch.http.faults import FetchFailed

# Each fault has Scrapy's exception for it, and the words with which Chromium reports it.
_FOREIGN_FAULTS = (
    (Fault.REFUSED, DownloadConnectionRefusedError, "ERR_CONNECTION_REFUSED"),
    (Fault.DNS_FAILURE, CannotResolveHostError, "ERR_NAME_NOT_RESOLVED"),
    (Fault.TIMEOUT, DownloadTimeoutError, "TIMED_OUT"),
)


def to_response(request: Request, reply: HttpResponse | Resource) -> Response:
    headers = to_headers(reply.headers.items())
    kind = responsetypes.from_args(headers, request.url, body=reply.body)
    response = kind(request.url, reply.status, body=reply.body, request=request)
    response.headers = headers
    return response


def decompressed(response: Response) -> Response:
    """Undo the content coding of a response from another download handler."""
    if not (coding := response.headers.get("Content-Encoding")):
        return response
    headers = response.headers.copy()
    del headers["Content-Encoding"]
    body, _ = codings.decode(response.body, coding.decode("latin-1"), limits.SITEMAP_BYTES)
    kind = responsetypes.from_args(headers, response.url, body=body)
    return response.replace(cls=kind, headers=headers, body=body)


def headers_of(response: Response) -> dict[str, str]:
    return {
        name.decode("latin-1").lower(): b"\n".join(values).decode("latin-1")
        for name, values in response.headers.items()
    }


async def read(
    response: Response, attempt: Attempt, parsers: ParserPool, own_url: str
) -> FetchResult:
    """Return what a response says of `own_url`, which a middleware may have replaced."""
    request, reply, attempt.reply = attempt.fetch_request, attempt.reply, None
    if isinstance(reply, FetchResult):  # A file or a tab was read where it was fetched.
        return reply
    base = own_url
    # Links count from where the page really is, unless another host stands in for the site.
    real = urls.parse(response.url) if response.url != own_url else None
    if real and urls.is_web(real) and urls.host(real) == urls.host(own_url):
        base = real
    job = ParserJob(
        request if base == request.url else replace(request, url=base),
        response.status,
        headers_of(response),
        reply.truncation if reply else None,
    )
    result = await parsers.read(job, response.body)
    if reply:
        result.address, result.certificate_expiry = reply.address, reply.certificate_expiry
    result.url, result.elapsed = request.url, attempt.elapsed
    result.latency = response.meta.get("download_latency", 0.0)
    return result


def failed(error: BaseException, attempt: Attempt) -> FetchResult | None:
    """Return the result of a request that raised, or None if the link is not to blame."""
    if isinstance(error, IgnoreRequest):
        why = f" ({error})" if str(error) else ""
        error = FetchFailed(Fault.IGNORED, f"a middleware ignored it{why}")
    elif error is attempt.handler_error and not isinstance(error, NotSupported):
        error = _foreign_fault(error, urls.host(attempt.fetch_request.url))
    if not isinstance(error, FetchFailed):
        return None
    request = attempt.fetch_request
    return FetchResult(
        request.request_id, request.url, None, error.fault, error.detail, elapsed=attempt.elapsed
    )


def _foreign_fault(error: BaseException, host: str) -> FetchFailed:
    cause = error
    while cause.__cause__ is not None:
        cause = cause.__cause__
    if isinstance(cause, OSError) and (cause.errno or isinstance(cause, ConnectionError)):
        return faults.classify(cause, host)
    detail = f"{type(error).__name__}: {error}".partition("\n")[0]
    for fault, kind, words in _FOREIGN_FAULTS:
        if isinstance(error, kind) or words in detail:
            return FetchFailed(fault, detail)
    return FetchFailed(Fault.TIMEOUT if "Timeout" in detail else Fault.RESET, detail)
