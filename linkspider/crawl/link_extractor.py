"""The audit's own reading of a page, as a link extractor for a Rule."""

import re
from collections.abc import Iterable
from typing import Any

from scrapy.http import Response
from scrapy.link import Link
from scrapy.utils.misc import arg_to_iter

from linkspider.core import packing, urls
from linkspider.core.records import (
    EMBEDDED,
    NOFOLLOW,
    AddressPolicy,
    FetchRequest,
    PackedDocument,
    ReadMode,
    RequestKind,
)
from linkspider.crawl.responses import headers_of
from linkspider.extract.parser_process import ParserJob
from linkspider.runtime import patterns

DOCUMENT = "linkspider_document"  # in the meta of a response that the audit has read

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
        document = (response.request and response.meta.get(DOCUMENT)) or _read(response)
        found: dict[str, Link] = {}
        patterns.renew_limit()
        for link in packing.links(document.links) if document else ():
            can_be_followed = not link.flags & EMBEDDED and link.url.startswith(
                (*urls.WEB, urls.FILE)
            )
            if can_be_followed and link.url not in found and self.matches(link.url):
                nofollow = bool(link.flags & NOFOLLOW)
                found[link.url] = Link(link.url, link.text, link.fragment, nofollow)
        return list(found.values())


def takes_every_link(extractor: object) -> bool:
    return type(extractor) is LinkExtractor and not (extractor._allow or extractor._deny)


def _compiled(patterns: Any) -> list[re.Pattern[str]]:
    return [re.compile(pattern) for pattern in arg_to_iter(patterns)]


def _read(response: Response) -> PackedDocument | None:
    url = urls.parse(response.url) or response.url
    request = FetchRequest(0, RequestKind.LINK, url, ReadMode.LINKS, AddressPolicy.PUBLIC)
    return ParserJob(request, 200, headers_of(response)).run(response.body, None).document
