"""The one shortcut past Scrapy's engine, for crawls in which nothing could see a Request.

Our own commands have no rules, callbacks or middlewares of a user's. Their requests go from the
scheduler straight to the transports, and the answers still pass the item pipelines.
"""

import asyncio
import time
from collections.abc import Callable

from scrapy.crawler import Crawler

from linkspider.core.records import FetchRequest, FetchResult
from linkspider.crawl import handler, responses
from linkspider.crawl.driver import driver_of
from linkspider.crawl.requests import Attempt
from linkspider.extract.parser_process import ParserJob
from linkspider.fetch.http.faults import FetchFailed


class DirectDownloader:
    """Fetches and reads each request in a task, and hands the result to the driver."""

    def __init__(self, crawler: Crawler, wake: Callable[[], None]) -> None:
        self._driver, self._wake = driver_of(crawler), wake
        self._most_unread = crawler.settings.getint("SCRAPER_SLOT_MAX_ACTIVE_SIZE")
        self._unread = 0  # bytes
        self.active: set[asyncio.Task[None]] = set()

    @property
    def is_full(self) -> bool:
        return self._unread > self._most_unread or self._driver.parsers.is_behind

    def issue(self, request: FetchRequest) -> None:
        task = asyncio.create_task(self._run(request))
        self.active.add(task)
        task.add_done_callback(self._ended)

    async def _run(self, request: FetchRequest) -> None:
        result = await self._fetch(self._driver.attempt_for(request))
        await self._driver.deliver(result)

    async def _fetch(self, attempt: Attempt) -> FetchResult:
        request, started = attempt.fetch_request, time.monotonic()
        try:
            reply = await handler.download(attempt, request)
        except FetchFailed as error:
            attempt.elapsed = time.monotonic() - started
            return responses.to_failure(error, attempt)
        if isinstance(reply, FetchResult):
            return reply
        elapsed = time.monotonic() - started
        self._wake()
        self._unread += len(reply.body)
        job = ParserJob(request, reply.status, reply.headers, reply.truncation)
        result = await self._driver.parsers.read(job, reply.body)
        self._unread -= len(reply.body)
        result.address, result.certificate_expiry = reply.address, reply.certificate_expiry
        result.latency, result.elapsed = reply.latency, elapsed
        return result

    def _ended(self, task: asyncio.Task[None]) -> None:
        self.active.remove(task)
        if not task.cancelled() and (error := task.exception()):
            self._driver.audit.fail(error)
        self._wake()
