"""Requests a path that cannot exist, to learn whether the site answers it with a 200.

If it does, each page is fingerprinted, and findings/rules/soft_404.py compares them.
"""

from linkspider.audit.context import Context
from linkspider.audit.decisions import Flow, Hold, Release, Start
from linkspider.audit.flows.follow_redirects import PROBE, RETRIED_PROBE, follow_redirects
from linkspider.audit.jobs import Job
from linkspider.audit.phases import Phase
from linkspider.audit.policies.base import RequestPolicy
from linkspider.core import failures, urls
from linkspider.core.records import FetchRequest, RequestKind
from linkspider.core.verdicts import Verdict
from linkspider.options import Options


class ErrorPageProbe(RequestPolicy):
    """Holds an internal origin's links until it has been probed."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._probing: set[str] = set()
        self._has_error_page = {
            origin.name: origin.error_fingerprint is not None
            for origin in context.store.origins.all()
            if origin.is_probed
        }

    @staticmethod
    def is_enabled(options: Options) -> bool:
        return options.scope != "list"  # No page is read there, so none could be compared.

    def before(self, job: Job) -> Hold | None:
        if job.kind is not RequestKind.LINK or job.is_for_tab or self.saved.is_seeding:
            return None
        origin = urls.origin(job.url)
        if origin in self._has_error_page or not self.rules.is_internal(job.host):
            return None
        return Hold(self._probe(origin, job.url), until=f"probe {origin}")

    def on_phase(self, phase: Phase) -> Flow[None]:
        """Probe beside a seed of a few words that led nowhere, as it may not be the site at all."""
        evidence, contents = self.context.store.evidence, self.context.store.contents
        for seed in (self.saved.working_seeds or ()) if phase is Phase.FINAL_CHECKS else ():
            origin, content_id = urls.origin(seed), evidence.content_at(seed)
            if (
                origin not in self._has_error_page
                and content_id
                and contents.traits(content_id).is_sparse
            ):
                yield Start(self._probe(origin, seed))

    def prepare(self, job: Job, request: FetchRequest) -> None:
        if job.kind is RequestKind.LINK:
            has_error_page = self._has_error_page.get(urls.origin(job.url), False)
            request.fingerprint = has_error_page or self.saved.is_seeding

    def _probe(self, origin: str, url: str) -> Flow[None]:
        if origin in self._probing:
            return
        self._probing.add(origin)
        made_up = self.rules.made_up_url(url)
        result, outcome, *_ = (yield from follow_redirects(self.rules, made_up, PROBE))[-1]
        if failures.of(result).may_be_limiter:
            result, outcome, *_ = (yield from follow_redirects(self.rules, made_up, RETRIED_PROBE))[
                -1
            ]
        fingerprint = result.fingerprint if outcome.verdict is Verdict.OK else None
        location = result.url.partition("?")[0]
        was_redirected = made_up.rpartition("/")[2] not in location
        self.context.store.origins.set_probe(
            origin, fingerprint, location if was_redirected else None
        )
        self._has_error_page[origin] = fingerprint is not None
        yield Release(f"probe {origin}")
