"""Keeps an audit from changing the site: a request that may be an action is never sent."""

from linkspider.audit.context import Context
from linkspider.audit.decisions import Flow, Resolve, TakeBack
from linkspider.audit.jobs import Answer, Job
from linkspider.audit.link_evidence import SIGNS_OUT, LinkEvidence
from linkspider.audit.policies.base import RequestPolicy
from linkspider.core import sign_in_pages, urls
from linkspider.core.records import RequestKind
from linkspider.core.verdicts import Outcome, Reason, skipped
from linkspider.platforms import page_links, unsafe_urls

_ROOTS = 100  # A long list of seeds must not slow every request.


class Safety(RequestPolicy):
    """Skips a URL that looks like an action, or that a page links as one.

    When the crawl is idle, the pages that link such a URL may clear it, and it is queued again.
    """

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        options, seeds = self.options, self.rules.web_seeds
        typed = {seed.url for seed in options.seed if not seed.entry}
        self._typed_seeds = typed | {urls.strip_params(url, options.strip_params) for url in typed}
        self._roots = [*seeds[:_ROOTS], *filter(None, [options.login_url])]
        self._seeded_back_ends = set(
            map(self._back_end, seeds if context.options.may_sign_in else ())
        )
        self._evidence = LinkEvidence(context)
        self._unreviewed = dict(context.store.actions.left_alone())  # ids, by URL

    def before(self, job: Job) -> Resolve | None:
        url = job.url
        if url in self._typed_seeds:
            return None
        if job.is_signing_in or (job.kind is RequestKind.LOGIN and sign_in_pages.is_sign_in(url)):
            # Signing in passes through tokens, confirmations and back ends, as it must.
            refusal = _unsafe(unsafe_urls.destructive(url))
        else:
            refusal = self._refusal(url)
        if refusal is None or self.rules.matches("allow_unsafe", url):
            return None
        if job.url_id is not None and url == job.own_url:
            self._unreviewed[url] = job.url_id
        return Resolve(Answer.unrequested(url, refusal))

    def on_recorded(self, job: Job, answer: Answer) -> None:
        self._evidence.read(job.url, answer)

    def on_idle(self) -> Flow[None]:
        unreviewed, self._unreviewed = self._unreviewed, {}
        cleared = self._evidence.clear(unreviewed) if unreviewed else ()
        if safe := [unreviewed[url] for url in cleared if self._refusal(url) is None]:
            yield TakeBack(safe)

    def _refusal(self, url: str) -> Outcome | None:
        evidence, is_signed_in = self._evidence, self.context.is_signed_in(url)
        is_ours = is_signed_in or self.rules.is_internal(urls.host(url))
        if is_ours and (mark := evidence.mark_of(url)):
            return mark
        real = self.rules.masking.without_seed_tokens(self.rules.masking.real(url))
        untitled = page_links.without_title(real, evidence.title_in(url))
        if is_signed_in and unsafe_urls.is_sign_out_url(untitled):
            return SIGNS_OUT
        if url in evidence.scripts_and_stylesheets:
            return None
        if not is_signed_in:
            destroys = unsafe_urls.plainly_destructive(untitled) if is_ours else None
            return _unsafe(destroys or unsafe_urls.self_acting(untitled))
        if (back_end := self._back_end(url)) and back_end not in self._seeded_back_ends:
            return _unsafe("it is in the site's back end")
        return _unsafe(
            unsafe_urls.state_changing(untitled)
            or unsafe_urls.self_acting(untitled)
            or (None if url in evidence.loaded_files else unsafe_urls.unknown_action(untitled))
        )

    def _back_end(self, url: str) -> str | None:
        path = unsafe_urls.back_end(
            url, (root for root in self._roots if urls.same_site(root, url))
        )
        return path and urls.without_www(urls.host(url)) + path


def _unsafe(cause: str | None) -> Outcome | None:
    return skipped(Reason.UNSAFE, cause) if cause else None
