"""Tells the answer of an action, which sends its visitor back, from that of a page."""

import re
from typing import NamedTuple

from linkspider.audit.context import Context
from linkspider.audit.jobs import Job
from linkspider.audit.session import set_cookie
from linkspider.core import packing, parameters, shapes, sign_in_pages, urls
from linkspider.core.records import FetchResult, Format, Link
from linkspider.core.verdicts import PERMANENT, TEMPORARY
from linkspider.platforms.page_links import PageLinks

_FIRST_PAGE = re.compile(r"/page[/-]?[01]/?$")
_MOST_PAGE_COOKIES = 100
_MESSAGE, _RECORD = "a message", "its own record"


class Suspect(NamedTuple):
    """A request that was answered much as an action is."""

    url: str
    is_clear: bool  # Otherwise a short link, or a page that has gone, might answer so too.
    habits: set[str]  # Several answers that share one of these show an action.
    text: str = ""  # of its link


class ActionSigns:
    """Reads the answers of a signed-in audit."""

    def __init__(self, context: Context) -> None:
        self._context, self._store = context, context.store
        self._page_cookies: set[str] = set()  # A session that every page renews is no message.

    def see_page(self, result: FetchResult) -> None:
        if len(self._page_cookies) < _MOST_PAGE_COOKIES:
            self._page_cookies |= _cookies_set_by(result)

    def suspect(self, job: Job, result: FetchResult) -> Suspect | None:
        assert job.url_id is not None
        url, has_message = job.own_url, bool(_cookies_set_by(result) - self._page_cookies)
        if result.status in TEMPORARY and result.location is None:
            return Suspect(url, True, set())  # It meant to send us to a Referer, and we name none.
        is_passing = result.status in TEMPORARY or (result.status in PERMANENT and has_message)
        location = result.location if is_passing else _refresh_in(result)
        target = self._context.rules.identity(location.partition("#")[0]) if location else ""
        if not location or not urls.is_web(target) or self._is_for_any_link(url, target):
            return None
        habits = {_MESSAGE} if has_message else set()
        if fragment := location.partition("#")[2]:
            habits.add(f"#{fragment}")
            if not has_message:  # Each permalink leads to a place of its own.
                return Suspect(url, False, habits)
        linker = self._store.pages.referral(job.url_id).page
        page = linker if _is_same_page(target, linker) else target
        links = self._links_of(page)
        if own := [link for link in links or () if link.url == url]:
            # An article that has gone may send us back too, but it leaves no message.
            is_article = not has_message and PageLinks(page, links or ()).has_own_text(own[0])
            return Suspect(url, not is_article, {*habits, page}, own[0].text)
        if _is_record_of(url, target):
            return Suspect(url, has_message or "?" in url, {*habits, _RECORD})
        if links is not None or target.partition("?")[0] == linker:
            habits.add(target if links is not None else linker)
        return Suspect(url, page == linker, habits) if habits else None

    def _links_of(self, page: str) -> list[Link] | None:
        content_id = self._store.evidence.content_at(page)
        return None if content_id is None else self._store.contents.links(content_id)

    def _is_for_any_link(self, url: str, target: str) -> bool:
        """Return whether the site only means "sign in", "not found" or "the same page"."""
        login = self._context.options.login_url or ""
        missing = (origin.error_location for origin in self._store.origins.all())
        return (
            target == url
            or _has_dropped_only_noise(url, target)
            or sign_in_pages.is_sign_in(target)
            or _is_same_page(target, login)
            or target.partition("?")[0] in missing
        )


def _cookies_set_by(result: FetchResult) -> set[str]:
    """Return their names, less those that it deletes, as a page does once it shows a message."""
    cookies = (set_cookie.parse(header, "/", 0) for header in result.cookies)
    return {cookie.name for cookie in cookies if cookie and cookie.value.strip('"')}


def _refresh_in(result: FetchResult) -> str | None:
    """Return where a page says "done, taking you back" to, as older forums do."""
    if result.document is None or result.document.format is not Format.HTML:
        return None
    links = packing.links(result.document.links)
    return next((link.url for link in links if link.element.endswith("[refresh]")), None)


def _has_dropped_only_noise(url: str, target: str) -> bool:
    """Return whether a list has only lost its page number, or a link its campaign's name."""
    if url.partition("?")[0] != target.partition("?")[0]:
        return _FIRST_PAGE.sub("", url) == target.removesuffix("/")
    dropped = set(parameters.of(url)) - set(parameters.of(target))
    noise = (parameters.is_page_number(*each) or each[0].startswith("utm_") for each in dropped)
    return bool(dropped) and all(noise)


def _is_record_of(url: str, target: str) -> bool:
    """Return whether the URL is that of a record with more added, as /tickets/4/?take is."""
    is_longer = url.startswith((f"{target}?", f"{target}&", target.removesuffix("/") + "/"))
    return is_longer and shapes.ANY in shapes.of(target)


def _is_same_page(url: str, page: str) -> bool:
    """Return whether the URL is that of the page, with at most a message added to its query."""
    ours, its = set(parameters.of(url)), set(parameters.of(page))
    names_another = any(parameters.names_content(*each) for each in ours - its)
    return url.partition("?")[0] == page.partition("?")[0] and its <= ours and not names_another
