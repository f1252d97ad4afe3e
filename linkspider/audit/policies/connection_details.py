"""Keeps what a response tells besides its page: cookies, the address and the certificate."""

from linkspider.audit.context import Context
from linkspider.audit.jobs import Answer, Job
from linkspider.audit.policies.base import RequestPolicy
from linkspider.core import addresses, urls
from linkspider.core.identifiers import is_long_token
from linkspider.core.records import AddressPolicy, FetchResult
from linkspider.platforms import secret_names


class ConnectionDetails(RequestPolicy):
    """Learns from every response, and never objects to one."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._seed_hosts = set(map(urls.host, self.options.seed_urls))
        self._certified: set[str] = set()  # internal origins whose certificate is stored

    def after(self, job: Job, answer: Answer) -> None:
        result, saved = answer.result, self.saved
        if result.cookies:
            (job.jar or self.context.cookies).accept(
                self.rules.masking.real(job.url), result.cookies
            )
            if self.rules.is_internal(job.host):
                saved.has_cookies = True
            saved.has_seed_session |= saved.is_seeding and _spends_a_token(result)
        if result.address and job.host in self._seed_hosts and saved.private_seeds is not False:
            saved.private_seeds = (
                addresses.policy_needed(result.address) is not AddressPolicy.PUBLIC
            )
        if result.certificate_expiry and self.rules.is_internal(job.host):
            origin = urls.origin(job.url)
            if origin not in self._certified:
                self._certified.add(origin)
                self.context.store.origins.set_certificate_expiry(origin, result.certificate_expiry)


def _spends_a_token(result: FetchResult) -> bool:
    """Return whether a URL with a long random part opens a session, or redirects away from it."""
    tokens = list(filter(is_long_token, urls.path(result.url).split("/")))
    names = (header.partition("=")[0].strip().lower() for header in result.cookies)
    is_spent = result.location is not None and any(each not in result.location for each in tokens)
    return is_spent or (bool(tokens) and any(map(secret_names.SESSION.search, names)))
