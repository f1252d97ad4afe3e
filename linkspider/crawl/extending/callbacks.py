"""Gives an answer to a user's callback or errback, in the form that any Scrapy spider gets."""

from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError, HttpErrorMiddleware
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.spider import iterate_spider_output
from twisted.python.failure import Failure

from linkspider.audit.jobs import Answer
from linkspider.core.records import Fault
from linkspider.core.verdicts import Verdict
from linkspider.crawl import requests, responses, scrapy_api
from linkspider.fetch.http.faults import FetchFailed


class Call(NamedTuple):
    """A user's request, with the response for its callback or the failure for its errback."""

    request: Request
    outcome: Response | Failure


def response_for(request: Request, answer: Answer) -> Response | Failure:
    """Return the answer as a response to the user's request, or as its failure."""
    result, outcome = answer.result, answer.outcome
    response: Response | None = result.response
    if result.status is None or response is None:
        cause = outcome.detail or str(outcome.reason)
        if outcome.verdict is Verdict.SKIPPED:
            return Failure(IgnoreRequest(cause))  # type: ignore[no-untyped-call]
        return Failure(FetchFailed(result.fault or Fault.UNREACHABLE, cause))  # type: ignore[no-untyped-call]
    assert response.request is not None
    request.meta.update(requests.users_meta(response.request))
    if result.resource and result.resource.body != response.body:  # A tab has rendered it.
        return responses.to_response(request, result.resource)
    return response.replace(request=request)


def check_status(outcome: Response | Failure, crawler: Crawler) -> Response | Failure:
    """Turn a response whose status the spider does not handle into an HttpError."""
    try:
        if isinstance(outcome, Response):
            HttpErrorMiddleware.from_crawler(crawler).process_spider_input(outcome)
    except HttpError as error:
        return Failure(error)  # type: ignore[no-untyped-call]
    return outcome


async def output_of(spider: Spider, call: Call) -> AsyncIterator[Any]:
    """Yield whatever the request's callback or errback gives."""
    request, outcome = call
    if isinstance(outcome, Response):
        output = (request.callback or scrapy_api.default_callback(spider))(
            outcome, **request.cb_kwargs
        )
    else:
        outcome.request = request  # type: ignore[attr-defined]
        output = request.errback(outcome) if request.errback else None
    async for each in as_async_generator(await ensure_awaitable(iterate_spider_output(output))):
        yield each
