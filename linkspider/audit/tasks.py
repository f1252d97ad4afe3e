"""What a job's request must carry, and how much of its answer is wanted."""

from __future__ import annotations

from linkspider.audit.cookies import Cookies
from linkspider.audit.errands import Step
from linkspider.audit.headers import Headers
from linkspider.audit.origins import Origins
from linkspider.audit.policy import Policy
from linkspider.audit.rendering import Rendering
from linkspider.audit.reuse import Reuse, conditions
from linkspider.audit.session import Session
from linkspider.core import urls
from linkspider.core.records import Keep, Kind, Read, Task
from linkspider.frontier.jobs import Job
from linkspider.store.results import Earlier

_PLAIN = Step(Kind.LINK, urls.FILE)


class Tasks:
    def __init__(
        self,
        policy: Policy,
        reuse: Reuse,
        origins: Origins,
        session: Session,
        rendering: Rendering,
    ) -> None:
        self._policy, self._origins = policy, origins
        self._session, self._rendering = session, rendering
        self._headers = Headers(policy.options)
        self._reuse = reuse
        self.reads_sitemaps = False

    def make(
        self, ticket: int, job: Job, jar: Cookies, is_seeding: bool
    ) -> tuple[Task, Earlier | None]:
        """With the earlier answer that it is conditional on, if there is one."""
        policy, url, kind = self._policy, job.url, job.kind
        step = job if isinstance(job, Step) else _PLAIN
        if kind is Kind.LINK:
            read = policy.read(url)
            sign = bool(job.host) and (
                is_seeding or self._origins.get(urls.origin(url)).has_error_page
            )
            sitemaps = bool(job.host) and read is Read.LINKS and (is_seeding or self.reads_sitemaps)
        else:
            read = Read.STATUS if step.is_pulse or kind is Kind.LOGIN else Read.LINKS
            sign, sitemaps = kind in (Kind.PROBE, Kind.RENDER), kind is Kind.SITEMAP
        if step.keeps_body:
            keep = Keep.ANY
        else:
            keep = Keep.PAGE if self._rendering.wants(job) else Keep.NOTHING
        headers = self._headers.of(url, jar, step.headers)
        # That a page is unchanged says nothing of what its scripts will make.
        earlier = (
            None if keep is Keep.PAGE else self._reuse.to_revalidate(job, needs_signature=sign)
        )
        if earlier:
            headers += conditions(earlier)
        task = Task(
            ticket, kind, url, read, policy.reach(job.host), headers, sitemaps, sign,
            policy.rewrite, policy.setup.documents, keep, self._session.form.password_field,
            step.body, step.page,
        )  # fmt: skip
        return task, earlier
