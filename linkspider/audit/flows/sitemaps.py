"""Reads sitemaps, whose entries wait in a last layer unless clicks lead to them."""

from collections import deque
from functools import partial

from linkspider.audit.context import Context
from linkspider.audit.decisions import Flow
from linkspider.audit.flows.follow_redirects import follow_redirects
from linkspider.audit.flows.robots_file import load_robots
from linkspider.audit.frontier.frontier import Frontier
from linkspider.audit.health import backoff
from linkspider.audit.jobs import Step
from linkspider.audit.recorder import Recorder
from linkspider.core import failures, limits, packing, urls
from linkspider.core.lineage import Lineage
from linkspider.core.records import (
    SITEMAP_ENTRY,
    UNLINKED,
    Document,
    FetchResult,
    Format,
    Link,
    RequestKind,
)
from linkspider.core.verdicts import FAILED, Reason
from linkspider.core.wording import count, shorten

_SITEMAP = partial(Step, RequestKind.SITEMAP)


class Sitemaps:
    """Finds the site's sitemaps and reads them one at a time, as each may be 50 MB."""

    def __init__(self, context: Context, frontier: Frontier, recorder: Recorder) -> None:
        self._context, self._rules, self._listings = context, context.rules, context.store.listings
        self._frontier, self._recorder = frontier, recorder
        self._waiting: deque[tuple[str, bool]] = deque()  # each with whether it is our guess
        self._known: set[str] = set()
        self._failures: list[str] = []
        self._surplus = 0
        self._typed = context.rules.masking.hide(context.options.sitemap)
        self._last_run = context.store.last_complete_run()

    def read(self) -> Flow[None]:
        options, saved, scope = self._context.options, self._context.saved, self._rules.scope
        if not saved.working_seeds:
            return
        if options.sitemap not in ("auto", "off"):
            self._add(self._typed)
        elif options.sitemap == "auto" and options.max_depth is None and not saved.sitemap_seed:
            roots = {(urls.origin(seed), scope.root(seed) or "/") for seed in saved.working_seeds}
            for origin, root in sorted(roots):
                yield from self._discover(origin, root)
        while self._waiting:
            yield from self._read_one(*self._waiting.popleft())
        self._add_notes()

    def _add(self, url: str, is_guess: bool = False) -> None:
        if url not in self._known and len(self._known) >= limits.SITEMAPS:
            self._surplus += 1
        elif url not in self._known:
            self._known.add(url)
            self._waiting.append((url, is_guess))

    def _discover(self, origin: str, root: str) -> Flow[None]:
        robots, source = (yield from load_robots(self._context, origin)), f"{origin}/robots.txt"
        links = []
        for href, line in robots.sitemaps:
            if (url := urls.resolve(source, href)) and url.startswith(urls.WEB):
                url = self._rules.identity(url.partition("#")[0])
                href = self._rules.masking.hide_in_text(urls.without_userinfo(href))
                links.append(Link(url, "", href, "robots[sitemap]", line, "", 0))
        if links:
            self._store_listing(source, Document(Format.ROBOTS, links))
            return
        self._add(f"{origin}{root}sitemap.xml", is_guess=True)
        earlier = self._listings.earlier_content(self._frontier.seen.ref(source).id)
        if earlier is not None and not robots.is_certain:
            for link in self._context.store.contents.links(earlier):
                self._add(link.url, is_guess=True)

    def _read_one(self, url: str, is_guess: bool) -> Flow[None]:
        url_id = self._frontier.seen.ref(url).id
        if self._listings.has_sitemap(url_id):
            return
        result, outcome, *_ = (yield from follow_redirects(self._rules, url, _SITEMAP))[-1]
        last = self._last_run
        was_read_before = last is not None and self._listings.was_read_in(last.id, url_id)
        if result.document is None and self._deserves_second_try(result, was_read_before):
            later = partial(_SITEMAP, delay=backoff.BEFORE_SECOND_SITEMAP_TRY)
            result, outcome, *_ = (yield from follow_redirects(self._rules, url, later))[-1]
        if result.document:
            self._store_listing(url, packing.unpack(result.document))
            if result.document.truncation:
                self._failures.append(f"{shorten(url)} was read only in part")
            return
        is_typed = url == self._typed
        if outcome.verdict in FAILED and not is_typed and not is_guess:
            # Whatever named it holds a dead link, and that is audited like any other.
            self._frontier.add([url], Lineage(UNLINKED))
        # Most sites have no sitemap where we guess, and say so in many ways.
        may_exist = not is_guess or was_read_before or failures.of(result).is_temporary
        is_chosen = outcome.reason in (Reason.EXCLUDED, Reason.EXTERNAL) and not is_typed
        if may_exist and not is_chosen:
            cause = outcome.detail or outcome.reason or "it is not a sitemap"
            self._failures.append(f"{shorten(url)} was not read: {cause}")

    def _deserves_second_try(self, failure: FetchResult, was_read_before: bool) -> bool:
        """Return whether a sitemap deserves a second try, as many pages may depend on it."""
        is_paced = self._frontier.limiter.host(urls.host(failure.url)).pace > 0
        if failures.of(failure).may_be_limiter and (is_paced or failure.status != 403):
            return True
        return was_read_before and failure.status not in (404, 410)

    def _add_notes(self) -> None:
        saved, unread = self._context.saved, self._failures
        others = f" Nor were {len(unread) - 1:,} more." if unread[1:] else ""
        saved.note(
            "sitemap_failed",
            len(unread),
            f"The sitemap {next(iter(unread), '')}.{others} Pages that only a sitemap names go"
            " unchecked until it is mended.",
        )
        saved.note(
            "sitemap_surplus",
            self._surplus,
            f"Left {count(self._surplus, 'sitemap')} unread, as an audit reads at most"
            f" {limits.SITEMAPS:,}. Audit the site a part at a time, each with its own sitemap.",
        )

    def _store_listing(self, url: str, document: Document) -> None:
        """Store a sitemap, an index or a robots.txt as a source of links, and follow them."""
        if document.format is Format.SITEMAP:
            links = [link for link in document.links if urls.is_web(link.url)]
            entries = [link for link in links if link.element == SITEMAP_ENTRY]
            document.links = self._in_scope(links)
            if entries and not any(self._rules.is_internal(urls.host(k.url)) for k in entries):
                self._note_other_host(url, entries)
        url_id, packed = self._frontier.seen.ref(url).id, packing.pack(url, document)
        content_id = self._recorder.save_document(packed, self._listings.earlier_content(url_id))
        self._listings.add(url_id, content_id)
        if document.format is Format.SITEMAP:
            rules = self._rules.spider_rules
            check_only = rules is not None and not rules.crawl_unlinked
            # An entry's image or translation counts as one click from it.
            for depth, is_entry in ((UNLINKED, True), (UNLINKED + 1, False)):
                targets = [
                    k.url for k in document.links if (k.element == SITEMAP_ENTRY) == is_entry
                ]
                self._frontier.add(targets, Lineage(depth, nofollow=check_only))
        else:
            for target in filter(urls.is_web, packed.outlinks.targets):
                self._add(target)

    def _in_scope(self, links: list[Link]) -> list[Link]:
        """Return the links in scope, and all images and the like if no other section has any."""
        covers, is_internal = self._rules.scope.covers, self._rules.is_internal
        entries = [
            k.url for k in links if k.element == SITEMAP_ENTRY and is_internal(urls.host(k.url))
        ]
        is_ours = bool(entries) and all(map(covers, entries))
        return [k for k in links if covers(k.url) or (is_ours and k.element != SITEMAP_ENTRY)]

    def _note_other_host(self, url: str, entries: list[Link]) -> None:
        saved = self._context.saved
        saved.note(
            "sitemap_elsewhere",
            saved.noted("sitemap_elsewhere") + len(entries),
            f"Every entry of the sitemap {shorten(url)} names another host, such as"
            f" {urls.host(entries[0].url)}, so none was checked. Correct the sitemap, or rewrite"
            " that host with remap.",
        )
