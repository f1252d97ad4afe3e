"""The one shortcut past Scrapy's engine, for crawls in which nothing could see a Request.

Our own commands have no rules, callbacks or middlewares of a user's. Their requests go from the
scheduler straight to the transports, in an audit and in a worker alike.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable

from scrapy.crawler import Crawler

from linkspider.core.records import FetchResult
from linkspider.crawl import handler, responses
from linkspider.crawl.requests import Attempt
from linkspider.extract.parser_pool import ParserPool
from linkspider.extract.parser_process import ParserJob
from linkspider.fetch.http.faults import FetchFailed


class DirectDownloader:
    """Fetches and reads each request in a task, and calls `wake` when it may have room for more."""

    def __init__(
        self,
        crawler: Crawler,
        parsers: ParserPool,
        deliver: Callable[[Attempt, FetchResult], Awaitable[None]],
        fail: Callable[[Attempt, BaseException], None],
        wake: Callable[[], None],
    ) -> None:
        self._parsers, self._deliver, self._fail, self._wake = parsers, deliver, fail, wake
        self._most_unread = crawler.settings.getint("SCRAPER_SLOT_MAX_ACTIVE_SIZE")
        self._unread = 0  # bytes
        self.active: dict[asyncio.Task[None], Attempt] = {}

    @property
    def is_full(self) -> bool:
        return self._unread > self._most_unread or self._parsers.is_behind

    def issue(self, attempt: Attempt) -> None:
        task = asyncio.create_task(self._run(attempt))
        self.active[task] = attempt
        task.add_done_callback(self._ended)

    async def _run(self, attempt: Attempt) -> None:
        await self._deliver(attempt, await self._fetch(attempt))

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
        result = await self._parsers.read(job, reply.body)
        self._unread -= len(reply.body)
        result.address, result.certificate_expiry = reply.address, reply.certificate_expiry
        result.latency, result.elapsed = reply.latency, elapsed
        return result

    def _ended(self, task: asyncio.Task[None]) -> None:
        attempt = self.active.pop(task)
        if not task.cancelled() and (error := task.exception()):
            self._fail(attempt, error)
        self._wake()
