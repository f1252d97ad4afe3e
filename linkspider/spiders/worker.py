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

from linkspider.core.errors import LinkspiderError
from linkspider.core.masks import Masks
from linkspider.core.records import Fault, FetchResult
from linkspider.crawl import addon, logs, requests, responses
from linkspider.crawl.distributed.messages import worker_name
from linkspider.crawl.distributed.worker_startup import Start, start
from linkspider.crawl.requests import ATTEMPT, Attempt, Replaced
from linkspider.extract.parser_pool import ParserPool
from linkspider.fetch.transport import Transports
from linkspider.options.worker import WorkerOptions
from linkspider.runtime import patterns

if TYPE_CHECKING:
    from linkspider.crawl.distributed.result_sender import ResultSender
    from linkspider.crawl.distributed.worker_metrics import Metrics
    from linkspider.crawl.distributed.worker_queue import HeldLease

logger = logging.getLogger(__name__)

_TIDY_SECONDS = 5.0


class WorkerSpider(addon.UsesAddon, Spider):
    """Fetches and extracts for any audit on a Redis. It keeps nothing, and yields no items."""

    name = "worker"
    custom_settings: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        "SCHEDULER": "linkspider.crawl.distributed.worker_scheduler.WorkerScheduler",
        "SCHEDULER_QUEUE_CLASS": "linkspider.crawl.distributed.worker_queue.LeaseQueue",
        "DUPEFILTER_CLASS": "linkspider.crawl.distributed.worker_scheduler.NoDupeFilter",
        **{
            name: dict.fromkeys(addon.COMPONENTS[name]) for name in ("ITEM_PIPELINES", "EXTENSIONS")
        },
    }

    options: WorkerOptions
    metrics: Metrics | None
    worker_id: str
    trouble_level: int
    parsers: ParserPool
    _transports: dict[str, Transports]
    _finish: Callable[..., None]

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        from linkspider.crawl.distributed import connection, keys

        spider, settings = super().from_crawler(crawler), crawler.settings
        ready = arguments.get("ready")
        spider.options, spider.metrics = (
            ready if isinstance(ready, Start) else start(arguments, settings)
        )
        spider.worker_id, spider._transports = worker_name(os.getpid()), {}
        spider.parsers = ParserPool(0)  # For a second core, start a second worker.
        crawler.signals.connect(spider.parsers.close, signals.spider_closed)
        # An audit speaks for the workers that it has started.
        spider.trouble_level = logging.INFO if spider.options.only else logging.WARNING
        logs.label(settings, f"worker {spider.worker_id}", show_own_info=not spider.options.only)
        settings.set("CONCURRENT_REQUESTS", 1_000_000, priority=100)  # the scheduler has the limit
        settings.set("REDIS_URL", spider.options.redis, priority=100)
        settings.set("SCHEDULER_QUEUE_KEY", keys.AUDITS, priority=100)
        settings.set("REDIS_PARAMS", connection.PARAMETERS | settings.getdict("REDIS_PARAMS"), 100)
        crawler.signals.connect(spider._close_transports, signals.spider_closed)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        return
        yield

    def serve(self, finish: Callable[..., None], sender: ResultSender) -> None:
        from linkspider.crawl.distributed import connection

        logs.mask(Masks().hide_in_text)
        logger.info("waiting for audits on %s", connection.shown(self.options.redis))
        self._finish, self._sender = finish, sender
        self._tidying = asyncio.create_task(self._tidy(sender.audits))

    def request_for(self, taken: HeldLease, template: Request | None = None) -> Request:
        attempt = Attempt(taken.request, self._transports_for(taken), taken)
        return requests.to_request(attempt, self._parse_result, self._parse_fault, template)

    def _transports_for(self, taken: HeldLease) -> Transports:
        """Each audit has its own, so that no two share a connection or an authority."""
        served = taken.served
        assert served.fetch_settings is not None
        if served.announcement.id not in self._transports:
            load_resource = partial(self._sender.load_resource, served)
            self._transports[served.announcement.id] = Transports(
                served.fetch_settings, self.options.concurrency, load_resource, self.options.browser
            )
        return self._transports[served.announcement.id]

    async def _parse_result(self, response: Response) -> None:
        attempt: Attempt = response.meta[ATTEMPT]
        try:
            url = attempt.fetch_request.url
            self._deliver(attempt, await responses.read(response, attempt, self.parsers, url))
        except Exception as error:
            self._fail(attempt, error)

    def _parse_fault(self, failure: Failure) -> Request | None:
        attempt: Attempt = failure.request.meta[ATTEMPT]  # type: ignore[attr-defined]
        error: Any = failure.value
        taken, url = attempt.owner, attempt.fetch_request.url
        if isinstance(error, Replaced) and error.request.url == url:
            return self.request_for(taken, requests.as_template(error.request, attempt, url))
        if isinstance(error, Replaced):  # Only the audit knows which URLs may have its secrets.
            self._fail(attempt, LinkspiderError("a worker's middleware cannot change a URL"))
        elif result := responses.failed(error, attempt):
            self._deliver(attempt, result)
        else:
            self._fail(attempt, error)
        return None

    def _deliver(self, attempt: Attempt, result: FetchResult) -> None:
        """Send the audit a result, unless it only shows that this machine has run short."""
        taken: HeldLease = attempt.owner
        if result.fault is Fault.EXHAUSTED:
            self._fail(attempt, LinkspiderError(f"its machine ran short ({result.detail})"))
            return
        logger.debug(
            "run %s: %s %s",
            taken.served.announcement.run,
            result.status or result.fault,
            result.url,
        )
        patterns.renew_limit()
        self._finish(taken, result)

    def _fail(self, attempt: Attempt, error: BaseException) -> None:
        """Tell the audit that this worker is at fault, and not the link."""
        taken: HeldLease = attempt.owner
        logger.error(
            "run %s: failed on %s", taken.served.announcement.run, taken.request.url, exc_info=error
        )
        kind = "" if isinstance(error, LinkspiderError) else f"{type(error).__name__}: "
        self._finish(taken, None, f"{kind}{error}")

    async def _tidy(self, audits: Container[str]) -> None:
        while True:
            await asyncio.sleep(_TIDY_SECONDS)
            for audit in [audit for audit in self._transports if audit not in audits]:
                await self._transports.pop(audit).close()

    async def _close_transports(self) -> None:
        self._tidying.cancel()
        for transports in self._transports.values():
            await transports.close()
