"""The one check of a page that is known to work. It tells a site's trouble from a link's own."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from linkspider.audit.decisions import Flow, Stop
from linkspider.audit.flows.follow_redirects import PROBE, SESSION_CHECK, follow_redirects
from linkspider.audit.health import backoff
from linkspider.audit.jobs import Answer
from linkspider.audit.url_rules import UrlRules
from linkspider.core import symptoms, urls
from linkspider.core.failures import Trouble
from linkspider.core.records import FetchResult
from linkspider.core.symptoms import Symptom
from linkspider.options import Options

HEALTH_CHECK = partial(PROBE, is_health_check=True)

_TRIES = 4
_TRIES_AFTER_429 = 7  # Many limiters count requests by the minute.


class Trigger(Enum):
    """Why the page is requested, which decides how, and for how long it is waited for."""

    STREAK = auto()  # Many URLs in a row were answered alike.
    RELAPSE = auto()  # So they were, on a host that has been waited for too often.
    CHANGED_SEED = auto()  # The seed is unlike the last run's, and like another page.
    LONG_WAIT = auto()  # One URL got a long Retry-After, which may be its own.
    SIGNED_OUT = auto()  # An answer looked as if the session or the credentials had ended.


# These may pass in seconds.
_WORTH_WAITING = (Trigger.STREAK, Trigger.CHANGED_SEED)

# Each kind of trouble has the reason for which it ends a run, and what the host is said to do.
_ENDINGS = {
    Trouble.DOWN: ("host_down", "stopped answering"),
    Trouble.RATE_LIMITED: ("site_blocked", "refuses every request"),
    Trouble.CHALLENGE: ("site_blocked", "began to turn us away"),
    Trouble.SIGN_IN: ("site_blocked", "began to ask us to sign in"),
    Trouble.MISSING: ("site_degraded", "stopped finding its own pages"),
    Trouble.REDIRECT: ("site_degraded", "began to redirect its pages to one URL"),
    Trouble.CUT_OFF: ("site_degraded", "began to cut its pages off"),
    Trouble.PAGE: ("site_degraded", "began to give one page, or an empty one, for different URLs"),
}


class Health(NamedTuple):
    """What a check found. With neither field set, the page worked at once."""

    trouble: Symptom | None  # what the page showed, even if it then recovered
    last_answer: Answer | None  # set if it never recovered

    @property
    def is_well(self) -> bool:
        return self.last_answer is None

    def stop(self, options: Options) -> Stop:
        """Return how to end the run, given that the page never recovered."""
        assert self.trouble is not None and self.last_answer is not None
        (result, outcome, *_), kind = self.last_answer, self.trouble.kind
        if kind is Trouble.SIGN_IN and options.has_credentials:
            names = " and ".join(options.credentials() or ["header"])
            detail = f"{names} stopped working part-way: {result.url} asks to sign in"
            return Stop("login_failed", detail)
        reason, words = _ENDINGS[kind]
        evidence = outcome.detail or f"{result.url} has changed"
        if result.location:
            evidence = f"{result.url} leads to {result.location.partition('?')[0]}"
        return Stop(reason, f"{urls.host(result.url)} {words} ({evidence})")


# This is given the result of each hop. Only the check of a session follows redirects.
Test = Callable[[list[FetchResult]], bool]


def by_symptom(is_trouble: Callable[[Symptom], bool]) -> Test:
    return lambda hops: (symptom := symptoms.of(hops[-1])) is not None and is_trouble(symptom)


def check(
    rules: UrlRules, url: str, trigger: Trigger, shows_trouble: Test = lambda hops: False
) -> Flow[Health]:
    """Request the page until it shows no trouble, or the trigger's patience ends."""
    trouble, tries = None, 0
    most = _TRIES if trigger in _WORTH_WAITING else 1
    while True:
        if trigger is Trigger.SIGNED_OUT:
            answers = yield from follow_redirects(rules, url, SESSION_CHECK)
        else:
            answers = [(yield HEALTH_CHECK(url, delay=backoff.before_check(tries)))]
        if not shows_trouble([answer.result for answer in answers]):
            return Health(trouble, None)
        trouble = symptoms.of(answers[-1].result)
        tries += 1
        if trouble == Symptom(Trouble.RATE_LIMITED) and trigger in _WORTH_WAITING:
            most = _TRIES_AFTER_429
        if tries >= most:
            return Health(trouble, answers[-1])
