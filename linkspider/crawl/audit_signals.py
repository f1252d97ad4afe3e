"""Our own Scrapy signals, and how a component finds the audit."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scrapy.crawler import Crawler

if TYPE_CHECKING:
    from linkspider.audit.audit import Audit
    from linkspider.crawl.driver import Driver

# Sent with the `audit` that a spider has opened itself.
audit_opened = object()
# Sent when requests in flight should be dropped, as the audit is stopping.
abandon_requests = object()
# Sent when the frontier has gained something outside the engine's own turns.
work_added = object()
# Sent when Scrapy has no request left, however the crawl has ended.
downloads_ended = object()
# Sent before the findings are worked out.
crawl_ended = object()
# Sent with a `text` that the user should see now.
notice = object()


def driver_of(crawler: Crawler) -> Driver:
    driver: Driver = crawler.spider.linkspider_driver  # type: ignore[union-attr]
    return driver


def audit_of(crawler: Crawler) -> Audit:
    return driver_of(crawler).audit
