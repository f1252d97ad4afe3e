"""What a Visit teaches the gate about its host."""

from __future__ import annotations

import time

from linkspider.audit.outages import Outages
from linkspider.core import retries, verdicts
from linkspider.core.records import Cut, Fault, Visit
from linkspider.core.verdicts import Reason
from linkspider.frontier.gate import COOLDOWN_CAP, SHORT_COOLDOWN_CAP, Host
from linkspider.frontier.jobs import Job

FAILURES_TO_GIVE_UP = 12
SILENT_URLS_TO_GIVE_UP = 6  # enough where each fails with no answer, and may cost a whole timeout
# A refusal is instant and certain, so more of a host's links can have their own verdict.
REFUSALS_TO_GIVE_UP = 50

_LASTING = (Fault.NO_SUCH_HOST, Fault.REFUSED)


def doubt_lasting_fault(host: Host, visit: Visit) -> None:
    """A host that has answered in this run exists. If it seems gone, it is down for now."""
    scheme = visit.url.partition(":")[0]
    if visit.status is not None and scheme not in host.answered:
        host.answered += (scheme,)
    elif visit.fault in _LASTING and scheme in host.answered:
        visit.fault = Fault.UNREACHABLE
        visit.detail = f"{visit.detail}, though it answered earlier"


def learn(host: Host, job: Job, visit: Visit, outages: Outages) -> None:
    now = time.monotonic()
    if visit.retry_after is not None:
        if visit.retry_after > retries.RETRY_AFTER_CAP:
            host.given_up = (
                Reason.RATE_LIMITED,
                f"{host.name} asked us to wait {visit.retry_after:,.0f} s",
            )
            return
        host.pause(now + visit.retry_after)
    is_stalling = visit.document is not None and visit.document.cut is Cut.TIME
    if visit.fault is Fault.REFUSED:
        host.failed(job.attempts == 1)
        is_hopeless = host.failures >= REFUSALS_TO_GIVE_UP
    elif retries.shows_strain(visit) or is_stalling:
        host.failed(job.attempts == 1)
        is_up = outages.vouches_for(host.name) and visit.status != 429
        # A retry has its own backoff, and one bad page says little about its host.
        if job.attempts == 1 and not outages.holds(host.name):
            host.cool(job.started, now, SHORT_COOLDOWN_CAP if is_up else COOLDOWN_CAP)
        is_hopeless = host.failures >= FAILURES_TO_GIVE_UP and host.failed_urls >= (
            FAILURES_TO_GIVE_UP if visit.status else SILENT_URLS_TO_GIVE_UP
        )
    else:
        host.succeeded()
        return
    if is_hopeless and not outages.watches(host.name) and not host.given_up:
        _, reason, detail = verdicts.judge(visit, internal=False)
        cause = f"{host.name} failed {host.failures} times in a row ({detail or Cut.TIME})"
        host.given_up = (reason or Reason.TIMEOUT, cause)
