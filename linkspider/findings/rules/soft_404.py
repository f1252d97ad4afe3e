"""Pages that are missing, although the site answers them with a 200."""

import re
from collections.abc import Iterator

from linkspider.core import redirects, urls
from linkspider.core.page_fingerprint import PageFingerprint
from linkspider.core.records import IMAGE
from linkspider.findings.rules.base import Candidate, Crawl, FindingRule, link_warning, site_warning
from linkspider.findings.rules.missing_page import MISSING_PAGE
from linkspider.findings.rules.no_location import NO_LOCATION
from linkspider.platforms.dead_pages import PARKED, SOFT_404
from linkspider.store.finding_queries import Row
from linkspider.store.history import Unseen
from linkspider.store.origins import Origin
from linkspider.store.run_store import RunStore
from linkspider.store.runs import Run

_NAMES_AN_ERROR = re.compile(r"(?<![0-9a-z])404(?![0-9a-z])|not[-_]?found", re.IGNORECASE)


class Soft404(FindingRule):
    """Compares each page with its site's answer for a made-up path, and with its home page.

    An external page and a route have no such comparison, so their own words must show it.
    """

    reasons, yields_to = (SOFT_404,), (NO_LOCATION, PARKED, MISSING_PAGE)

    def applies(self, run: Run) -> bool:
        return not run.saved.is_redirect_map  # Its redirects are meant.

    def candidates(self, crawl: Crawl) -> Iterator[Candidate]:
        origins = {}
        for origin in crawl.store.origins.all():
            if seed := _seed_that_every_path_serves(crawl, origin):
                detail = "the site serves this page for every path, so its dead links look alive"
                yield site_warning(seed, None, SOFT_404, detail, 200)
            else:
                origins[origin.name] = origin
        for row in crawl.store.evidence.working_redirects_and_fingerprinted():
            if cause := _why_it_looks_missing(crawl, row, origins):
                yield link_warning(row, SOFT_404, cause)
        # An internal page is judged above, by the site's own error page, and not by its words.
        for row, (reason, detail) in crawl.store.evidence.dead_external_pages_and_routes():
            # Whoever links /404, or an article of that name, knows what it will say.
            if reason == SOFT_404 and not _NAMES_AN_ERROR.search(urls.target(row.url)):
                yield link_warning(row, SOFT_404, detail)
        for row in crawl.store.evidence.images_that_are_pages():
            warning = link_warning(row, SOFT_404, "an image that answers with a page")
            yield warning._replace(link_flags=IMAGE)

    def is_gone(self, finding: Unseen, store: RunStore) -> bool:
        return not finding.is_held and finding.is_same_crawl  # It may never have been held.


def _seed_that_every_path_serves(crawl: Crawl, origin: Origin) -> str | None:
    """Return a seed that looks like a made-up path, if the other pages do too."""
    if origin.error_fingerprint is None or origin.error_location is not None:
        return None
    error_page, seed, others_differ = PageFingerprint.parse(origin.error_fingerprint), None, False
    for url, depth, fingerprint in crawl.store.evidence.fingerprints(origin.name):
        if not PageFingerprint.parse(fingerprint).matches(error_page):
            others_differ = True
        elif depth == 0:
            seed = seed or url
    return seed if error_page.shell or not others_differ else None


def _why_it_looks_missing(crawl: Crawl, row: Row, origins: dict[str, Origin]) -> str | None:
    hops = row.hops
    first, last = row.url, hops[-1].url
    root = (last.startswith(urls.WEB) and crawl.scope.root(last)) or "/"
    if len(hops) > 1 and redirects.falls_to_home(hops, root):
        return "a deep link that redirects to the home page"
    origin = origins.get(urls.origin(last))
    if origin is None or origin.error_fingerprint is None or urls.has_route(last):
        return None
    if first == origin.error_location or redirects.is_home(urls.path(first), root):
        return None
    if origin.error_location is not None:
        has_moved = urls.path(first).rstrip("/") != urls.path(last).rstrip("/")
        leads_there = has_moved and last.partition("?")[0] == origin.error_location
        return "redirects to where the site sends a made-up path" if leads_there else None
    error_page = PageFingerprint.parse(origin.error_fingerprint)
    if row.final_fingerprint and PageFingerprint.parse(row.final_fingerprint).matches(error_page):
        return f"answers {hops[-1].status}, but with the site's page for a made-up path"
    return None
