"""What policies and flows may tell the controller to do.

A policy returns a decision about one job. A flow is a generator, for work that takes several
requests: it yields a Step and is sent that step's Answer, or it yields a command. Steps pass
through the frontier and the policies like any link, so every limit holds for them too.
"""

from __future__ import annotations

from collections.abc import Generator, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from linkspider.audit.jobs import Answer, Job, Step

T = TypeVar("T")


class Send(NamedTuple):
    """Send the job now, whatever the later policies would say."""


class Resolve(NamedTuple):
    """Give the job this answer, with no request."""

    answer: Answer


class Hold(NamedTuple):
    """Set the job aside, and start `flow` if there is one.

    Before a request, the job and its host wait until a flow yields `Release(until)`. After a
    request, `flow` owns the job and must `Settle` it.
    """

    flow: Flow[None] | None = None
    until: str = ""


class Accept(NamedTuple):
    """Pass this answer to the next policy, and start `flow` if there is one."""

    answer: Answer
    flow: Flow[None] | None = None


class Retry(NamedTuple):
    """Request the job again after this many seconds."""

    delay: float = 0.0


class Settle(NamedTuple):
    """Give a job its final answer."""

    job: Job
    answer: Answer


class TakeBack(NamedTuple):
    """Erase the answers of these URLs, and queue them again."""

    url_ids: Sequence[int]
    second_look_in: float | None = None  # Failures get their one second look after this wait.


class CheckOnly(NamedTuple):
    """Do not follow the links of this URL, which is a generated view."""

    url_id: int


class Start(NamedTuple):
    """Start another flow, which runs beside this one."""

    flow: Flow[None]


class Release(NamedTuple):
    """Queue again the jobs that are held until this name."""

    name: str


class Pause(NamedTuple):
    """Start no request to the host for this long."""

    host: str
    seconds: float


class SetDelay(NamedTuple):
    """Leave at least this long between the host's requests."""

    host: str
    seconds: float


class SetPace(NamedTuple):
    """Start the host's requests this far apart, in place of any earlier pace."""

    host: str
    seconds: float


class GiveUp(NamedTuple):
    """Stop pacing a host whose remaining jobs will be resolved with no request, or undo that."""

    host: str
    is_given_up: bool = True


class Stop(NamedTuple):
    """End the run as incomplete."""

    reason: str
    detail: str


Command: TypeAlias = (
    Settle | TakeBack | CheckOnly | Start | Release | Pause | SetDelay | SetPace | GiveUp | Stop
)
Flow: TypeAlias = Generator[Step | Command, Answer, T]
