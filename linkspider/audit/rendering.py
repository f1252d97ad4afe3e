"""With `render`: a page that has been fetched goes to the browser before it is recorded.

The browser is a host of its own at the gate, so an open tab holds no slot of the site's. What a
tab asks for is an errand like any other, and its answer also serves as that link's check.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import replace

from linkspider.audit import errands
from linkspider.audit.errands import Answer, Errand, Step
from linkspider.audit.policy import Policy
from linkspider.core import limits, packing, urls
from linkspider.core.records import FINAL_URL, Cut, Format, Kind, Resource
from linkspider.core.verdicts import Verdict
from linkspider.frontier.jobs import BROWSER, Job
from linkspider.frontier.layers import Frontier

Receiver = Callable[[Resource | None], None]

_ANSWERS = 5_000


class Rendering:
    def __init__(
        self, policy: Policy, frontier: Frontier, settle: Callable[[Job, Answer], None]
    ) -> None:
        self._policy, self._frontier, self._settle = policy, frontier, settle
        self._is_on = policy.options.render
        self._pages = 0  # that wait for a tab or are in one
        self._parked: set[str] = set()
        self._resources: OrderedDict[str, Resource | None] = OrderedDict()
        self._bytes = 0
        self._receivers: dict[str, list[Receiver]] = {}
        self._answers: OrderedDict[str, Answer] = OrderedDict()

    def wants(self, job: Job) -> bool:
        """Whether it is rendered, if it turns out to be a page."""
        return (
            self._is_on
            and job.kind in (Kind.LINK, Kind.PROBE)
            and not (isinstance(job, Step) and (job.is_pulse or job.keeps_body))
            and self._policy.scope.covers(job.url)
        )

    def holds(self, job: Job) -> bool:
        """Pages are fetched no faster than they are rendered. If so, the caller parks it."""
        is_full = self._pages >= 2 * self._policy.setup.tabs and job.url_id is not None
        if held := is_full and self.wants(job):
            self._parked.add(job.host)
        return held

    def take(self, job: Job, answer: Answer) -> bool:
        """Whether it will settle this job itself."""
        page = answer.visit.document
        if not (answer.visit.resource and page and page.format is Format.HTML and self.wants(job)):
            return False
        self._pages += 1
        errands.advance(self._render(job, answer), self._frontier)
        return True

    def _render(self, job: Job, answer: Answer) -> Errand[None]:
        visit = answer.visit
        assert visit.document is not None
        step = Step(Kind.RENDER, job.url, once=True, page=visit.resource)
        step.host = BROWSER
        rendered = (yield step).visit if not visit.document.cut else visit
        document = rendered.document
        if document is None:
            source = replace(packing.unpack(visit.document), cut=Cut.BROWSER, anchors=None)
            document, rendered = packing.pack(job.url, source), visit
        self._pages -= 1
        while self._parked:
            self._frontier.unpark(self._parked.pop())
        visit = replace(visit, document=document, signature=rendered.signature, resource=None)
        self._settle(job, answer._replace(visit=visit))

    def answer_for(self, job: Job) -> Answer | None:
        """For a link that a tab has had already."""
        return self._answers.pop(job.url, None) if job.url_id is not None else None

    def supply(self, url: str, headers: Sequence[tuple[str, str]], receiver: Receiver) -> None:
        if url in self._resources:
            self._resources.move_to_end(url)
            receiver(self._resources[url])
        elif url in self._receivers:
            self._receivers[url].append(receiver)
        else:
            self._receivers[url] = [receiver]
            errands.advance(self._fetch(url, tuple(headers)), self._frontier)

    def _fetch(self, url: str, headers: tuple[tuple[str, str], ...]) -> Errand[None]:
        def step(hop: str) -> Step:
            own = headers if urls.origin(hop) == urls.origin(first) else ()
            return Step(Kind.LINK, hop, keeps_body=True, headers=own)

        first = self._policy.rewrite.apply(urls.parse(url) or url)
        answers = yield from errands.chase(self._policy, Kind.LINK, first, step=step)
        for answer in answers:
            visit = answer.visit
            is_page = visit.document is not None and visit.document.format is Format.HTML
            if visit.status and not is_page and not visit.cookies:
                self._answers[visit.url] = answer._replace(visit=replace(visit, resource=None))
        while len(self._answers) > _ANSWERS:
            self._answers.popitem(last=False)
        visit, outcome, *_ = answers[-1]
        resource = visit.resource if outcome.verdict is not Verdict.REDIRECT else None
        if resource and visit.url != first:
            self._remember(visit.url, resource)
            resource = resource._replace(headers=resource.headers | {FINAL_URL: visit.url})
        self._remember(url, resource)
        for receiver in self._receivers.pop(url):
            receiver(resource)

    def _remember(self, url: str, resource: Resource | None) -> None:
        if url in self._resources:
            self._bytes -= _size(self._resources[url])
        self._bytes += _size(resource)
        self._resources[url] = resource
        while self._bytes > limits.RESOURCE_CACHE_BYTES:
            self._bytes -= _size(self._resources.popitem(last=False)[1])


def _size(resource: Resource | None) -> int:
    return 1000 + (len(resource.body) if resource else 0)
