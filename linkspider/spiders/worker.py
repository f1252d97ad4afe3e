"""The `worker` spider. Redis's modules are imported only when it runs."""

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Callable, Container
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from linkspider.cluster.messages import worker_name
from linkspider.core.errors import LinkspiderError
from linkspider.core.records import Fault, Task, Visit
from linkspider.crawl import addon, logs, messages
from linkspider.crawl.worker.starting import Start, start
from linkspider.fetch.faults import FetchFailed
from linkspider.options.worker import WorkerOptions
from linkspider.visit.fetcher import Fetcher
from linkspider.visit.reader import Reader

if TYPE_CHECKING:
    from linkspider.cluster.metrics import Metrics
    from linkspider.cluster.postbox import Postbox
    from linkspider.crawl.worker.queue import Taken

logger = logging.getLogger(__name__)

_TIDY_SECONDS = 5.0


class WorkerSpider(Spider):
    """Fetches and extracts for any audit on a Redis. It keeps nothing, and yields no items."""

    name = "worker"
    custom_settings: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        "SCHEDULER": "linkspider.crawl.worker.scheduler.WorkerScheduler",
        "SCHEDULER_QUEUE_CLASS": "linkspider.crawl.worker.queue.LeaseQueue",
        "DUPEFILTER_CLASS": "linkspider.crawl.worker.scheduler.NoDupeFilter",
        **{
            name: dict.fromkeys(addon.COMPONENTS[name]) for name in ("ITEM_PIPELINES", "EXTENSIONS")
        },
    }

    options: WorkerOptions
    metrics: Metrics | None
    worker_id: str
    trouble_level: int
    _fetchers: dict[str, Fetcher]
    _finish: Callable[..., None]
    _reader = Reader(may_start_helper=False)  # for a second core, start a second worker

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        from linkspider.cluster import connection, keys

        spider, settings = super().from_crawler(crawler), crawler.settings
        ready = arguments.get("ready")
        spider.options, spider.metrics = (
            ready if isinstance(ready, Start) else start(arguments, settings)
        )
        spider.worker_id, spider._fetchers = worker_name(os.getpid()), {}
        # An audit speaks for the workers that it has started.
        spider.trouble_level = logging.INFO if spider.options.only else logging.WARNING
        logs.label(settings, f"worker {spider.worker_id}", show_own_info=not spider.options.only)
        settings.set("CONCURRENT_REQUESTS", 1_000_000, priority=100)  # the scheduler has the limit
        settings.set("REDIS_URL", spider.options.redis, priority=100)
        settings.set("SCHEDULER_QUEUE_KEY", keys.AUDITS, priority=100)
        settings.set("REDIS_PARAMS", connection.PARAMETERS | settings.getdict("REDIS_PARAMS"), 100)
        crawler.signals.connect(spider._close_fetchers, signals.spider_closed)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        return
        yield

    def serve(self, finish: Callable[..., None], postbox: Postbox) -> None:
        from linkspider.cluster import connection

        logger.info("waiting for audits on %s", connection.shown(self.options.redis))
        self._finish, self._postbox = finish, postbox
        self._tidying = asyncio.create_task(self._tidy(postbox.desks))

    def request_for(self, taken: Taken) -> Request:
        request = messages.to_request(taken.task, self.parse_visit, self.parse_fault)
        request.meta[messages.TAKEN] = taken
        return request

    def fetcher_for(self, request: Request) -> Fetcher:
        """One for each audit, so that no two share a connection or an authority."""
        desk = request.meta[messages.TAKEN].desk
        if desk.posting.id not in self._fetchers:
            supply = partial(self._postbox.supply, desk)
            self._fetchers[desk.posting.id] = Fetcher(desk.setup, self.options.concurrency, supply)
        return self._fetchers[desk.posting.id]

    def downloaded(self, task: Task, latency: float) -> None:
        """The audit hears of it with the Visit."""

    async def parse_visit(self, response: Response) -> None:
        try:
            visit = await messages.VisitExtractor().extract_visit(response, self._reader)
            self._answer(response.meta[messages.TAKEN], visit)
        except Exception as error:
            self._fail(response.meta[messages.TAKEN], error)

    def parse_fault(self, failure: Failure) -> None:
        request, error = failure.request, failure.value  # type: ignore[attr-defined]
        if isinstance(error, FetchFailed) and error.fault is not Fault.EXHAUSTED:
            self._answer(request.meta[messages.TAKEN], messages.failed_visit(request, error))
        else:
            self._fail(request.meta[messages.TAKEN], error)

    def _answer(self, taken: Taken, visit: Visit) -> None:
        logger.debug(
            "run %s: %s %s", taken.desk.posting.run, visit.status or visit.fault, visit.url
        )
        self._finish(taken, visit)

    def _fail(self, taken: Taken, error: BaseException | None) -> None:
        logger.error("run %s: failed on %s", taken.desk.posting.run, taken.task.url, exc_info=error)
        kind = "" if isinstance(error, LinkspiderError) else f"{type(error).__name__}: "
        self._finish(taken, None, f"{kind}{error}")

    async def _tidy(self, audits: Container[str]) -> None:
        while True:
            await asyncio.sleep(_TIDY_SECONDS)
            for audit in [audit for audit in self._fetchers if audit not in audits]:
                await self._fetchers.pop(audit).close()

    async def _close_fetchers(self) -> None:
        self._tidying.cancel()
        for fetcher in self._fetchers.values():
            await fetcher.close()
