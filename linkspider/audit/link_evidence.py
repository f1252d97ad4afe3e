"""What the site's pages show of the URLs that they link: that one acts, or that it does not."""

from collections.abc import Collection, Sequence

from linkspider.audit.context import Context
from linkspider.audit.jobs import Answer
from linkspider.core import packing, sign_in_pages, urls
from linkspider.core.records import ASKS_CONFIRMATION, EMBEDDED, Link
from linkspider.core.verdicts import Outcome, Reason, skipped
from linkspider.core.wording import shorten
from linkspider.platforms import link_texts, page_links, unsafe_urls
from linkspider.platforms.page_links import PageLinks

SIGNS_OUT = skipped(Reason.EXCLUDED, "it would end the session")
_ASKS_CONFIRMATION = skipped(Reason.UNSAFE, "its link asks for confirmation")


class LinkEvidence:
    """Marks actions as each page is read, and clears look-alikes when asked."""

    def __init__(self, context: Context) -> None:
        self._context, self._store = context, context.store
        self._marks: dict[str, Outcome] = {}
        self._titles: dict[str, int] = {}  # each one's position, by the URL up to its query
        self.scripts_and_stylesheets: set[str] = set()
        self.loaded_files: set[str] = set()  # of any kind
        # A resumed run learns the marks again from its stored pages.
        documents = self._store.results.documents(only_confirming=not context.options.may_sign_in)
        for page, content_id in documents:
            self._mark(page, self._store.contents.links(content_id))

    def mark_of(self, url: str) -> Outcome | None:
        return self._marks.get(url)

    def title_in(self, url: str) -> int | None:
        """Return which of the URL's parts is known to be a title."""
        return self._titles.get(url.partition("?")[0])

    def read(self, page: str, answer: Answer) -> None:
        """Mark the actions among a page's links. For a stranger, only a confirmation counts."""
        contents, reads_all = self._store.contents, self._context.options.may_sign_in
        if document := answer.result.document:
            if reads_all or document.traits.asks_confirmation:
                self._mark(page, packing.links(document.links))
        elif (id := answer.content_id) and (reads_all or contents.traits(id).asks_confirmation):
            self._mark(page, contents.links(id))

    def clear(self, doubted: Collection[str]) -> list[str]:
        """Learn what every link to these URLs says for them, and return those that gain by it."""
        wanted = [url for url in doubted if url not in self._marks and urls.is_web(url)]
        # The later pages of a topic are cleared by the links to its first.
        bare = [url.partition("?")[0] for url in wanted]
        for page, content_id, linked in self._store.actions.pages_linking({*wanted, *bare}):
            links = self._store.contents.links(content_id)
            siblings, targets = PageLinks(page, links), set(linked)
            for link in (link for link in links if link.url in targets):
                if link.flags & EMBEDDED:
                    self.loaded_files.add(link.url)
                if page_links.is_script_or_stylesheet(link):
                    self.scripts_and_stylesheets.add(link.url)
                if (position := siblings.title_position(link)) is not None:
                    self._titles[link.url.partition("?")[0]] = position
        return [url for url in wanted if url in self.loaded_files or self.title_in(url) is not None]

    def _mark(self, page: str, links: Sequence[Link]) -> None:
        for link in (link for link in links if link.flags & ASKS_CONFIRMATION):
            is_other = (
                urls.is_web(link.url)
                and link.url != page
                and not sign_in_pages.is_surely_sign_in(link.url)
            )
            if is_other and not page_links.is_home_or_above(link.url, page):
                self._marks.setdefault(link.url, _ASKS_CONFIRMATION)
        if not self._context.options.may_sign_in:
            return
        for link in PageLinks(page, links).orders():
            if link.url != page and self._context.is_signed_in(link.url):
                order = skipped(Reason.UNSAFE, f'its link says "{shorten(link.text, 40)}"')
                is_way_out = link_texts.signs_out(link.text)
                self._marks[link.url] = (
                    SIGNS_OUT if is_way_out else self._marks.get(link.url, order)
                )
        saved = self._context.saved
        saved.has_sign_out_link = saved.has_sign_out_link or any(map(self._signs_out, links))

    def _signs_out(self, link: Link) -> bool:
        if not urls.is_web(link.url):
            return False
        is_way_out = link_texts.signs_out(link.text) or unsafe_urls.is_sign_out_url(link.url)
        return is_way_out and self._context.is_signed_in(link.url)
