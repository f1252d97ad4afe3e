"""External links whose domain is for sale or suspended, or shows a server's default page."""

from collections.abc import Iterator

from linkspider.core import urls
from linkspider.core.scope import Domains
from linkspider.findings.rules.base import Candidate, Crawl, FindingRule, link_warning
from linkspider.platforms.dead_pages import MARKETPLACES, PARKED

_MARKETPLACES = Domains(MARKETPLACES)


class Parked(FindingRule):
    """Goes by the page at the end of the link's redirects. extract/dead_pages.py has read it."""

    reasons = (PARKED,)

    def candidates(self, crawl: Crawl) -> Iterator[Candidate]:
        evidence = crawl.store.evidence
        for row, (reason, detail) in evidence.dead_external_pages_and_routes():
            if reason == PARKED and not row.final_is_internal and not _is_marketplace(row.url):
                yield link_warning(row, PARKED, detail)
        for row in evidence.working_redirects():
            end = row.hops[-1].url
            if _is_marketplace(end) and not _is_marketplace(row.url):
                name = urls.without_www(urls.host(row.url))
                if name.partition(".")[0] in end:  # A short link may lead there on purpose.
                    yield link_warning(row, PARKED, f"the domain is for sale at {urls.host(end)}")


def _is_marketplace(url: str) -> bool:
    return url.startswith(urls.WEB) and urls.host(url) in _MARKETPLACES
