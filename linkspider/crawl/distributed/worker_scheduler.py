"""scrapy-redis's scheduler, for a worker. It takes only what it can start now."""

import asyncio
import logging
import time
from collections import deque
from threading import Event
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.dupefilters import BaseDupeFilter
from scrapy.utils.defer import deferred_from_coro
from scrapy_redis.scheduler import Scheduler

from linkspider.core.records import FetchResult
from linkspider.crawl.distributed import refusals
from linkspider.crawl.distributed.connection import RedisErrors
from linkspider.crawl.distributed.leases import START_SECONDS
from linkspider.crawl.distributed.result_sender import ResultSender
from linkspider.crawl.distributed.worker_queue import HeldLease, LeaseQueue
from linkspider.crawl.requests import ATTEMPT
from linkspider.runtime import processes

logger = logging.getLogger(__name__)

_PAUSE_SECONDS = 0.25


class NoDupeFilter(BaseDupeFilter):
    """The audit has filtered already, and a lease that is issued again must pass."""

    @classmethod
    def from_spider(cls, _: object) -> Self:
        return cls()


class WorkerScheduler(Scheduler):  # type: ignore[misc]
    """Takes leases in a thread, and gives each to the engine."""

    queue: LeaseQueue
    _crawler: Crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        scheduler: Self = super().from_crawler(crawler)
        scheduler._crawler = crawler
        return scheduler

    def open(self, spider: Any) -> None:
        super().open(spider)
        self._sender = self.queue.sender = ResultSender(
            self.server, spider.worker_id, self._say_waiting
        )
        self.queue.only = spider.options.only
        self._loop = asyncio.get_event_loop()
        self._nudge = Request("data:,", dont_filter=True)
        self._ready: deque[HeldLease] = deque()
        self._reissued: deque[Request] = deque()
        self._has_changed, self._is_closed = Event(), False
        spider.serve(self.finish, self._sender)
        if spider.metrics:
            spider.metrics.watch(lambda: self.queue.busy, self.queue.active.__len__)
        self._thread = processes.vital_thread(self._take)

    def close(self, reason: str) -> Any:
        """The library would empty the queue here, which is the audit's."""
        return deferred_from_coro(self._close())

    async def _close(self) -> None:
        self._is_closed = True
        self._has_changed.set()
        self._thread.join(2)
        while self._ready:
            self.finish(self._ready.popleft())
        self._sender.close()

    def has_pending_requests(self) -> bool:
        return True  # a worker waits for the next audit

    def enqueue_request(self, request: Request) -> bool:
        if ATTEMPT in request.meta:  # The spider sends a middleware's replacement.
            self._reissued.append(request)
        elif request is not self._nudge:
            logger.warning("%s is dropped, as a worker sends only its audits' requests", request)
        return True

    def next_request(self) -> Request | None:
        if self._reissued:
            return self._reissued.popleft()
        while self._ready:
            taken = self._ready.popleft()
            self._has_changed.set()
            if time.monotonic() - taken.asked >= START_SECONDS:
                self.finish(taken)
            else:
                request: Request = self.spider.request_for(taken)
                return request
        return None

    def finish(
        self, taken: HeldLease, result: FetchResult | None = None, failure: str | None = None
    ) -> None:
        """With no FetchResult, the lease is handed back."""
        self._sender.finish(taken.served, taken.lease, result, failure)
        if self.spider.metrics:
            self.spider.metrics.note(result)
        if taken.takes_room:
            taken.served.ended += 1
        self._has_changed.set()

    def _take(self) -> None:
        """In a thread, as the library's commands block."""
        was_refused: bool | None = None  # It is None while Redis works.
        while not self._is_closed:
            self._has_changed.clear()
            try:
                is_open = not self._ready and self._crawler.crawling
                taken = self.queue.take(self.spider.options.concurrency) if is_open else None
            except RedisErrors as error:
                if was_refused != refusals.is_refusal(error):
                    self._say_waiting(error)
                was_refused = refusals.is_refusal(error)
                time.sleep(_PAUSE_SECONDS)
                continue
            was_refused = None
            if taken is None:
                self._has_changed.wait(_PAUSE_SECONDS / 2)
            elif taken:
                self._ready.extend(taken)
                self._loop.call_soon_threadsafe(self._wake)

    def _say_waiting(self, error: Exception) -> None:
        logger.log(self.spider.trouble_level, "waiting for Redis: %s", refusals.describe(error))

    def _wake(self) -> None:
        if self._crawler.engine.running:
            self._crawler.engine.crawl(self._nudge)
