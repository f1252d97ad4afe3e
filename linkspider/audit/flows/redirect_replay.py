"""Replays the redirect chains that cannot be pieced together from their hops.

Where a chain loops, or sets a cookie on a temporary redirect, a hop's answer depends on what
came before: two pages may pass through one sign-in hop to different ends. Such a chain is
requested again from its first URL with cookies of its own, one at a time for each host.
"""

from collections import defaultdict
from functools import partial
from itertools import islice

from linkspider.audit.context import Context
from linkspider.audit.decisions import Flow, Settle
from linkspider.audit.flows.follow_redirects import follow_redirects, hops
from linkspider.audit.frontier.frontier import Frontier
from linkspider.audit.jobs import Answer, Job, Step
from linkspider.audit.recorder import Recorder
from linkspider.audit.session.cookies import Cookies
from linkspider.core import redirects, urls
from linkspider.core.records import RequestKind
from linkspider.core.verdicts import Outcome, Reason, Verdict
from linkspider.findings import redirect_chains

_AT_ONCE = 10_000


class RedirectReplay:
    """Finds those chains in the store, and records where each really ends."""

    def __init__(self, context: Context, frontier: Frontier, recorder: Recorder) -> None:
        self._context, self._frontier, self._recorder = context, frontier, recorder

    def flows(self) -> list[Flow[None]]:
        """Return a flow for each host that has such chains. Nothing may be in flight."""
        by_host: dict[str, list[Job]] = defaultdict(list)
        for url_id, url in islice(redirect_chains.to_replay(self._context.store), _AT_ONCE):
            by_host[urls.host(url)].append(Job(RequestKind.LINK, url, url_id, attempts=1))
        return list(map(self._replay, by_host.values()))

    def _replay(self, jobs: list[Job]) -> Flow[None]:
        for job in jobs:
            step_for = partial(Step, RequestKind.LINK, jar=Cookies(self._context.cookies))
            answers = yield from follow_redirects(self._context.rules, job.url, step_for)
            yield from self._record(job, answers)

    def _record(self, job: Job, answers: list[Answer]) -> Flow[None]:
        assert job.url_id is not None
        last = answers[-1]
        is_endless = last.outcome.reason is Reason.REDIRECT_LOOP
        if last.result.url == job.url and not is_endless:
            # It came back, as after a cookie check: the URL is its own end.
            job.attempts = sum(answer.result.url == job.url for answer in answers)
            yield Settle(job, last)
            return
        chain = hops(answers)
        end = None if is_endless else self._frontier.seen.ref(last.result.url)
        has_fragment = any("#" in (answer.result.location or "") for answer in answers)
        self._recorder.record(job, answers[0]._replace(outcome=Outcome(Verdict.REDIRECT)))
        outcome = redirects.judge_chain(chain, last.outcome)
        final_id, store = end.id if end else None, self._context.store
        store.redirects.set_chain(job.url_id, outcome, chain[1:], final_id, has_fragment, True)
        if end and (lineage := self._frontier.seen.ref(job.url).lineage):
            self._frontier.add([last.result.url], lineage.redirected())
        if end and end.id not in self._frontier.taken and not store.results.has_own_answer(end.id):
            yield Settle(Job(RequestKind.LINK, last.result.url, end.id, attempts=1), last)
