"""The `links` spider."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spiders import CrawlSpider, Rule
from twisted.python.failure import Failure

from linkspider.audit.audit import Audit
from linkspider.core.records import Resource, Task, Visit
from linkspider.crawl import access, logs, messages
from linkspider.crawl.addon import option_fallbacks
from linkspider.fetch.faults import FetchFailed
from linkspider.options import load
from linkspider.visit.fetcher import Fetcher
from linkspider.visit.reader import Reader


class LinksSpider(CrawlSpider):
    """Follows the links in scope and checks the rest.

    A page yields one Visit with all its links. The pipelines pass the new ones to the scheduler,
    which makes a Request only when a URL's turn has come: one for each link is most of what
    makes a stock CrawlSpider slow.
    """

    name = "links"
    rules = (Rule(messages.VisitExtractor(), "parse_visit", errback="parse_fault"),)  # type: ignore[arg-type]

    audit: Audit
    _fetcher: Fetcher
    _reader: Reader

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        spider = super().from_crawler(crawler)
        audit = arguments.get("audit")
        if not isinstance(audit, Audit):
            audit = Audit(load(arguments, option_fallbacks(crawler.settings)))
            crawler.signals.connect(spider._release_after_summary, signals.engine_started)
        spider.audit, concurrency = audit, audit.options.concurrency
        spider._fetcher = Fetcher(
            audit.setup, concurrency, spider._supply, audit.local.files if audit.local else None
        )
        crawler.signals.connect(spider._fetcher.abandon, access.abandon_requests)
        crawler.signals.connect(spider._fetcher.close, access.crawl_ended)
        spider._reader = Reader(may_start_helper=True)
        crawler.signals.connect(spider._reader.close, access.crawl_ended)
        logs.label(crawler.settings, f"run {audit.run.name}")
        # The engine must never hold back a request that the gate has released.
        crawler.settings.set("CONCURRENT_REQUESTS", concurrency + audit.setup.tabs, priority=100)
        return spider

    def _release_after_summary(self) -> None:
        self.crawler.signals.connect(self.audit.close, signals.engine_stopped)

    async def start(self) -> AsyncIterator[Any]:
        """The seeds are in the store, with the rest of the frontier."""
        return
        yield

    def request_for(self, task: Task) -> Request:
        (rule,) = self.rules
        return messages.to_request(
            task, getattr(self, str(rule.callback)), getattr(self, str(rule.errback))
        )

    def fetcher_for(self, request: Request) -> Fetcher:
        return self._fetcher

    async def _supply(self, url: str, headers: list[tuple[str, str]]) -> Resource | None:
        arrival: asyncio.Queue[Resource | None] = asyncio.Queue()
        self.audit.crawl.supply(url, headers, arrival.put_nowait)
        self.crawler.signals.send_catch_log(access.work_added)
        return await arrival.get()

    def downloaded(self, task: Task, latency: float) -> None:
        self.audit.crawl.downloaded(task, latency)

    async def parse_visit(self, response: Response) -> list[Visit]:
        (rule,) = self.rules
        return [await rule.link_extractor.extract_visit(response, self._reader)]  # type: ignore[attr-defined]

    def parse_fault(self, failure: Failure) -> list[Visit]:
        error: Any = failure.value
        if isinstance(error, FetchFailed):
            return [messages.failed_visit(failure.request, error)]  # type: ignore[attr-defined]
        self.audit.fail(error)  # ours, not the link's
        return []
