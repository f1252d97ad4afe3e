"""Matches the Requests that Scrapy's rules make of a page to the links that the audit read."""

from contextlib import suppress
from functools import cached_property

from scrapy.http import Response
from w3lib.url import canonicalize_url, safe_url_string

from linkspider.core import packing, urls
from linkspider.core.records import (
    NOFOLLOW,
    Link,
    PackedDocument,
)


class Page:
    """A page whose rules are being applied."""

    def __init__(self, document: PackedDocument, response: Response) -> None:
        self.response, self.accepts_selections = response, True
        self.document = packing.unpack(document)
        self.selected: dict[str, int] = {}  # each URL's rule
        self.followable = {link.url for link in self.document.links if not link.flags & NOFOLLOW}
        self._urls = {link.url for link in self.document.links}

    def link_url(self, spelled: str) -> str | None:
        """Return the URL of the link that Scrapy spells so, as it escapes and may canonicalise."""
        return spelled if spelled in self._urls else self._spellings.get(spelled)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        found = {}
        for spell in (canonicalize_url, safe_url_string):
            for link in reversed(self.document.links):
                with suppress(ValueError):
                    found[spell(link.url)] = link.url
        return found

    def add_link(self, url: str, href: str, text: str) -> None:
        self.document.links.append(Link(url, "", href, "rule[link]", 0, text.strip(), 0))
        self._urls.add(url)
        self.followable.add(url)

    def has_href(self, url: str) -> bool:
        """Return whether an href on the page leads there, whether or not it is one of our links."""
        for href in self.response.xpath("//@href").getall():
            with suppress(ValueError):
                if urls.parse(safe_url_string(self.response.urljoin(href.strip()))) == url:
                    return True
        return False
