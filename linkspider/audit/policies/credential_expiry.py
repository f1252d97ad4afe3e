"""Notices when a cookie, header or password no longer works. None can be renewed."""

from functools import partial
from itertools import islice

from linkspider.audit.decisions import Flow, Stop
from linkspider.audit.health import known_page
from linkspider.audit.health.known_page import Trigger
from linkspider.audit.jobs import Answer, Job
from linkspider.audit.phases import Phase
from linkspider.audit.policies.base import RequestPolicy
from linkspider.core import failures, sign_in_pages, urls
from linkspider.core.records import FetchResult
from linkspider.findings import redirect_chains
from linkspider.options import Options

_SEEDS, _PAGES = 10, 3


class CredentialExpiry(RequestPolicy):
    """On a resume, and if any page refused our credentials, requests pages that accepted them."""

    @staticmethod
    def is_enabled(options: Options) -> bool:
        return options.has_credentials and not options.login_url

    def on_recorded(self, job: Job, answer: Answer) -> None:
        result = answer.result
        target = urls.parse(result.location) if result.location else None
        is_refusal = failures.of(result).may_be_signed_out or sign_in_pages.is_sign_in(target or "")
        if is_refusal and self.rules.is_internal(job.host):
            self.saved.credentials_refused = True

    def on_phase(self, phase: Phase) -> Flow[None]:
        seeds = islice(filter(self._accepted_us, self.rules.seeds_on_the_web()), _SEEDS)
        if phase is Phase.RESUMING:
            # The seeds may be public, so the last pages that were read are requested too.
            pages = self.context.store.results.latest_working_pages(_PAGES)
            yield from self._check([*seeds, *pages], "does not work for the run to resume", 404)
        elif phase is Phase.FINAL_CHECKS and self.saved.credentials_refused:
            yield from self._check(list(seeds), "stopped working part-way")
            self.saved.credentials_refused = False

    def _check(self, pages: list[str], words: str, *refusals: int) -> Flow[None]:
        for url in dict.fromkeys(pages):
            test = partial(_is_refused, refusals)
            health = yield from known_page.check(self.rules, url, Trigger.SIGNED_OUT, test)
            if health.last_answer is None:
                continue
            status, sign = health.last_answer.result.status, "asks to sign in"
            if status in refusals:  # Some sites hide their private pages from strangers.
                sign = f"worked before, and now answers {status}"
            names = " and ".join(self.options.credentials() or ["header"])
            yield Stop("login_failed", f"{names} {words}: {url} {sign}")
            return

    def _accepted_us(self, seed: str) -> bool:
        store = self.context.store
        if (url_id := store.urls.find([seed]).get(seed)) is None:
            return False
        url, status = redirect_chains.trace(store, url_id).hops[-1]
        return status is not None and status < 300 and not sign_in_pages.is_sign_in(url)


def _is_refused(refusals: tuple[int, ...], hops: list[FetchResult]) -> bool:
    first, last = hops[0], hops[-1]
    if last.status is None:
        return False
    is_sent_to_form = sign_in_pages.is_sign_in(last.url) and not sign_in_pages.is_sign_in(first.url)
    return is_sent_to_form or failures.of(last).may_be_signed_out or last.status in refusals
