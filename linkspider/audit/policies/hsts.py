"""Sends an http link on to https where its host has asked browsers to do so (RFC 6797).

The link is still requested over http first. If it redirects, that stands, so that its warning does
not depend on whether the header had been seen by then. Any other answer is one that a returning
visitor never meets.
"""

from cachetools import LRUCache

from linkspider.audit.context import Context
from linkspider.audit.decisions import Accept, Flow, Resolve, TakeBack
from linkspider.audit.jobs import Answer, Job
from linkspider.audit.policies.base import RequestPolicy
from linkspider.core import addresses, urls
from linkspider.core.records import FetchResult, Hsts, RequestKind
from linkspider.core.verdicts import Outcome, Verdict
from linkspider.options import Options

_HOSTS = 10_000


class HstsUpgrade(RequestPolicy):
    """Remembers the hosts that sent Strict-Transport-Security, and answers for them with a 307."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._hosts: LRUCache[str, Hsts] = LRUCache(_HOSTS)
        self._hosts.update(self.saved.hsts)
        self._taken_back: set[int] = set()
        self._has_learned = False

    @staticmethod
    def is_enabled(options: Options) -> bool:
        return not options.insecure  # The header counts only with a verified certificate (8.1).

    def before(self, job: Job) -> Resolve | None:
        has_failed = job.url_id in self._taken_back
        return Resolve(_upgraded(FetchResult(0, job.url))) if has_failed else None

    def after(self, job: Job, answer: Answer) -> Accept | None:
        result = answer.result
        if result.hsts and not addresses.literal(name := _name(job.url)):
            self._has_learned |= self._hosts.get(name) != result.hsts
            self._hosts[name] = result.hsts
            if self.context.hosts.of(job.host).watch or self.saved.is_seeding:
                self.saved.hsts[name] = result.hsts
        if job.kind is not RequestKind.LINK or not self._covers(job.url) or result.location:
            return None
        return None if answer.outcome.verdict is Verdict.SKIPPED else Accept(_upgraded(result))

    def on_idle(self) -> Flow[None]:
        """Upgrade the links that failed before their host's header was seen."""
        if self._has_learned:
            self._has_learned = False
            failed = self.context.store.results.failures_over_http()
            url_ids = [url_id for url_id, url in failed if self._covers(url)]
            self._taken_back.update(url_ids)
            yield TakeBack(url_ids)

    def _covers(self, url: str) -> bool:
        if not self._hosts or not url.startswith("http:"):
            return False
        labels = _name(url).split(".")
        parents = (".".join(labels[start:]) for start in range(1, len(labels)))
        return self._hosts.get(".".join(labels)) in (Hsts.HOST, Hsts.SUBDOMAINS) or any(
            self._hosts.get(parent) is Hsts.SUBDOMAINS for parent in parents
        )


def _name(url: str) -> str:
    return urls.split_host(urls.host(url))[0]


def _upgraded(result: FetchResult) -> Answer:
    """Return the redirect that a browser makes up."""
    location = urls.over_https(result.url)
    made_up = FetchResult(result.request_id, result.url, 307, location=location)
    return Answer(made_up, Outcome(Verdict.REDIRECT))
