"""Keeps Scrapy's log to what a person asked for."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import Any

from scrapy import logformatter
from scrapy.crawler import Crawler
from scrapy.logformatter import LogFormatterResult
from scrapy.settings import BaseSettings

from linkspider.crawl.addon import is_set

_QUIET: LogFormatterResult = {"level": 0, "msg": "", "args": ()}


def label(settings: BaseSettings, name: str, show_own_info: bool = False) -> None:
    """Put the run's or the worker's id on each line."""
    line = f"%(asctime)s [{name.replace('%', '')}] [%(name)s] %(levelname)s: %(message)s"
    settings.set("LOG_FORMAT", line, "addon")
    if show_own_info and not is_set(settings, "LOG_LEVEL") and not settings.get("LOG_FILE"):
        settings.set("LOG_LEVEL", "INFO", "addon")
        settings.set("LOG_LEVELS", {"scrapy": "WARNING"} | settings.getdict("LOG_LEVELS"), "addon")


def mask(hide: Callable[[str], str]) -> None:
    """Take the secrets out of every line of the log, which has the URLs as they are requested."""
    for handler in logging.getLogger().handlers:
        handler.setFormatter(_Masked(handler.formatter or logging.Formatter(), hide))


class _Masked(logging.Formatter):
    def __init__(self, inner: logging.Formatter, hide: Callable[[str], str]) -> None:
        super().__init__()
        self._inner, self._hide = inner, hide

    def format(self, record: logging.LogRecord) -> str:
        return self._hide(self._inner.format(record))


class LogFormatter(logformatter.LogFormatter):
    """Makes lines for responses and items only at DEBUG, as each costs time even if unseen."""

    _debug = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> LogFormatter:
        formatter = cls()
        formatter._debug = crawler.settings.get("LOG_LEVEL") == "DEBUG"
        return formatter

    def crawled(self, *args: Any, **kwargs: Any) -> Any:
        return super().crawled(*args, **kwargs) if self._debug else None

    def scraped(self, *args: Any, **kwargs: Any) -> Any:
        return super().scraped(*args, **kwargs) if self._debug else None

    # The audit reports its own failures, in one line where it knows the cause.

    def item_error(self, *args: Any, **kwargs: Any) -> LogFormatterResult:
        return _QUIET

    def spider_error(self, *args: Any, **kwargs: Any) -> LogFormatterResult:
        return _QUIET
