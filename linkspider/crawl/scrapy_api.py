"""Every name of Scrapy's that is private or undocumented. No other module may use one.

tests/crawl/test_scrapy_api.py holds the others to that, and fails if Scrapy moves one of these.
"""

from __future__ import annotations

import argparse
from collections.abc import Awaitable, Callable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.commands import BaseRunSpiderCommand
from scrapy.core import downloader
from scrapy.crawler import Crawler
from scrapy.extensions.throttle import AutoThrottle
from scrapy.http import Response
from scrapy.link import Link
from scrapy.spiders import CrawlSpider, Rule
from twisted.python.failure import Failure


class MarkingCrawlSpider(CrawlSpider):
    """A CrawlSpider that is shown each Request that its rules make."""

    def mark_request(self, request: Request, response: Response) -> None:
        raise NotImplementedError

    def _requests_to_follow(self, response: Response) -> Iterator[Request | None]:
        for request in super()._requests_to_follow(response):
            if isinstance(request, Request):
                self.mark_request(request, response)
            yield request


def rules_of(spider: CrawlSpider) -> Sequence[Rule]:
    """Return the spider's rules, with its methods in place of their names."""
    return spider._rules


def request_of_rule(spider: CrawlSpider, number: int, link: Link) -> Request:
    return spider._build_request(number, link)


def default_callback(spider: Spider) -> Callable[..., Any]:
    return spider._parse


def is_borrowed(spider: type[Spider], crawler: Crawler) -> bool:
    """Return whether a command wants the spider for a few requests of its own, and not to crawl.

    `fetch`, `view`, `parse` and `check` replace its `start`. `shell` makes it after the engine.
    """
    return crawler.settings.frozen or spider.start.__module__.startswith("scrapy.commands.")


class RunningCommand(BaseRunSpiderCommand):
    """The base of a command that may run a spider in its own way, once Scrapy's has found it."""

    def run_if_ours(self, spider: type[Spider] | str) -> bool:
        raise NotImplementedError

    def _run_crawler(self, spidercls: type[Spider] | str, opts: argparse.Namespace) -> None:
        if not self.run_if_ours(spidercls):
            super()._run_crawler(spidercls, opts)


class SlotlessAutoThrottle(AutoThrottle):
    """AutoThrottle's arithmetic, without the download slots that it would apply it to."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.disconnect(self._spider_opened, signals.spider_opened)
        crawler.signals.disconnect(self._response_downloaded, signals.response_downloaded)
        self.mindelay = 0.0
        self.maxdelay = crawler.settings.getfloat("AUTOTHROTTLE_MAX_DELAY")

    def next_delay(self, delay: float, latency: float, may_shrink: bool) -> float:
        slot: Any = SimpleNamespace(delay=delay)
        response: Any = SimpleNamespace(status=200 if may_shrink else 503)
        self._adjust_delay(slot, latency, response)
        return float(slot.delay)


class SlotlessDownloader(downloader.Downloader):
    """The base of a downloader that calls the middlewares and the handlers itself."""

    async def through_middlewares(
        self, request: Request, send: Callable[[Request], Awaitable[Any]]
    ) -> Response | Request:
        download: Any = send
        return await self.middleware.download_async(download, request)

    async def through_handler(self, request: Request) -> Response:
        return await self.handlers.download_request_async(request)


def scrape(crawler: Crawler, outcome: Response | Failure, request: Request) -> None:
    """Have the request's callback or errback called, as if the engine had downloaded it."""
    crawler.engine.scraper.enqueue_scrape(outcome, request)


async def send_item(crawler: Crawler, item: object) -> None:
    """Send an item that no callback has yielded through the pipelines, and to the feeds."""
    await crawler.engine.scraper.start_itemproc_async(item, response=None)


def is_downloading(crawler: Crawler) -> bool:
    return bool(crawler.engine.downloader.active)


def is_scraping(crawler: Crawler) -> bool:
    slot = crawler.engine.scraper.slot
    return slot is None or not slot.is_idle()


def download_despite_backout(crawler: Crawler, request: Request) -> None:
    download: Any = crawler.engine.downloader.fetch(request)
    download.addBoth(crawler.engine.scraper.enqueue_scrape, request)
