"""The audit's own reading of a page, as a link extractor for a Rule."""

import re
from collections.abc import Iterable
from typing import Any

from scrapy.http import Response
from scrapy.link import Link
from scrapy.utils.misc import arg_to_iter

from linkspider.core import packing, records, urls
from linkspider.core.records import (
    EMBEDDED,
    NOFOLLOW,
    AddressPolicy,
    FetchRequest,
    ReadMode,
    RequestKind,
)
from linkspider.crawl.responses import headers_of
from linkspider.extract.parser_process import ParserJob
from linkspider.runtime import patterns

LINKS = "linkspider_links"  # in the meta of a response that the audit has read

Patterns = str | re.Pattern[str] | Iterable[str | re.Pattern[str]]


class LinkExtractor:
    """Gives the links that a visitor can follow, found and resolved as a browser does it.

    `allow` and `deny` are regular expressions, which are searched for in each URL.
    """

    def __init__(self, allow: Patterns = (), deny: Patterns = ()) -> None:
        self._allow, self._deny = _compiled(allow), _compiled(deny)

    def matches(self, url: str) -> bool:
        is_allowed = not self._allow or any(patterns.search("allow", p, url) for p in self._allow)
        return is_allowed and not any(patterns.search("deny", p, url) for p in self._deny)

    def extract_links(self, response: Response) -> list[Link]:
        """Return one Link for each URL, in the page's order."""
        links = response.meta.get(LINKS) if response.request else None
        found: dict[str, Link] = {}
        patterns.renew_limit()
        for link in _read(response) if links is None else links:
            if can_be_followed(link) and link.url not in found and self.matches(link.url):
                nofollow = bool(link.flags & NOFOLLOW)
                found[link.url] = Link(link.url, link.text, link.fragment, nofollow)
        return list(found.values())


def can_be_followed(link: records.Link) -> bool:
    return not link.flags & EMBEDDED and link.url.startswith((*urls.WEB, urls.FILE))


def takes_every_link(extractor: object) -> bool:
    return type(extractor) is LinkExtractor and not (extractor._allow or extractor._deny)


def _compiled(patterns: Any) -> list[re.Pattern[str]]:
    return [re.compile(pattern) for pattern in arg_to_iter(patterns)]


def _read(response: Response) -> list[records.Link]:
    url = urls.parse(response.url) or response.url
    request = FetchRequest(0, RequestKind.LINK, url, ReadMode.LINKS, AddressPolicy.PUBLIC)
    document = ParserJob(request, 200, headers_of(response)).run(response.body, None).document
    return packing.links(document.links) if document else []
