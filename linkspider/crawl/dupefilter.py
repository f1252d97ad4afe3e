"""The dupefilter: a Bloom filter over URLs themselves, whose hits the store confirms."""

from collections.abc import Container
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.dupefilters import BaseDupeFilter
from scrapy.utils.misc import build_from_crawler, load_object

from linkspider.audit.frontier.seen import SeenSet, UrlFilter
from linkspider.core import urls
from linkspider.core.errors import LinkspiderError
from linkspider.crawl import audit_signals

_URL_ID = "linkspider_url_id"  # in the meta of a Request that has been seen


class BloomDupeFilter(BaseDupeFilter):
    """Says whether the run has queued a Request's URL, exactly as it is written."""

    def __init__(self, crawler: Crawler) -> None:
        settings, self._stats = crawler.settings, crawler.stats
        self.urls = UrlFilter(
            audit_signals.audit_of(crawler).store.urls,
            settings.getint("LINKSPIDER_BLOOM_CAPACITY"),
            settings.getfloat("LINKSPIDER_BLOOM_ERROR_RATE"),
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def request_seen(self, request: Request) -> bool:
        url_id = request.meta[_URL_ID] = self.urls.id_of(request.url)
        return url_id is not None

    def close(self, reason: str) -> None:
        self._stats.set_value("linkspider/bloom/look_ups", self.urls.look_ups)
        self._stats.set_value("linkspider/bloom/false_positives", self.urls.false_positives)


class FilteredSeenSet(SeenSet):
    """A seen set that asks the dupefilter about each URL which its cache lacks.

    Only ours knows a URL's id. So a user's own stands behind it, and is asked once about each URL
    that is new to ours.
    """

    def __init__(self, crawler: Crawler, ours: BloomDupeFilter, users_filter: Any) -> None:
        table = audit_signals.audit_of(crawler).store.urls
        super().__init__(table, self._ask, crawler.settings.getint("LINKSPIDER_SEEN_CACHE_SIZE"))
        self._crawler, self._ours, self._users_filter = crawler, ours, users_filter
        self._user_requests: set[bytes] = set()  # by fingerprint
        self._refused: set[str] = set()  # called seen, although the run has not queued them

    def _ask(self, url: str) -> int | None:
        if "://" not in url:  # Scrapy makes no Request of a mailto: or a malformed link.
            return self._ours.urls.id_of(url)
        request = _as_request(url)
        if not self._ours.request_seen(request):
            return None
        url_id: int | None = request.meta.get(_URL_ID)
        if url_id is None:
            self._refused.add(url)
        return url_id

    def duplicates(self, new: list[str]) -> Container[str]:
        if self._users_filter is None:
            return self._refused
        return {url for url in new if urls.is_web(url) and self._is_filtered(_as_request(url))}

    def is_duplicate(self, user_request: Request) -> bool:
        """Filter a user's own request. That its URL was checked as a link does not count."""
        is_seen = self._has_fingerprint(user_request) or (
            self._users_filter is not None
            and self.ref(urls.parse(user_request.url) or user_request.url).lineage is None
            and self._is_filtered(user_request)
        )
        self._user_requests.add(self._crawler.request_fingerprinter.fingerprint(user_request))
        return is_seen

    def _has_fingerprint(self, request: Request) -> bool:
        return self._crawler.request_fingerprinter.fingerprint(request) in self._user_requests

    def _is_filtered(self, request: Request) -> bool:
        if self._has_fingerprint(request) or not self._users_filter.request_seen(request):
            return False
        if hasattr(self._users_filter, "log"):
            self._users_filter.log(request, self._crawler.spider)
        return True


def build(crawler: Crawler) -> tuple[Any, FilteredSeenSet]:
    """Return the configured dupefilter, and the seen set through which every URL passes it."""
    name = crawler.settings["DUPEFILTER_CLASS"]
    try:
        dupefilter = build_from_crawler(load_object(name), crawler)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise LinkspiderError(f"DUPEFILTER_CLASS: {name} cannot be built ({cause})") from None
    if type(dupefilter) is BloomDupeFilter:
        return dupefilter, FilteredSeenSet(crawler, dupefilter, None)
    return dupefilter, FilteredSeenSet(crawler, BloomDupeFilter(crawler), dupefilter)


def _as_request(url: str) -> Request:
    return Request(url, meta={"verbatim_url": True})
