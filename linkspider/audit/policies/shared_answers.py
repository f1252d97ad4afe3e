"""Lets sites that use `external_cache` share the external links that they have found working."""

from dataclasses import replace

import msgspec

from linkspider.audit.decisions import Resolve
from linkspider.audit.jobs import Answer, Job
from linkspider.audit.policies.base import RequestPolicy
from linkspider.core.identifiers import MASK
from linkspider.core.records import FetchResult
from linkspider.core.verdicts import PERMANENT, Verdict
from linkspider.options import Options


class SharedAnswers(RequestPolicy):
    """Shares only what any visitor would have been told."""

    @staticmethod
    def is_enabled(options: Options) -> bool:
        return bool(options.external_cache) and not options.proxy

    def before(self, job: Job) -> Resolve | None:
        cache, terms = self.context.shared_cache, self._terms(job)
        if cache is None or terms is None or (found := cache.get(job.url, terms)) is None:
            return None
        checked_at, data = found
        if not 0 <= self.context.clock.time() - checked_at < (self.options.external_cache or 0):
            return None
        try:
            result = msgspec.msgpack.decode(data, type=FetchResult)
        except msgspec.DecodeError:  # Another version wrote it.
            return None
        return Resolve(self.rules.judge(job, result)._replace(checked_at=checked_at))

    def on_recorded(self, job: Job, answer: Answer) -> None:
        cache, terms, result = self.context.shared_cache, self._terms(job), answer.result
        if cache is None or terms is None or not job.attempts or answer.content_id:
            return
        is_whole = result.document is None or result.document.truncation is None
        is_working = answer.outcome.verdict is Verdict.OK and not answer.is_accepted_error
        is_plain_redirect = result.location and (result.status in PERMANENT or not result.cookies)
        if (is_working and is_whole) or (is_plain_redirect and MASK not in (result.location or "")):
            public = replace(result, cookies=[], resource=None, response=None)
            cache.put(job.url, terms, self.context.clock.time(), msgspec.msgpack.encode(public))
        else:
            cache.drop(job.url)

    def _terms(self, job: Job) -> str | None:
        """Return all that the answer depends on, or None if it is not to be shared."""
        options, rules, context = self.options, self.rules, self.context
        if not job.is_link or not job.is_web or rules.is_internal(job.host):
            return None
        has_credentials = options.host_rule(job.host).header or (
            options.has_credentials and context.cookies.pairs(job.url)
        )
        if has_credentials or MASK in job.url or rules.is_named(job.host):
            return None
        trust = f"{options.insecure} {options.ca_file} {rules.address_policy(job.host)}"
        return f"{rules.reader(job.url)} {trust}"
