"""Notices when an internal host stops giving its pages, so that those answers do not stand.

A streak is the URLs that a host has answered in a row with one symptom. When it grows long, the
host is held, and a page that is known to work is requested again:

- If that page shows trouble too and never recovers, the streak is taken back and the run ends,
  ready to resume.
- If it recovers, the streak is taken back and requested again.
- If it answers as it did before, one URL of the streak is requested again. Unless that has
  changed, the answers are the URLs' own, as in a members' area.

A short streak is looked into only at the end, and only if it is the last, or if the last run got
a very different answer. Streaks are saved with the run, so a kill hides none.
"""

from functools import partial

from linkspider.audit.context import Context
from linkspider.audit.decisions import (
    Accept,
    Flow,
    Hold,
    Release,
    Retry,
    Send,
    Start,
    TakeBack,
)
from linkspider.audit.flows.follow_redirects import PROBE, follow_redirects
from linkspider.audit.health import known_page
from linkspider.audit.health.known_page import HEALTH_CHECK, Trigger
from linkspider.audit.health.outage_watch import FEW_URLS, OutageWatch
from linkspider.audit.jobs import Answer, Job
from linkspider.audit.phases import Phase
from linkspider.audit.policies.base import RequestPolicy
from linkspider.core import symptoms
from linkspider.core.failures import STRAINS, Trouble
from linkspider.core.records import Fault, ReadMode
from linkspider.core.run_state import Streak
from linkspider.core.symptoms import Symptom
from linkspider.core.verdicts import Verdict

_WATCHED_HOSTS = 200
_RECOVERIES, _PAGES_TO_FORGIVE = 5, 50
_PAGES_IN_A_QUOTA = 10  # A limiter that allows so many at a time is always worth waiting for.
_SURPRISES = 200  # So many changes in one night are the site's own.
_TIMES_TO_TAKE_BACK = 2  # Some pages differ on every request.
_FEW_LINKS = 10


class Outages(RequestPolicy):
    """Keeps each watched host's streak, and decides whether its answers can be believed."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._hosts = context.hosts
        self._were_broken = context.store.results.open_broken_links()

    def before(self, job: Job) -> Send | Hold | None:
        if job.is_health_check:
            return Send()
        watch = self._hosts.of(job.host).watch
        return Hold(until=f"outage {job.host}") if watch and watch.is_held else None

    def after(self, job: Job, answer: Answer) -> Accept | Retry | None:
        watch = self._hosts.of(job.host).watch
        if watch is None or job.is_health_check or answer.is_accepted_error:
            return None
        symptom = symptoms.of(answer.result)
        if symptom and job.started < watch.recovered_at:
            if symptom.kind in STRAINS:
                return Accept(answer._replace(during_outage=True))
            if symptom.is_like(watch.recovered_from) and job.is_link:
                return Retry()
        streak = self._extend_streak(job, answer, symptom, watch)
        if streak is None or watch.is_held or not watch.is_suspicious(streak):
            return None
        return Accept(answer, self._check(job.host, watch))

    def on_recorded(self, job: Job, answer: Answer) -> None:
        if not job.is_web or self._hosts.of(job.host).watch or self.saved.is_seeding:
            return
        has_worked = answer.outcome.verdict is Verdict.OK and not answer.is_accepted_error
        has_room = len(self.saved.working_urls) < _WATCHED_HOSTS
        if has_worked and has_room and self.rules.is_internal(job.host):
            self.saved.working_urls.append(job.url)
            self._hosts.start_watching(job.host, job.url)
            if outline := answer.result.outline:
                self.saved.outlines[job.url] = outline

    def on_idle(self) -> Flow[None]:
        for host, watch in self._hosts.watches():
            yield Start(self._check_what_is_left(host, watch))

    def on_phase(self, phase: Phase) -> Flow[None]:
        if phase is Phase.RESUMING:
            while self.saved.streaks:  # Nobody saw how they went on.
                self._keep_for_check(*self.saved.streaks.popitem(), is_doubted=True)
        elif phase is Phase.STOPPED:
            # Answers that may be an outage's must not stand as findings.
            for host, watch in self._hosts.watches():
                if watch.is_held:
                    yield _take_back(self._remove_streaks(host), watch)

    # Keeping the streaks.

    def _extend_streak(
        self, job: Job, answer: Answer, symptom: Symptom | None, watch: OutageWatch
    ) -> Streak | None:
        """Count the answer, and return the streak if it has joined one."""
        streak, result = self.saved.streaks.get(job.host), answer.result
        if not job.is_link and not (symptom and symptom.kind in STRAINS):
            if streak and symptom and symptom.kind is Trouble.MISSING:
                streak.was_contradicted = True
            return None
        # A list's pages are not read, so like an unchanged page, they only show that all is well.
        is_unread = self.rules.is_list and symptom is not None and symptom.kind is Trouble.PAGE
        if symptom is None and result.status != 304:
            return None
        symptom = None if is_unread else symptom
        if streak and not streak.symptom.is_like(symptom):
            watch.pages_since_recovery += 1
            if watch.is_too_late_to_end_streak(job.answered, symptom):
                watch.late_symptom = symptom
                if symptom:
                    self._set_aside(job.host, self._add(Streak(symptom), job, answer), job.answered)
                return None
            watch.end_of(streak.symptom)
            self._set_aside(job.host, self.saved.streaks.pop(job.host), watch.streak_began)
            streak = None
        if symptom is None:
            return None
        if streak is None:
            streak = self.saved.streaks[job.host] = Streak(symptom)
            watch.streak_began = job.answered
        return self._add(streak, job, answer)

    def _add(self, streak: Streak, job: Job, answer: Answer) -> Streak:
        streak.urls[job.url] = job.url_id
        streak.tries += 1
        streak.was_contradicted = False
        streak.is_surprising = streak.is_surprising or self._is_surprising(
            job, answer, streak.symptom
        )
        return streak

    def _is_surprising(self, job: Job, answer: Answer, symptom: Symptom) -> bool:
        """Return whether the answer differs so much from earlier ones that it needs proof."""
        if symptom.kind in STRAINS or job.url_id is None:
            return answer.result.fault is Fault.UNREACHABLE
        if self.saved.is_recheck:  # It is run because these answers should have changed.
            return False
        if job.url_id in self._were_broken:
            return symptom.kind is not Trouble.MISSING
        earlier = self.context.store.results.cached(job.url_id)
        if earlier is None:
            return False
        if earlier.location:
            return symptom != symptoms.of_redirect(earlier.location)
        if symptom.outline is None:
            return True
        reads_links = self.rules.read_mode(job.url) is ReadMode.LINKS
        return reads_links and symptom.outline.has_shrunk_from(earlier.link_count or 0)

    def _set_aside(self, host: str, streak: Streak, began: float) -> None:
        """Keep a streak that has ended, as it may yet prove to be the start of an outage."""
        watch = self._hosts.of(host).watch
        assert watch is not None
        watch.remember(streak, began, most=2 * self.rules.host_limits(host).limit)
        self._keep_for_check(host, streak, is_doubted=watch.is_held)

    def _keep_for_check(self, host: str, streak: Streak, is_doubted: bool) -> None:
        """Keep a streak that has ended for a later check, if it needs one."""
        has_own_proof = streak.symptom.kind in (*STRAINS, Trouble.MISSING)
        if (is_doubted and len(streak.urls) > 1) or (streak.is_surprising and not has_own_proof):
            doubted = self.saved.doubted_streaks.setdefault(host, [])
            if len(doubted) < _SURPRISES or len(streak.urls) >= FEW_URLS:
                doubted.append(streak)

    def _remove_streaks(self, host: str) -> list[Streak]:
        last = self.saved.streaks.pop(host, None)
        return self.saved.doubted_streaks.pop(host, []) + ([last] if last else [])

    # Checking them.

    def _check_what_is_left(self, host: str, watch: OutageWatch) -> Flow[None]:
        """Check the last streak, as trouble may begin with too few URLs left for a long one."""
        streak = self.saved.streaks.get(host)
        if self.saved.doubted_streaks.get(host) or (streak and _is_doubtful_at_the_end(streak)):
            yield from self._check(host, watch)
        elif streak and not streak.was_contradicted and _may_hide_trouble(streak):
            # If a made-up path is answered alike, the last URL was not to blame.
            made_up = self.rules.made_up_url(watch.working_url)
            first, *_ = yield from follow_redirects(self.rules, made_up, PROBE)
            if streak.symptom.is_like(symptoms.of(first.result)):
                yield from self._check(host, watch)
            else:
                self.saved.streaks.pop(host, None)

    def _check(self, host: str, watch: OutageWatch) -> Flow[None]:
        if watch.is_held:
            return
        watch.is_held = True
        was_limited = watch.recovered_from == Symptom(Trouble.RATE_LIMITED)
        if watch.pages_since_recovery >= (_PAGES_IN_A_QUOTA if was_limited else _PAGES_TO_FORGIVE):
            watch.recoveries = 0
        streak, may_recover = self.saved.streaks.get(host), watch.recoveries < _RECOVERIES
        suspected = streak.symptom if streak else None
        # The check says nothing of a streak that begins while it is under way.
        suspects = [*self.saved.doubted_streaks.get(host, ()), *filter(None, [streak])]
        url, known = self._known_page(watch, suspected)
        trigger = Trigger.STREAK if may_recover else Trigger.RELAPSE
        test = known_page.by_symptom(partial(_is_trouble, known, suspected))
        health = yield from known_page.check(self.rules, url, trigger, test)
        if not health.is_well:
            yield health.stop(self.options)
            return
        was_unreachable = streak and streak.is_surprising and streak.symptom.kind in STRAINS
        if health.trouble or (was_unreachable and may_recover):
            watch.count_recovery(health.trouble, self.context.clock.monotonic())
            yield _take_back(self._remove_streaks(host), watch)
        else:
            yield from self._sample_streaks(host, watch, suspects)
        watch.is_held = False
        yield Release(f"outage {host}")

    def _known_page(
        self, watch: OutageWatch, suspected: Symptom | None
    ) -> tuple[str, Symptom | None]:
        """Return a page that worked, with what it gave if that is known."""
        may_have_expired = suspected == Symptom(Trouble.SIGN_IN) and self.options.has_credentials
        if may_have_expired and watch.latest_page:  # The seed may need no credentials.
            return watch.latest_page
        outline = self.saved.outlines.get(watch.working_url)
        return watch.working_url, outline and symptoms.of_outline(outline)

    def _sample_streaks(self, host: str, watch: OutageWatch, suspects: list[Streak]) -> Flow[None]:
        """With the site well, request one URL of each streak to see whether it was well then."""
        doubted = self.saved.doubted_streaks.setdefault(host, [])
        if self.saved.streaks.get(host) in suspects:
            doubted.append(self.saved.streaks.pop(host))
        for streak in [streak for streak in reversed(suspects) if streak in doubted]:
            url, has_changed = next(reversed(streak.urls)), False
            is_sampled = streak.symptom.kind not in STRAINS and (
                streak.symptom.kind is not Trouble.MISSING or streak.is_surprising
            )
            if is_sampled and watch.times_taken_back[url] < _TIMES_TO_TAKE_BACK:
                answer = yield HEALTH_CHECK(url)
                has_changed = not streak.symptom.is_like(symptoms.of(answer.result))
            doubted.remove(streak)
            if has_changed:
                watch.times_taken_back[url] += 1
                yield self._end_of_trouble(host, watch, streak)
            else:
                watch.trust(streak.symptom)

    def _end_of_trouble(self, host: str, watch: OutageWatch, streak: Streak) -> TakeBack:
        """Take back a streak whose URLs now answer otherwise, with like answers that came since."""
        watch.mark_recovered(streak.symptom, self.context.clock.monotonic())
        current = self.saved.streaks.get(host)
        is_alike = current is not None and current.symptom.is_like(streak.symptom)
        return _take_back([streak, self.saved.streaks.pop(host)] if is_alike else [streak], watch)


def _take_back(streaks: list[Streak], watch: OutageWatch) -> TakeBack:
    """Take back these streaks, and those just before them that had the same symptoms."""
    streaks = streaks + watch.remove_latest([streak.symptom for streak in streaks])
    return TakeBack([id for streak in streaks for id in streak.url_ids()])


def _is_trouble(known: Symptom | None, suspected: Symptom | None, now: Symptom) -> bool:
    """Return whether a page that gave `known` shows trouble. It may well change in other ways."""
    if now.kind not in (Trouble.PAGE, Trouble.REDIRECT):
        return now != known
    if known is None or known.outline is None:  # It was a file, so only a redirect is new.
        return now == suspected and now.kind is Trouble.REDIRECT
    has_shrunk = now.outline is not None and now.outline.has_shrunk_from(known.outline.links)
    return not now.is_like(known) and (now.is_like(suspected) or has_shrunk)


def _is_doubtful_at_the_end(streak: Streak) -> bool:
    kind, is_long = streak.symptom.kind, len(streak.urls) >= FEW_URLS
    if kind is Trouble.MISSING:
        return is_long and streak.is_surprising
    return streak.is_surprising or (is_long and kind in STRAINS)


def _may_hide_trouble(streak: Streak) -> bool:
    """Return False for a dead link, and for one page with many links, as most runs end so."""
    kind, _, outline = streak.symptom
    is_full_page = outline is not None and outline.links >= _FEW_LINKS and len(streak.urls) == 1
    return kind is not Trouble.MISSING and not is_full_page
