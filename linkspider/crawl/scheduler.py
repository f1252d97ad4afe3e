"""The scheduler: gives the engine whatever the audit's controller releases."""

from __future__ import annotations

import asyncio
import time
from typing import TYPE_CHECKING, Any

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from linkspider.crawl import audit_signals, dupefilter, scrapy_api
from linkspider.crawl.audit_signals import driver_of
from linkspider.crawl.throttle import HostThrottle, NoThrottle

if TYPE_CHECKING:
    from linkspider.crawl.distributed.remote_downloader import RemoteDownloader

# The store commits on each tick, so this is also the most work that a kill can undo.
_TICK_SECONDS = 0.25
_GRACE_SECONDS = 1.5  # for requests in flight, once the audit is stopping


class LayeredScheduler(BaseScheduler):
    """Makes a Request only when its turn has come, and keeps the audit's clock ticking."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._driver = crawler, driver_of(crawler)
        self._audit, self._intake = self._driver.audit, self._driver.intake
        self._loop = asyncio.get_event_loop()
        # The engine asks an empty scheduler again only after 5 s, unless something is enqueued.
        self._nudge = Request("data:,", dont_filter=True)
        self._dupefilter: Any = None
        self._ticker: asyncio.TimerHandle | None = None
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at = 0.0
        self._stopping_since: float | None = None
        self._is_nudged = False
        self._remote: RemoteDownloader | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> LayeredScheduler:
        scheduler = cls(crawler)
        crawler.signals.connect(scheduler._failed, signals.spider_error)
        crawler.signals.connect(scheduler._failed, signals.item_error)
        crawler.signals.connect(scheduler._wake, audit_signals.work_added)
        return scheduler

    def open(self, spider: Spider) -> Any:
        crawler = self._crawler
        self._ticker = self._loop.call_later(_TICK_SECONDS, self._tick)
        try:
            self._dupefilter, seen = dupefilter.build(crawler)
            opening = self._dupefilter.open()
            self._audit.begin(seen, crawler.get_extension(HostThrottle) or NoThrottle())
            self._driver.open(seen)
            if self._audit.options.redis:
                from linkspider.crawl.distributed.remote_downloader import RemoteDownloader

                self._remote = RemoteDownloader(crawler, self._audit, self._wake)
        except Exception as error:
            self._audit.fail(error)
            return None
        return opening

    def close(self, reason: str) -> Any:
        for timer in (self._ticker, self._alarm):
            if timer:
                timer.cancel()
        return self._dupefilter.close(reason) if self._dupefilter else None

    def has_pending_requests(self) -> bool:
        audit = self._audit
        return not audit.has_failed and (
            not audit.controller.is_finished or self._intake.has_work_to_add
        )

    def enqueue_request(self, request: Request) -> bool:
        """Take a user's Request, and return False for a duplicate. Links come by the pipelines."""
        if request is self._nudge or self._audit.has_failed:
            return True
        try:
            return self._intake.enqueue(request)
        except Exception as error:
            self._audit.fail(error)
            return False

    def next_request(self) -> Request | None:
        """Return a Request that may be sent now. After None, the engine is woken when one may."""
        audit, driver, self._is_nudged = self._audit, self._driver, False
        if audit.has_failed or driver.parsers.is_behind:
            return None
        try:
            if self._intake.has_work_to_add:
                self._intake.add_work()
            while wanted := audit.controller.next_request():
                driver.store_settled()
                if self._remote is None or driver.must_fetch_here(wanted):
                    return driver.request_for(wanted)
                self._remote.issue(wanted)
            driver.store_settled()
            can_add_work = self._intake.has_work_to_add and audit.controller.is_finished
            self._set_alarm(0 if can_add_work else audit.controller.next_alarm())
        except Exception as error:
            audit.fail(error)
        return None

    def _set_alarm(self, seconds: float | None) -> None:
        if seconds is None:
            return
        when = time.monotonic() + seconds
        if self._alarm is None or when < self._alarm_at - 0.001:
            if self._alarm:
                self._alarm.cancel()
            # The loop's timers count whole milliseconds, and one that rings early would spin.
            delay = max(seconds, 0.001) if seconds else 0
            self._alarm, self._alarm_at = self._loop.call_later(delay, self._ring), when

    def _ring(self) -> None:
        self._alarm = None
        self._wake()

    def _wake(self) -> None:
        if self._crawler.engine.running and not self._is_nudged:
            self._is_nudged = True
            self._crawler.engine.crawl(self._nudge)

    def _tick(self) -> None:
        audit = self._audit
        self._ticker = self._loop.call_later(_TICK_SECONDS, self._tick)
        self._is_nudged = False  # A paused or full engine lets a nudge pass.
        if not audit.has_failed and not audit.has_concluded:
            try:
                if not self._crawler.crawling:
                    audit.controller.stop("interrupted", "stopped before the end")
                self._end_stalls()
                audit.tick()
            except Exception as error:
                audit.fail(error)
        if audit.is_stopping:
            self._stopping_since = self._stopping_since or time.monotonic()
            if audit.has_failed or time.monotonic() - self._stopping_since > _GRACE_SECONDS:
                self._crawler.signals.send_catch_log(audit_signals.abandon_requests)
            self._wake()

    def _end_stalls(self) -> None:
        """Keep a user's components from leaving the audit to wait for ever."""
        crawler = self._crawler
        if scrapy_api.is_downloading(crawler):
            return
        if not scrapy_api.is_scraping(crawler) and self._audit.controller.unfollowed:
            self._driver.store_dropped_items()
            self._wake()
        # A full or closing engine takes no request, though its callbacks wait for downloads.
        is_stuck = self._intake.user_requests.downloads and crawler.engine.needs_backout()
        if is_stuck and (request := self.next_request()):
            scrapy_api.download_despite_backout(crawler, request)

    def _failed(self, failure: Failure, **_: Any) -> None:
        assert failure.value is not None
        self._audit.fail(failure.value)
