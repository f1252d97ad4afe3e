"""Limits the harm of the actions that neither their URL nor their link gives away.

Signed in, the first link of each shape goes alone. A page answers with itself, and an action sends
its visitor back. If this one does that, the rest of its shape is left, in later runs too.
"""

from dataclasses import dataclass, field

from cachetools import LRUCache

from linkspider.audit.action_signs import ActionSigns, Suspect
from linkspider.audit.context import Context
from linkspider.audit.decisions import Accept, Flow, Hold, Release, Resolve
from linkspider.audit.jobs import Answer, Job
from linkspider.audit.policies.base import RequestPolicy
from linkspider.core import failures, shapes, urls
from linkspider.core.records import FetchRequest, FetchResult
from linkspider.core.verdicts import TEMPORARY, Reason, skipped
from linkspider.options import Options

_REMEMBERED_SHAPES = 20_000  # One that is forgotten only goes alone once more.
_MOST_SUSPECTS = 3


@dataclass
class Trial:
    """What the links of one shape have answered so far."""

    is_over: bool = False
    has_pages: bool = False
    suspects: list[Suspect] = field(default_factory=list)


class UnmarkedActions(RequestPolicy):
    """Tries each shape with one link, and leaves the shapes that act."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._store, self._signs = context.store, ActionSigns(context)
        self._texts: dict[str, str] = {}  # of the links of the shapes that this run has left
        self._left = self._store.actions.shapes()
        self._trials: LRUCache[str, Trial] = LRUCache(_REMEMBERED_SHAPES)
        self._alone: dict[str, Job] = {}  # by shape

    @staticmethod
    def is_enabled(options: Options) -> bool:
        return options.may_sign_in

    def before(self, job: Job) -> Hold | Resolve | None:
        if (shape := self._shape_of(job)) is None:
            return None
        if self._alone.get(shape) is job:  # A middleware has replaced its request.
            return Hold(self._release(shape), until=shape)
        left = next((each for each in self._left if shapes.covers(each, shape)), None)
        if left and not self.rules.matches("allow_unsafe", job.url):
            detail = f"a link of the shape {urls.target(left)} has answered as an action does"
            return Resolve(Answer.unrequested(job.url, skipped(Reason.UNSAFE, detail)))
        return Hold(until=shape) if job.is_link and shape in self._alone else None

    def prepare(self, job: Job, request: FetchRequest) -> None:
        shape = self._shape_of(job) if job.is_link else None
        self.saved.is_signed_in |= shape is not None
        if shape and not self._trials.setdefault(shape, Trial()).is_over:
            self._alone[shape] = job

    def after(self, job: Job, answer: Answer) -> Accept | None:
        shape = self._shape_of(job) if job.is_link else None
        if shape and not failures.of(answer.result).is_temporary:
            self._judge(job, answer.result, shape)
        if answer.result.status == 200:
            self._signs.see_page(answer.result)
        if shape and self._alone.get(shape) is job:
            return Accept(answer, self._release(shape))
        return None

    def _shape_of(self, job: Job) -> str | None:
        """Return None for a request that the user has asked for, or that cannot be an action."""
        is_ours = not (job.is_signing_in or self.saved.is_seeding)
        return (
            shapes.of(job.own_url) if is_ours and self.context.is_signed_in(job.own_url) else None
        )

    def _release(self, shape: str) -> Flow[None]:
        del self._alone[shape]
        yield Release(shape)

    def _judge(self, job: Job, result: FetchResult, shape: str) -> None:
        trial = self._trials.setdefault(shape, Trial())
        suspect = None if trial.has_pages else self._signs.suspect(job, result)
        # Among pages, one that sends us back has only gone.
        trial.has_pages |= self._has_pages(shape) if suspect else result.status == 200
        if trial.has_pages and shape in self._left:  # allow_unsafe has let it show itself.
            self._left.remove(shape)
            self._store.actions.forget(shape)
        if not suspect or trial.has_pages or self.rules.matches("allow_unsafe", job.url):
            # A redirect to somewhere new proves nothing either way.
            trial.is_over |= trial.has_pages or result.status not in TEMPORARY
            return
        trial.suspects = [*trial.suspects[1 - _MOST_SUSPECTS :], suspect]
        are_alike = set.intersection(*(each.habits for each in trial.suspects))
        if suspect.is_clear or (are_alike and len(trial.suspects) == _MOST_SUSPECTS):
            self._leave(shape, trial.suspects)

    def _has_pages(self, shape: str) -> bool:
        found = self._store.actions.answered_like(shape)
        return any(shapes.covers(shape, shapes.of(url)) for url in found)

    def _leave(self, shape: str, sent: list[Suspect]) -> None:
        """Remember a shape. Two with one text that differ in one word show that it is a name."""
        text = self._texts[shape] = sent[-1].text
        alike = (other for other, its in self._texts.items() if text and its == text)
        wider = filter(None, (shapes.common(shape, other) for other in alike))
        shape = next((each for each in wider if not self._has_pages(each)), shape)
        if shape not in self._left:
            self._left.append(shape)
        for suspect in sent:
            self._store.actions.add(suspect.url, shape)
