"""Applies the one rule of a spider that takes every link, and has no code to see a Request.

Most of a page's links are its menus, which the rule has selected before. So its extractor is given
only the others, and no Request is built for a link until its turn comes.
"""

from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy.spiders import Rule

from linkspider.audit.frontier.seen import SeenSet
from linkspider.audit.jobs import SettledLink
from linkspider.core import packing
from linkspider.core.records import EMBEDDED, UNSELECTED
from linkspider.crawl.link_extractor import LINKS, can_be_followed


def apply(rule: Rule, seen: SeenSet, page: SettledLink, response: Response | None) -> None:
    """Mark the page's links that the rule leaves out, which are then checked but not crawled."""
    url, result = page.job.url, page.answer.result
    if result.document is None or not result.document.link_count:
        return
    refs = seen.refs(result.document.outlinks.targets).items()
    new = [target for target, ref in refs if ref.lineage is None or ref.lineage.nofollow]
    by_target = packing.links_to(result.document.links, new) if new else {}
    links = [link for each in by_target.values() for link in each]
    # A worker sends no response, and a tab's is not the page's own.
    response = response or Response(url, request=Request(url, meta={"verbatim_url": True}))
    response.meta[LINKS] = links
    extractor: Any = rule.link_extractor
    kept = {link.url for link in extractor.extract_links(response)}
    del response.meta[LINKS]
    kept.update(link.url for link in links if link.flags & EMBEDDED)
    if unselected := {link.url for link in links if can_be_followed(link)} - kept:
        document = packing.unpack(result.document)
        for link in document.links:
            link.flags |= UNSELECTED if link.url in unselected else 0
        result.document = packing.pack(url, document)
