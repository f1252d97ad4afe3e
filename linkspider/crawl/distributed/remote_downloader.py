"""With `redis`, requests go to workers in place of the downloader."""

import asyncio
import time
from collections.abc import Callable

from scrapy.crawler import Crawler

from linkspider.audit.audit import Audit
from linkspider.core.records import FetchResult
from linkspider.crawl import audit_signals
from linkspider.crawl.audit_signals import driver_of
from linkspider.crawl.distributed.coordinator import Coordinator
from linkspider.crawl.distributed.worker_pool import OwnWorkers
from linkspider.crawl.distributed.worker_registry import WorkerRegistry


class RemoteDownloader:
    """Issues requests to the coordinator, and hands the results to the driver."""

    def __init__(self, crawler: Crawler, audit: Audit, wake: Callable[[], None]) -> None:
        self._crawler, self._audit, self._wake = crawler, audit, wake
        options = audit.options
        assert options.redis is not None
        registry = WorkerRegistry(audit.run.saved.stats, self._say, time.monotonic())
        audit.add_worker_figures = registry.add_figures
        coordinator = Coordinator(
            options.redis,
            audit.run.name,
            audit.fetch_settings,
            OwnWorkers(options.workers, options.concurrency, options.browser),
            registry,
            self._deliver,
            audit.controller.load_resource,
        )
        self._coordinator, self.issue = coordinator, coordinator.issue
        self._running = asyncio.create_task(coordinator.run())
        self._running.add_done_callback(self._ended)
        crawler.signals.connect(self._close, audit_signals.crawl_ended)

    async def _deliver(self, results: list[FetchResult]) -> None:
        try:
            for result in results:
                await driver_of(self._crawler).deliver(result)
        except Exception as error:  # The coordinator would take an OSError for Redis's, and wait.
            self._audit.fail(error)
        self._wake()

    def _say(self, text: str) -> None:
        self._crawler.signals.send_catch_log(audit_signals.notice, text=text)

    def _ended(self, running: asyncio.Task[None]) -> None:
        if not running.cancelled() and (error := running.exception()):
            self._audit.fail(error)

    async def _close(self) -> None:
        self._coordinator.is_closing = True
        self._running.cancel()
        await asyncio.wait([self._running])
