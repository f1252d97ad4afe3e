"""Notices a site that was in trouble before the run began, such as one under maintenance.

Such a seed answers 200, so only the last complete run can tell. If the seed has changed much since
then, a second page from that run is requested. Two pages that differed and are now alike are not
the site's own.
"""

from functools import partial

from linkspider.audit.context import Context
from linkspider.audit.decisions import Accept, Flow, Stop, TakeBack
from linkspider.audit.flows.follow_redirects import PROBE
from linkspider.audit.health import known_page
from linkspider.audit.health.known_page import Trigger
from linkspider.audit.jobs import Answer, Job
from linkspider.audit.policies.base import RequestPolicy
from linkspider.core import symptoms, urls
from linkspider.core.failures import Trouble
from linkspider.core.outline import Outline
from linkspider.core.records import FetchResult
from linkspider.core.run_state import RunState
from linkspider.core.symptoms import Symptom

_OUTLINES = 200
_CHECKS = 3


class ChangedSeed(RequestPolicy):
    """Saves the outlines of the seeds and of one other page, and compares the last run's."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        last = context.store.last_complete_run()
        self._earlier = last.saved if last and self.options.max_drop is not None else RunState()
        self._checks = 0
        # A page that answers 304 is as it was.
        self._last_second_page = last.saved.second_page if last else None
        if last and self.saved.is_seeding:
            self.saved.outlines = dict(last.saved.outlines)

    def after(self, job: Job, answer: Answer) -> Accept | None:
        result, saved = answer.result, self.saved
        if not job.is_link:
            return None
        if not saved.is_seeding:
            if saved.second_page is None and answer.outcome.reason is None:
                self._keep_as_second_page(job, result)
            return None
        if result.outline and (job.url in saved.outlines or len(saved.outlines) < _OUTLINES):
            saved.outlines[job.url] = result.outline
        earlier, symptom = self._earlier.outlines.get(job.url), symptoms.of(result)
        if earlier is None or symptom is None or self._checks >= _CHECKS:
            return None
        is_sent_away = symptom.kind is Trouble.REDIRECT
        if is_sent_away or (symptom.outline and _has_changed_much(earlier, symptom.outline)):
            return Accept(answer, self._check(job, symptom))
        return None

    def _keep_as_second_page(self, job: Job, result: FetchResult) -> None:
        last_url, last_outline = self._last_second_page or ("", None)
        outline = last_outline if result.status == 304 and job.url == last_url else result.outline
        if outline is None:
            return
        seed = next(iter(self.saved.working_seeds or ()), "")
        is_like_seed = outline.is_like(self.saved.outlines.get(seed))
        if seed and urls.host(seed) == job.host and not is_like_seed and not outline.is_cut_off:
            self.saved.second_page = job.url, outline

    def _check(self, seed: Job, symptom: Symptom) -> Flow[None]:
        assert seed.url_id is not None
        url, outline = self._earlier.second_page or ("", None)
        if outline is None or urls.host(url) != seed.host or url == seed.url:
            return
        seed_outline = self._earlier.outlines[seed.url]
        if outline.is_like(symptom.outline) or outline.is_like(seed_outline):
            return
        self._checks += 1
        # This first request obeys robots.txt, which may have changed since that run.
        answer = yield PROBE(url)
        # Where their links alone told the two pages apart, a title may hold a request's id.
        by_links = not _have_same_links(outline, seed_outline)
        is_alike = partial(_is_alike, symptom, by_links and outline.title != _title(answer.result))
        if not is_alike(symptoms.of(answer.result)):
            # The trouble may have ended in between.
            if not is_alike(symptoms.of((yield PROBE(seed.url)).result)):
                yield TakeBack([seed.url_id])
            return
        test = known_page.by_symptom(is_alike)
        health = yield from known_page.check(self.rules, seed.url, Trigger.CHANGED_SEED, test)
        if not health.is_well:
            reason, detail = health.stop(self.options)
            yield Stop(reason, f"{detail}; if that is the site as it should be, pass max_drop=none")
        else:
            yield TakeBack([seed.url_id])


def _title(result: FetchResult) -> int | None:
    return result.outline.title if result.outline else None


def _is_alike(one: Symptom, ignores_title: bool, other: Symptom | None) -> bool:
    if ignores_title and one.outline and other and other.outline:
        return _have_same_links(one.outline, other.outline)
    return one.is_like(other)


def _have_same_links(one: Outline, other: Outline) -> bool:
    return one._replace(title=0).is_like(other._replace(title=0))


def _has_changed_much(earlier: Outline, now: Outline) -> bool:
    return now.title != earlier.title or now.has_shrunk_from(earlier.links)
