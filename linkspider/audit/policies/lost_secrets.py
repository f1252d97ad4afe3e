"""Gets back the secret of a masked URL that an earlier process met, as no secret is stored.

A resumed run and a recheck have such URLs. The page that linked one is read again, and shows it.
"""

from linkspider.audit.context import Context
from linkspider.audit.decisions import Flow, Hold, Release, Resolve
from linkspider.audit.flows.follow_redirects import RETRIED_PROBE
from linkspider.audit.jobs import Answer, Job
from linkspider.audit.phases import Phase
from linkspider.audit.policies.base import RequestPolicy
from linkspider.core import parameters
from linkspider.core.verdicts import Outcome, Reason, Verdict
from linkspider.options import Options
from linkspider.platforms import secret_names

_RECOVERY = "recovery of a secret"
_LOST = Outcome(
    Verdict.UNVERIFIED,
    Reason.AUTH_REQUIRED,
    "its secret is not stored, and the page that linked it no longer shows it",
)


class LostSecrets(RequestPolicy):
    """Lets no request go out with a mask in place of its secret."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._masking, self._urls = self.rules.masking, context.store.urls
        self._sought: set[str] = set()
        self._reread: set[str] = set()
        self._is_recovering = False

    @staticmethod
    def is_enabled(options: Options) -> bool:
        return options.may_sign_in

    def before(self, job: Job) -> Hold | Resolve | None:
        if self._masking.reveal(job.own_url) is not None:
            return None
        if job.is_link and self._is_recovering:
            return Hold(until=_RECOVERY)
        if job.is_link and job.own_url not in self._sought:
            return Hold(self._recover_for(job.own_url), until=_RECOVERY)
        return Resolve(Answer.unrequested(job.url, _LOST))

    def on_phase(self, phase: Phase) -> Flow[None]:
        # A new link with another key must not be taken for one that has its answer already.
        for url in self._urls.masked_and_requested() if phase is Phase.RESUMING else ():
            if not any(secret_names.names_nothing(name) for name, _ in parameters.of(url)):
                yield from self._recover(url)

    def _recover_for(self, url: str) -> Flow[None]:
        self._is_recovering = True
        yield from self._recover(url)
        self._is_recovering = False
        yield Release(_RECOVERY)

    def _recover(self, url: str) -> Flow[None]:
        """Read again the way to this URL, from the nearest page whose address is known."""
        way = []
        while self._masking.reveal(url) is None and url not in self._sought:
            self._sought.add(url)
            way.append(url := self._urls.source_of(url) or url)
        for source in reversed(way):
            if source not in self._reread and self._masking.reveal(source) is not None:
                self._reread.add(source)
                yield RETRIED_PROBE(source)
