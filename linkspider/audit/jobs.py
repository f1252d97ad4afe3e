"""A job is a URL between leaving its queue and getting its answer, however many tries it takes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from linkspider.core import urls
from linkspider.core.records import FetchResult, RequestKind, Resource
from linkspider.core.verdicts import Outcome, Verdict

if TYPE_CHECKING:
    from linkspider.audit.decisions import Flow
    from linkspider.audit.session.cookies import Cookies

# The layer of work that holds up no other: external checks, retries and steps.
CHECKS = -1
# The rate limiter treats the browser as a host, whose limit is the number of tabs.
BROWSER = "(browser)"


class Answer(NamedTuple):
    """A result with its verdict."""

    result: FetchResult  # It has no status and no fault if the URL was not requested.
    outcome: Outcome
    content_id: int | None = None  # An unchanged page keeps an earlier run's content.
    checked_at: float | None = None  # A cached answer keeps the time of its request.
    during_outage: bool = False  # The host was down at the time, and has come back since.

    @classmethod
    def unrequested(cls, url: str, outcome: Outcome) -> Answer:
        return cls(FetchResult(0, url), outcome)

    @property
    def is_accepted_error(self) -> bool:
        """Whether this is an error status that the user has chosen to accept."""
        return self.outcome.verdict is Verdict.OK and (self.result.status or 0) >= 400


@dataclass(slots=True, eq=False)
class Job:
    """The request that decides a link's row in the store."""

    kind: RequestKind
    url: str
    url_id: int | None = None  # None for a Step
    layer: int = CHECKS  # The job holds this layer open until its links have been added.
    queued: float | None = None
    attempts: int = 0
    started: float = 0.0
    answered: float = 0.0  # This is when its response came, which may be long before it is parsed.
    is_second_look: bool = False
    last_try: Answer | None = None  # set while it waits to retry
    host: str = field(init=False)
    is_web: bool = field(init=False)  # False for a file or a rendering
    own_url: str = field(init=False)  # `url` lacks any route, or is a middleware's replacement.
    replacement: Any = None  # That is Scrapy's request, which the audit only carries.
    replacements: int = 0  # in a row

    # A link has these defaults, and a Step may set them.
    jar: Cookies | None = None  # in place of the run's cookies
    headers: tuple[tuple[str, str], ...] = ()  # beside the usual ones
    body: bytes | None = None  # to POST
    page: Resource | None = None  # to render
    once: bool = False  # It gets no retries.
    is_for_tab: bool = False  # A tab waits for its whole body.
    is_health_check: bool = False  # It goes to a host that is held for an outage.
    is_signing_in: bool = False
    is_repeat: bool = False  # It repeats a request that a lost session spoiled.

    def __post_init__(self) -> None:
        self.own_url = self.url
        self.send_to(self.url)

    def send_to(self, url: str) -> None:
        # A route is for the browser, and the server never sees it.
        self.url = url if self.kind is RequestKind.RENDER else url.partition("#")[0]
        self.host = BROWSER if self.kind is RequestKind.RENDER else urls.host(url)
        self.is_web = self.host not in ("", BROWSER)

    @property
    def is_link(self) -> bool:
        return self.url_id is not None


@dataclass(slots=True, eq=False)
class Step(Job):
    """A request that a flow makes. Its answer goes back to that flow, and not to the store."""

    delay: float = 0.0
    flow: Flow[None] | None = None
    request: Any = None  # A user's own Scrapy request, which the audit only carries.


@dataclass(slots=True, eq=False)
class SettledLink:
    """A link with the answer that stands, on its way to the store."""

    job: Job
    answer: Answer
    is_recorded: bool = False
