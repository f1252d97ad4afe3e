"""Limits the harm of the actions that neither their URL nor their link gives away.

Signed in, the first link of each shape goes alone. A page answers with itself, and an action sends
its visitor back. If this one does that, the rest of its shape is left, in later runs too.
"""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from cachetools import LRUCache

from linkspider.audit.context import Context
from linkspider.audit.decisions import Accept, Flow, Hold, Release, Resolve
from linkspider.audit.jobs import Answer, Job
from linkspider.audit.policies.base import RequestPolicy
from linkspider.core import parameters, redirects, retries, shapes, urls
from linkspider.core.records import FetchRequest, FetchResult
from linkspider.core.verdicts import TEMPORARY, Reason, skipped
from linkspider.options import Options
from linkspider.platforms.page_links import PageLinks

_REMEMBERED_SHAPES = 20_000  # One that is forgotten only goes alone once more.
_MOST_SUSPECTS = 3
_FIRST_PAGE = re.compile(r"/page[/-]?[01]/?$")


class Sign(Enum):
    """How much an answer is like that of an action."""

    NONE = auto()
    SOME = auto()  # It sends us to a page that we have read, as a short link may too.
    CLEAR = auto()


@dataclass
class Trial:
    """What the links of one shape have answered so far."""

    is_over: bool = False
    has_pages: bool = False
    suspects: list[FetchResult] = field(default_factory=list)


class UnmarkedActions(RequestPolicy):
    """Tries each shape with one link, and leaves the shapes that act."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._store = context.store
        self._left = self._store.actions.shapes()
        self._trials: LRUCache[str, Trial] = LRUCache(_REMEMBERED_SHAPES)
        self._alone: dict[str, Job] = {}  # by shape

    @staticmethod
    def is_enabled(options: Options) -> bool:
        return options.may_sign_in

    def before(self, job: Job) -> Hold | Resolve | None:
        if (shape := self._shape_of(job)) is None:
            return None
        if self._alone.get(shape) is job:  # A middleware has replaced its request.
            return Hold(self._release(shape), until=shape)
        left = next((each for each in self._left if shapes.covers(each, shape)), None)
        if left and not self.rules.matches("allow_unsafe", job.url):
            detail = f"a link of the shape {urls.target(left)} has answered as an action does"
            return Resolve(Answer.unrequested(job.url, skipped(Reason.UNSAFE, detail)))
        return Hold(until=shape) if job.is_link and shape in self._alone else None

    def prepare(self, job: Job, request: FetchRequest) -> None:
        shape = self._shape_of(job) if job.is_link else None
        self.saved.is_signed_in |= shape is not None
        if shape and not self._trials.setdefault(shape, Trial()).is_over:
            self._alone[shape] = job

    def after(self, job: Job, answer: Answer) -> Accept | None:
        if not job.is_link or (shape := self._shape_of(job)) is None:
            return None
        if not retries.is_transient(answer.result):
            self._judge(job, answer.result, shape)
        return Accept(answer, self._release(shape)) if self._alone.get(shape) is job else None

    def _shape_of(self, job: Job) -> str | None:
        """Return None for a request that the user has asked for, or that cannot be an action."""
        is_ours = not (job.is_signing_in or self.saved.is_seeding)
        return (
            shapes.of(job.own_url) if is_ours and self.context.is_signed_in(job.own_url) else None
        )

    def _release(self, shape: str) -> Flow[None]:
        del self._alone[shape]
        yield Release(shape)

    def _judge(self, job: Job, result: FetchResult, shape: str) -> None:
        trial = self._trials.setdefault(shape, Trial())
        if result.status == 200:
            trial.has_pages = True
            if shape in self._left:  # allow_unsafe has let it show that it is a page.
                self._left.remove(shape)
                self._store.actions.forget(shape)
        sign = Sign.NONE if trial.has_pages else self._sign(job, result)
        if sign is not Sign.NONE and self._has_pages(shape):
            trial.has_pages, sign = True, Sign.NONE  # It is a page that has gone.
        if sign is Sign.NONE or self.rules.matches("allow_unsafe", job.url):
            # A redirect to somewhere new proves nothing either way.
            trial.is_over |= trial.has_pages or result.status not in TEMPORARY
            return
        trial.suspects.append(
            FetchResult(0, job.own_url, location=result.location, cookies=result.cookies)
        )
        if sign is Sign.SOME and len(trial.suspects) < _MOST_SUSPECTS:
            return
        if sign is Sign.CLEAR or _are_alike(trial.suspects):
            self._leave(shape, [each.url for each in trial.suspects])
        trial.suspects = []

    def _sign(self, job: Job, result: FetchResult) -> Sign:
        assert job.url_id is not None
        if result.status not in TEMPORARY:
            return Sign.NONE
        if result.location is None:  # It meant to send us to our Referer, and we name none.
            return Sign.CLEAR
        target = self.rules.location(result)
        is_permalink = bool(result.location.partition("#")[2]) and not result.cookies
        if is_permalink or not urls.is_web(target) or self._is_for_any_url(target, job.own_url):
            return Sign.NONE
        if _is_first_page_of(job.own_url, target):
            return Sign.NONE
        referral = self._store.pages.referral(job.url_id)
        page = referral.page if _is_same_page(target, referral.page) else target
        if page != referral.page and _is_record_of(job.own_url, target):
            return Sign.CLEAR if result.cookies or "?" in job.own_url else Sign.SOME
        if (content_id := self._store.evidence.content_at(page)) is None:
            return Sign.NONE
        links = self._store.contents.links(content_id)
        own = [link for link in links if link.url == job.own_url]
        if page != referral.page and not own:
            return Sign.SOME
        # An article that has gone may send us back too, but it leaves no message in a cookie.
        is_article = not result.cookies and any(map(PageLinks(page, links).is_among_titles, own))
        return Sign.SOME if is_article else Sign.CLEAR

    def _is_for_any_url(self, target: str, url: str) -> bool:
        """Return whether the redirect is the site's way to say "sign in" or "not found"."""
        if target == url or redirects.is_sign_in(target):
            return True
        place, login = target.partition("?")[0], self.options.login_url or ""
        missing = (origin.error_location for origin in self._store.origins.all())
        return _is_same_page(target, login) or place in missing

    def _has_pages(self, shape: str) -> bool:
        found = self._store.actions.answered_like(shape)
        return any(shapes.covers(shape, shapes.of(url)) for url in found)

    def _leave(self, shape: str, sent: list[str]) -> None:
        """Remember a shape. Two that differ in one word show that this word is a name."""
        wider = filter(None, (shapes.common(shape, other) for other in self._left))
        shape = next((each for each in wider if not self._has_pages(each)), shape)
        if shape not in self._left:
            self._left.append(shape)
        for url in sent:
            self._store.actions.add(url, shape)


def _are_alike(suspects: list[FetchResult]) -> bool:
    """Return whether they led to one page, left a message or led to their own records.

    Short links do none of these.
    """
    return (
        len({each.location for each in suspects}) == 1
        or all(each.cookies for each in suspects)
        or all(_is_record_of(each.url, each.location or "") for each in suspects)
    )


def _is_first_page_of(url: str, target: str) -> bool:
    """Return whether a list has only dropped its page number, or a link its campaign's name."""
    if url.partition("?")[0] != target.partition("?")[0]:
        return _FIRST_PAGE.sub("", url) == target.removesuffix("/")
    dropped = set(parameters.of(url)) - set(parameters.of(target))
    idle = (parameters.is_page_number(*each) or each[0].startswith("utm_") for each in dropped)
    return bool(dropped) and all(idle)


def _is_record_of(url: str, target: str) -> bool:
    """Return whether the URL is that of a record with more added, as /tickets/4/?take is."""
    is_longer = url.startswith((f"{target}?", f"{target}&", target.removesuffix("/") + "/"))
    return is_longer and shapes.ANY in shapes.of(target)


def _is_same_page(url: str, page: str) -> bool:
    """Return whether the URL is that of the page, with at most a message added to its query."""
    has_same_path = url.partition("?")[0] == page.partition("?")[0]
    added = set(parameters.of(url)) - set(parameters.of(page))
    names_another = any(parameters.names_content(*each) for each in added)
    return (
        has_same_path and set(parameters.of(page)) <= set(parameters.of(url)) and not names_another
    )
