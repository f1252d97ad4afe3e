"""Spaces a host's requests once it has refused some among others that it answered."""

from linkspider.audit.decisions import Accept, Flow, Retry, SetPace
from linkspider.audit.health import backoff
from linkspider.audit.health.pace import Pace
from linkspider.audit.jobs import Answer, Job
from linkspider.audit.phases import Phase
from linkspider.audit.policies.base import RequestPolicy
from linkspider.core import failures
from linkspider.core.records import FetchResult

_REMEMBERED_URLS = 500
_EXTRA_TRIES, _TRIALS_OF_403 = 2, 3


class Pacing(RequestPolicy):
    """Keeps to the pace of each host's limiter, and gives a refused URL more tries."""

    def after(self, job: Job, answer: Answer) -> Accept | Retry | None:
        if failures.of(answer.result).may_be_limiter and not answer.is_accepted_error:
            return self._after_refusal(job, answer.result)
        if answer.result.status is None:
            return None
        record = self.context.hosts.of(job.host)
        record.has_served = True
        if record.pace is None:
            return None
        pace, now = record.pace, self.context.clock.monotonic()
        pace.answered.append(job.started)
        if job.url in pace.refused:
            pace.prove(pace.refused.pop(job.url), now)
            pace.refuses_with_403 |= pace.forbidden > 0
        elif now - pace.refused_at > 1:  # A later answer may yet prove that refusal.
            pace.interval *= 1 - pace.speed_up
        return Accept(answer, _set(job.host, pace.interval)) if pace.interval else None

    def on_phase(self, phase: Phase) -> None:
        paces = [(host, record.pace) for host, record in self.context.hosts.items()]
        paced = [(host, pace) for host, pace in paces if pace and pace.interval]
        if phase in (Phase.DONE, Phase.STOPPED) and paced:
            host, pace = max(paced, key=lambda pair: len(pair[1].answered))
            interval = max(pace.found, 0.001)
            self.saved.note(
                "pace",
                len(paced),
                f"{host} refused requests that came too quickly, so it was sent about"
                f" {float(f'{1 / interval:.2g}'):g} a second. Give it a delay of {interval:.2g} s,"
                " and it need refuse none.",
            )

    def _after_refusal(self, job: Job, result: FetchResult) -> Retry | None:
        record = self.context.hosts.of(job.host)
        pace = record.pace = record.pace or Pace()
        pace.refused[job.url] = job.started
        pace.refused_at = self.context.clock.monotonic()
        if len(pace.refused) > _REMEMBERED_URLS:
            del pace.refused[next(iter(pace.refused))]
        tries = 0
        if pace.interval:
            tries = self.options.retries + _EXTRA_TRIES
        elif result.status == 403 and record.has_served:
            if job.attempts == 1:
                pace.forbidden += 1
            # A few are tried twice, and ever fewer, to learn whether a 403 passes.
            is_trial = pace.forbidden <= _TRIALS_OF_403 or pace.forbidden.bit_count() == 1
            may_pass = pace.refuses_with_403 or self.saved.is_seeding
            tries = self.options.retries if may_pass else int(is_trial)
        if job.once or not self.options.retries or job.attempts > tries:
            return None
        return Retry(backoff.before_retry(job.attempts, 0.5))


def _set(host: str, interval: float) -> Flow[None]:
    yield SetPace(host, interval)
