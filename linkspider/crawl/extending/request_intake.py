"""Takes the Requests that a user's rules, callbacks and components make into the audit."""

import logging
from collections import deque
from collections.abc import Sequence

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from linkspider.audit.audit import Audit
from linkspider.audit.jobs import Step
from linkspider.audit.phases import BEFORE_THE_CRAWL
from linkspider.core import urls
from linkspider.core.errors import LinkspiderError
from linkspider.core.lineage import Lineage
from linkspider.core.records import UNLINKED, RequestKind
from linkspider.crawl import audit_signals, requests
from linkspider.crawl.dupefilter import FilteredSeenSet
from linkspider.crawl.extending.rule_selection import FROM_PAGE, PAGE, RuleSelection
from linkspider.crawl.extending.user_requests import UserRequests
from linkspider.crawl.link_extractor import LINKS
from linkspider.crawl.requests import ATTEMPT, Attempt
from linkspider.fetch.transport import Transports

logger = logging.getLogger(__name__)


class RequestIntake:
    """Sorts each Request into a link to audit, or a user's own request with its callback."""

    _seen: FilteredSeenSet
    _selection: RuleSelection

    def __init__(
        self,
        crawler: Crawler,
        audit: Audit,
        transports: Transports,
        our_callbacks: Sequence[object],
    ) -> None:
        self._audit, self._transports, self._our_callbacks = audit, transports, our_callbacks
        self._signals = crawler.signals
        self.user_requests = UserRequests(crawler)
        self._start_links: deque[str] = deque()
        self._signals.connect(self.user_requests.abandon, audit_signals.abandon_requests)

    def open(self, seen: FilteredSeenSet, selection: RuleSelection) -> None:
        self._seen, self._selection = seen, selection

    def enqueue(self, request: Request) -> bool:
        """Take a Request of a rule, a callback or a component, and return whether it is new."""
        url = self._audit.context.rules.rewrite.apply(urls.parse(request.url) or request.url)
        is_from_rule, page = FROM_PAGE in request.meta, request.meta.pop(FROM_PAGE, None)
        request = self._without_our_parts(request, url)
        is_get, is_bare = request.method == "GET", not (request.callback or request.errback)
        if is_get and page and page.accepts_selections:
            return self._selection.select_on(page, request)
        if is_get and (is_from_rule or is_bare):
            if is_new := self._selection.select(url, request):
                self._start_links.append(url)
            elif request.dont_filter and not is_from_rule:
                logger.warning("%s is not requested again, as the audit has it already", request)
            return is_new
        if not request.dont_filter and self._seen.is_duplicate(request):
            return False
        self.user_requests.add(request)
        return True

    def _without_our_parts(self, request: Request, url: str) -> Request:
        """Take our secrets, meta and callbacks from a Request that was copied from one of ours."""
        if copied := request.meta.get(ATTEMPT):
            request = requests.as_template(request, copied, url)
        if request.callback in self._our_callbacks:
            request.callback = None
        if request.errback in self._our_callbacks:
            request.errback = None
        for key in (PAGE, LINKS):
            request.meta.pop(key, None)
        return request

    @property
    def has_work_to_add(self) -> bool:
        return bool(self._start_links or self.user_requests.waiting) and not self._audit.is_stopping

    def add_work(self) -> None:
        """Give the audit the user's requests, once it has signed in and knows its scope."""
        controller = self._audit.controller
        if controller.phase in BEFORE_THE_CRAWL and not self.user_requests.downloads:
            return
        while self.user_requests.waiting:
            controller.add_work(self.user_requests.waiting.popleft())
        if self._start_links and controller.phase not in BEFORE_THE_CRAWL:
            controller.add_work()
            controller.frontier.add(tuple(self._start_links), Lineage(UNLINKED))
            self._start_links.clear()

    async def download_in_turn(self, request: Request) -> Response | None:
        """Download through the frontier. Return None if it gives out no more requests."""
        if self._audit.is_stopping or self._audit.has_concluded:
            return None
        url = urls.parse(request.url) or request.url
        arrival = self.user_requests.download(self._without_our_parts(request, url))
        self._signals.send_catch_log(audit_signals.work_added)
        outcome = await arrival
        if isinstance(outcome, Failure):
            outcome.raiseException()
        return outcome

    def prepare_download(self, request: Request) -> Request:
        """Return a Request to send at once, with the headers and the address guard of its URL."""
        url = urls.parse(request.url)
        if url is None or not urls.is_web(url):
            raise LinkspiderError(f"only http and https can be requested, and not {request.url}")
        request = self._without_our_parts(request, url)
        fetch_request = self._audit.context.build_request(0, Step(RequestKind.USER, url))
        return requests.to_request(Attempt(fetch_request, self._transports), None, None, request)
