"""Keeps Scrapy's log to what a person asked for."""

from __future__ import annotations

from typing import Any

from scrapy import logformatter
from scrapy.crawler import Crawler
from scrapy.logformatter import LogFormatterResult

_QUIET: LogFormatterResult = {"level": 0, "msg": "", "args": ()}


class LogFormatter(logformatter.LogFormatter):
    """A line for each response, at DEBUG only: making one costs time even if nobody sees it."""

    _debug = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> LogFormatter:
        formatter = cls()
        formatter._debug = crawler.settings.get("LOG_LEVEL") == "DEBUG"
        return formatter

    def crawled(self, *args: Any, **kwargs: Any) -> Any:
        return super().crawled(*args, **kwargs) if self._debug else None

    def scraped(self, *args: Any, **kwargs: Any) -> Any:
        return None

    def dropped(self, *args: Any, **kwargs: Any) -> Any:
        return None

    # The audit reports its own failures, in one line where it knows the cause.

    def item_error(self, *args: Any, **kwargs: Any) -> LogFormatterResult:
        return _QUIET

    def spider_error(self, *args: Any, **kwargs: Any) -> LogFormatterResult:
        return _QUIET
