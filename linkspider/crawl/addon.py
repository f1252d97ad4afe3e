"""The one add-on that wires linkspider into Scrapy. A user's own settings win over it."""

from importlib.util import find_spec
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings

from linkspider.crawl import scrapy_api

HANDLER_ID = "linkspider"

_ADDON = "linkspider.crawl.Addon"
_HANDLER = "linkspider.crawl.handler.Handler"
_MIXED_CSV = "linkspider.crawl.extending.feeds.MixedCsvExporter"
# A setting whose name starts so may bring in code that reads items or stats.
_OF_READERS = tuple(
    "FEED ITEM_ EXTENSIONS SPIDER_MIDDLEWARES DOWNLOADER DOWNLOAD_HANDLERS CLOSESPIDER_ STATS_"
    " DUPEFILTER_ SCHEDULER LOG_FORMATTER".split()
)
SETTINGS: dict[str, Any] = {
    "SCHEDULER": "linkspider.crawl.scheduler.LayeredScheduler",
    "DUPEFILTER_CLASS": "linkspider.crawl.dupefilter.BloomDupeFilter",
    "DOWNLOADER": "linkspider.crawl.downloader.Downloader",
    "RESPONSE_MAX_ACTIVE_SIZE": 12_000_000,  # One large page must not stop all requests.
    "LOG_FORMATTER": "linkspider.crawl.logs.LogFormatter",
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 0.0,
    "CONCURRENT_ITEMS": 1,  # A rule's Requests must reach the scheduler before their page's item.
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
    # Both would listen on a port, and one runs the code that it is sent.
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "LOGSTATS_INTERVAL": 10.0,
    "LINKSPIDER_FILL_ITEMS": True,
    "LINKSPIDER_BLOOM_CAPACITY": 2_000_000,
    "LINKSPIDER_BLOOM_ERROR_RATE": 0.01,
    "LINKSPIDER_SEEN_CACHE_SIZE": 60_000,
}
# Scrapy's own middlewares drop, merge or rewrite requests without a word, and its other
# handlers open files. These replace its defaults, and leave the user's own lists alone.
_BASES: dict[str, dict[str, Any]] = {
    "DOWNLOADER_MIDDLEWARES_BASE": {"scrapy.downloadermiddlewares.stats.DownloaderStats": 850},
    "SPIDER_MIDDLEWARES_BASE": {},
    "DOWNLOAD_HANDLERS_BASE": {},
    "ITEM_PIPELINES_BASE": {},
    "EXTENSIONS_BASE": {
        "scrapy.extensions.corestats.CoreStats": 0,
        "scrapy.extensions.closespider.CloseSpider": 0,
        "scrapy.extensions.feedexport.FeedExporter": 0,
        "scrapy.extensions.memusage.MemoryUsage": 0,
    },
}
COMPONENTS: dict[str, dict[str, Any]] = {
    "DOWNLOAD_HANDLERS": dict.fromkeys(("http", "https", HANDLER_ID), _HANDLER),
    "ITEM_PIPELINES": {
        "linkspider.crawl.pipelines.StatusPipeline": -2,
        "linkspider.crawl.pipelines.LineagePipeline": -1,
    },
    "EXTENSIONS": {
        "linkspider.crawl.throttle.HostThrottle": 0,
        "linkspider.crawl.progress.ProgressDisplay": 0,
    },
}


class UsesAddon:
    """The base of our spiders, which switches the add-on on for their crawls."""

    # It is False where one of Scrapy's other commands, such as `shell`, has borrowed the spider.
    uses_addon = False

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)  # type: ignore[misc]
        _quieten(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        spider: Self = super().from_crawler(crawler, *args, **arguments)  # type: ignore[misc]
        spider.uses_addon = not scrapy_api.is_borrowed(cls, crawler)  # type: ignore[arg-type]
        addons = crawler.settings["ADDONS"]
        if spider.uses_addon and not {_ADDON, Addon, f"{__name__}.Addon"} & set(addons):
            addons[_ADDON] = 0
        return spider


class Addon:
    """Changes the settings of our spiders, and leaves a project's other spiders alone."""

    def __init__(self, is_subclass: bool) -> None:
        self._is_subclass = is_subclass

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        """Choose the event loop, which all of a project's spiders share, if they are all ours."""
        if any(not name.startswith("linkspider.") for name in settings.getlist("SPIDER_MODULES")):
            return
        _quieten(settings)
        if not foreign_handlers(settings):  # Most of them need Twisted's reactor.
            settings.set("TWISTED_REACTOR_ENABLED", False, "addon")
        if find_spec("uvloop") and not settings.getbool("TWISTED_REACTOR_ENABLED"):
            settings.set("ASYNCIO_EVENT_LOOP", "uvloop.Loop", "addon")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not isinstance(crawler.spider, UsesAddon) or not crawler.spider.uses_addon:
            raise NotConfigured
        return cls(is_subclass=_is_users(type(crawler.spider)))

    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdict(SETTINGS, "addon")
        for name, components in _BASES.items():
            settings[name].clear()
            settings[name].update(components, "addon")
        for name, components in COMPONENTS.items():
            for key, value in components.items():
                # Scrapy adds its own handlers after this, at the project's priority.
                settings[name].setdefault(key, value, "project")
        if self._is_subclass or settings.getdict("SPIDER_MIDDLEWARES"):
            settings["FEED_EXPORTERS"].setdefault("csv", _MIXED_CSV, "addon")


def skip_what_nobody_reads(crawler: Crawler) -> None:
    """Keep no stats and fill no items, unless the spider or a setting may bring in a reader.

    They would add 10 to 17% to an audit of a documentation site. Only a command may call this, as
    a script may connect to any signal.
    """
    settings = crawler.settings
    changed = [str(name) for name in settings if is_set(settings, str(name)) and settings[name]]
    has_other_addons = bool(set(settings.getdict("ADDONS")) - {_ADDON})
    is_subclass = _is_users(crawler.spidercls)
    if is_subclass or has_other_addons or any(name.startswith(_OF_READERS) for name in changed):
        return
    if settings.get("LOG_LEVEL") not in ("DEBUG", "INFO"):
        settings.setdict({"LINKSPIDER_FILL_ITEMS": False, "DOWNLOADER_STATS": False}, "project")
        settings["EXTENSIONS"]["scrapy.extensions.corestats.CoreStats"] = None


def _is_users(spider: type) -> bool:
    return not spider.__module__.startswith("linkspider.")


def _quieten(settings: BaseSettings) -> None:
    settings.set("LOG_LEVEL", "INFO" if settings.get("LOG_FILE") else "WARNING", "addon")
    if settings.get("LOG_LEVEL") not in ("DEBUG", "INFO"):
        settings.set("LOG_VERSIONS", [], "addon")


def is_set(settings: BaseSettings, name: str) -> bool:
    """Return whether a user has set this, as opposed to Scrapy or this add-on."""
    return (settings.getpriority(name) or 0) >= 20


def foreign_handlers(settings: BaseSettings) -> dict[str, str]:
    """Return the name of each download handler that replaces ours, by its scheme."""
    handlers = settings.getdict("DOWNLOAD_HANDLERS")
    return {
        scheme: getattr(handler, "__name__", str(handler))
        for scheme in ("http", "https")
        if (handler := handlers.get(scheme, _HANDLER)) != _HANDLER
    }
