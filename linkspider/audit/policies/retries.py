"""Retries a request whose failure may be temporary."""

import random

from linkspider.audit.decisions import Retry
from linkspider.audit.health import backoff
from linkspider.audit.jobs import Answer, Job
from linkspider.audit.policies.base import RequestPolicy
from linkspider.core import failures


class Retries(RequestPolicy):
    """Tries again after a growing wait, `retries` times, and once more after an outage."""

    def after(self, job: Job, answer: Answer) -> Retry | None:
        if not failures.of(answer.result).is_temporary or answer.is_accepted_error:
            return None
        allowed = 0 if job.once else self.options.retries
        is_excused = answer.during_outage and (allowed > 0 or job.is_link)
        if job.attempts <= allowed or is_excused:
            return Retry(backoff.before_retry(job.attempts, random.random()))
        return None
