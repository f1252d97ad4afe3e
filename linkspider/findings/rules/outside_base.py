"""Links in a built folder that seem to have lost the path of `base_url`."""

from collections.abc import Iterator

from linkspider.core import urls
from linkspider.findings.rules.base import Candidate, Crawl, FindingRule, link_warning


class OutsideBase(FindingRule):
    """Judges only the links that were not requested, as an answer would be better evidence."""

    reasons, advice = ("outside_base",), "link to"

    def candidates(self, crawl: Crawl) -> Iterator[Candidate]:
        base_url, local = crawl.options.base_url, crawl.local
        if not base_url or not local:
            return
        from linkspider.local import disk_urls
        from linkspider.local.site_resolver import served_file

        detail = f"it leaves {base_url}, under which the same path is a file"
        for row in crawl.store.evidence.unrequested_on(urls.origin(base_url)):
            path = disk_urls.decoded(urls.path(row.url)[1:])
            files = (served_file(local.tree, root + path) for root in local.tree.roots)
            if any(map(local.tree.look_up, files)):
                warning = link_warning(row, self.reasons[0], detail)
                yield warning._replace(suggestion=base_url + urls.target(row.url)[1:])
