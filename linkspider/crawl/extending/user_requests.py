"""A user's own requests. They keep to the audit's limits and rules, but are not in its report."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from functools import cached_property, partial

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.redirect import RedirectMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from twisted.python.failure import Failure

from linkspider.audit.decisions import Flow
from linkspider.audit.jobs import Answer, Step
from linkspider.core import urls
from linkspider.core.records import RequestKind
from linkspider.core.verdicts import Reason, skipped
from linkspider.crawl import scrapy_api
from linkspider.crawl.extending import callbacks

logger = logging.getLogger(__name__)

Receiver = Callable[[Request, Response | Failure], None]


class UserRequests:
    """Makes a flow of each request. request_intake.py starts those that are `waiting`."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self.waiting: deque[Flow[None]] = deque()
        self.downloads: set[asyncio.Future[Response | Failure]] = set()

    def add(self, request: Request) -> None:
        """Take a request whose callback or errback Scrapy is to call."""
        self.waiting.append(self._fetch(request, self._scrape))

    def download(self, request: Request) -> asyncio.Future[Response | Failure]:
        """Take a request of `engine.download_async`."""
        arrival: asyncio.Future[Response | Failure] = asyncio.get_running_loop().create_future()
        self.downloads.add(arrival)
        arrival.add_done_callback(self.downloads.discard)
        self.waiting.append(self._fetch(request, partial(_arrive, arrival)))
        return arrival

    def abandon(self) -> None:
        """Fail the downloads that wait, as nothing more will be sent."""
        for arrival in self.downloads:
            if not arrival.done():
                arrival.set_result(Failure(IgnoreRequest("the audit is stopping")))  # type: ignore[no-untyped-call]

    def _fetch(self, request: Request, receive: Receiver) -> Flow[None]:
        while True:
            if (url := urls.parse(request.url)) and urls.is_web(url):
                can_repeat = request.method in ("GET", "HEAD")
                answer = yield Step(RequestKind.USER, url, once=not can_repeat, request=request)
            else:
                refusal = skipped(Reason.SCHEME, "only http and https can be requested")
                answer = Answer.unrequested(request.url, refusal)
            outcome = self._after_redirect(request, callbacks.response_for(request, answer))
            if not isinstance(outcome, Request):
                receive(request, outcome)
                return
            request = outcome

    def _after_redirect(
        self, request: Request, outcome: Response | Failure
    ) -> Request | Response | Failure:
        if isinstance(outcome, Failure) or self._redirects is None:
            return outcome
        try:
            return self._redirects.process_response(request, outcome)
        except (IgnoreRequest, ValueError) as error:
            return Failure(error)  # type: ignore[no-untyped-call]

    @cached_property
    def _redirects(self) -> RedirectMiddleware | None:
        is_enabled = self._crawler.settings.getbool("REDIRECT_ENABLED")
        return RedirectMiddleware.from_crawler(self._crawler) if is_enabled else None

    def _scrape(self, request: Request, outcome: Response | Failure) -> None:
        outcome = callbacks.check_status(outcome, self._crawler)
        if isinstance(outcome, Failure) and request.errback is None:
            status = getattr(getattr(outcome.value, "response", None), "status", None)
            cause = f"its status is {status}" if status else outcome.value
            logger.warning("The callback of %s was not called: %s", request, cause)
        else:
            scrapy_api.scrape(self._crawler, outcome, request)


def _arrive(
    arrival: asyncio.Future[Response | Failure], _: Request, outcome: Response | Failure
) -> None:
    if not arrival.done():
        arrival.set_result(outcome)
