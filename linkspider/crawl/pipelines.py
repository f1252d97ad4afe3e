"""The item pipelines, which record every URL's status and its place in the site."""

from typing import Any, Self

from scrapy.crawler import Crawler

from linkspider.crawl import audit_signals
from linkspider.crawl.items import UrlItem


class _Pipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._driver = audit_signals.driver_of(crawler)
        self._audit = self._driver.audit

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class StatusPipeline(_Pipeline):
    """Records each URL's status, with its page's links and anchors."""

    def process_item(self, item: Any) -> Any:
        if isinstance(item, UrlItem) and item.link and not self._audit.has_failed:
            if not item.link.is_recorded:
                self._driver.selection.finish(item.link)
            self._audit.controller.record(item.link)
        return item


class LineagePipeline(_Pipeline):
    """Records the depth and parent of each URL that a page leads to, and fills the item."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._fills_items = crawler.settings.getbool("LINKSPIDER_FILL_ITEMS")

    def process_item(self, item: Any) -> Any:
        if isinstance(item, UrlItem) and item.link and not self._audit.has_failed:
            link, item.link = item.link, None
            self._audit.controller.follow(link)
            if self._fills_items and item.is_published:
                item.update(self._audit.view.send(item["url"]) or {})
        return item
