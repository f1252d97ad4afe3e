"""AutoThrottle, steering the rate limiter in place of Scrapy's download slots."""

import logging

from scrapy.crawler import Crawler

from linkspider.audit.frontier.rate_limiter import Host
from linkspider.core import failures
from linkspider.crawl.addon import is_set
from linkspider.crawl.scrapy_api import SlotlessAutoThrottle

logger = logging.getLogger(__name__)


class HostThrottle(SlotlessAutoThrottle):
    """Gives each host the spacing that AutoThrottle would give its slot.

    The rate limiter keeps the user's delay itself.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.start_spacing = crawler.settings.getfloat("AUTOTHROTTLE_START_DELAY")
        chosen = is_set(crawler.settings, "AUTOTHROTTLE_TARGET_CONCURRENCY")
        self._target = self.target_concurrency if chosen else None

    def steer(self, host: Host, latency: float, status: int) -> float:
        self.target_concurrency = self._target or host.limits.limit
        # AutoThrottle lets only a 200 speed it up, so a run of 304s or 404s would keep it slow.
        # A 403 is mostly one page's own, and says little of the load.
        may_shrink = status == 403 or not failures.of_status(status).is_strain
        spacing = self.next_delay(host.spacing, latency, may_shrink)
        if self.debug:
            logger.info(
                "%s: latency %.0f ms, spacing %.0f ms", host.name, latency * 1e3, spacing * 1e3
            )
        return spacing


class NoThrottle:
    """Stands in when AUTOTHROTTLE_ENABLED is False."""

    start_spacing = 0.0

    def steer(self, host: Host, latency: float, status: int) -> float:
        return 0.0
