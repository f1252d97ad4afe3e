"""Keeps the crawl to a site's content, and off the views that its software makes of that content.

platforms/known_views.py knows the common views by their URLs. One sample of each such family is
checked, and its links are not followed. audit/view_families.py learns the others from their pages.
Seeds, redirect hops, sitemap entries and the files that a page loads are requested as usual.
"""

from linkspider.audit import view_families
from linkspider.audit.context import Context
from linkspider.audit.decisions import Accept, CheckOnly, Flow, Resolve
from linkspider.audit.jobs import Answer, Job
from linkspider.audit.policies.base import RequestPolicy
from linkspider.core import copies, sign_in_pages, urls
from linkspider.core.records import EMBEDDED, Traits
from linkspider.core.verdicts import Reason, skipped
from linkspider.options import Options
from linkspider.platforms import known_views
from linkspider.platforms.known_views import View
from linkspider.store.pages import Referral

# A view may refuse a stranger, or a GET, and still work for those that it is meant for.
_REFUSALS = (400, 401, 403, 405)
_MOST_SAMPLES = 500


class GeneratedViews(RequestPolicy):
    """Skips the internal links that are generated views, and names the site's platform."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._pages, self._learned = context.store.pages, view_families.ViewFamilies()
        self._samples: dict[tuple[str, str], str] = {}  # a URL, by host and pattern
        self._views: dict[str, View] = {}  # of the URLs that are checked and not crawled
        if self.options.platform != "auto":
            self.saved.platform = self.options.platform

    @staticmethod
    def is_enabled(options: Options) -> bool:
        return options.platform != "none"

    def before(self, job: Job) -> Resolve | None:
        if job.url_id is None or not self.rules.is_internal(job.host):
            return None
        url, learned = job.own_url, self._learned.ended(job.own_url)
        if not (learned or self.saved.platform or known_views.may_be_a_view(url)):
            return None
        referral = self._pages.referral(job.url_id)
        if referral.is_listed or self.rules.matches("allow_generated", url):
            return None
        known = self.rules.known_view(url, referral.page, referral.traits.platform)
        view = known or learned
        if view is None or (not view.is_certain and self._is_loaded(url, referral)):
            return None
        if known and (referral.is_redirected_to or self._becomes_sample(job, known)):
            self._views[url] = known
        elif not referral.is_redirected_to:
            return Resolve(Answer.unrequested(job.url, skipped(Reason.GENERATED, str(view))))
        return None

    def after(self, job: Job, answer: Answer) -> Accept | None:
        view = self._views.get(job.own_url)
        if job.url_id is None or view is None:
            return None
        status, location = answer.result.status, urls.parse(answer.result.location or "")
        is_refused = status in _REFUSALS or (location and sign_in_pages.is_sign_in(location))
        is_empty = view.may_be_empty and (status == 404 or location)
        if (is_refused or is_empty) and self._samples.get((job.host, view.pattern)) == job.own_url:
            answer = answer._replace(outcome=skipped(Reason.GENERATED, str(view)))
        return Accept(answer, _check_only(job.url_id))

    def on_recorded(self, job: Job, answer: Answer) -> None:
        is_known_view = self._views.pop(job.own_url, None) is not None
        if is_known_view or not job.is_web or not self.rules.is_internal(job.host):
            return
        if answer.result.document:
            traits = answer.result.document.traits
        elif answer.content_id:
            traits = self.context.store.contents.traits(answer.content_id)
        elif answer.result.status:
            traits = Traits()
        else:
            return
        self.saved.platform = self.saved.platform or traits.platform
        key = view_families.key_of(job.own_url)
        if key and not self._learned.is_content(key):
            self._learn(key, job, traits)

    def _is_loaded(self, url: str, referral: Referral) -> bool:
        if referral.content_id is None:
            return False
        links = self.context.store.contents.links_to(referral.content_id, [url])[url]
        return any(link.flags & EMBEDDED for link in links)

    def _becomes_sample(self, job: Job, view: View) -> bool:
        key = job.host, view.pattern
        if view.kind != known_views.RED_LINK and len(self._samples) < _MOST_SAMPLES:
            self._samples.setdefault(key, job.own_url)
        return self._samples.get(key) == job.own_url

    def _learn(self, key: str, job: Job, traits: Traits) -> None:
        assert job.url_id is not None
        if not self._is_disowned(job.own_url, job.url_id, traits):
            self._learned.add_content(key)
            return
        leads_to, loads_more = set(), False
        for link in self._pages.links_to_new_urls(job.url_id):
            if not urls.is_web(link.url):
                continue
            is_internal = self.rules.is_internal(urls.host(link.url))
            if is_internal and self.rules.known_view(link.url, job.own_url, traits.platform):
                continue
            if link.flags & EMBEDDED:
                loads_more = True
            elif is_internal and (other := view_families.key_of(link.url)):
                leads_to.add(other)
            else:
                self._learned.add_content(key)
                return
        self._learned.add_view(key, job.own_url, leads_to, loads_more)

    def _is_disowned(self, url: str, url_id: int, traits: Traits) -> bool:
        """Return whether the page credibly says that it is no content of its own."""
        canonical = traits.canonical or ""
        original = self._pages.traits(canonical) if canonical else None
        if original and copies.is_copy(url, canonical, original.title == traits.title):
            return True
        if not traits.is_noindex or (referral := self._pages.referral(url_id)).is_listed:
            return False
        # On a staging site, or in a members' area, the pages that lead here are noindex too.
        is_from_view = self._learned.is_suspected(view_families.key_of(referral.page))
        return is_from_view or not referral.traits.is_noindex


def _check_only(url_id: int) -> Flow[None]:
    yield CheckOnly(url_id)
