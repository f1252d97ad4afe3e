"""The worker's side: tells each audit what it holds and what it has found.

It sends from a thread, so that neither a slow page nor a slow Redis holds up the other.
"""

from __future__ import annotations

import logging
import time
from dataclasses import dataclass, field
from functools import partial
from threading import Event, Lock
from typing import Any

from linkspider import __version__, children
from linkspider.cluster import keys, messages, pantry
from linkspider.cluster.connection import Trouble
from linkspider.cluster.messages import Parcel, Posting
from linkspider.core.records import Resource, Setup, Visit

logger = logging.getLogger(__name__)

_BEAT_SECONDS = 1.0
_RETRY_SECONDS = 0.25
# Beyond the timeout: reading a page takes time too, but a worker that hangs must lose its lease.
_HOLD_SECONDS = 60.0


@dataclass(eq=False)
class Desk:
    """What a worker keeps for one audit."""

    posting: Posting
    setup: Setup | None  # None if it is refused
    refusal: str | None
    posted: float  # when it was last seen calling for workers
    holds: dict[int, float] = field(default_factory=dict)  # until when
    finished: dict[int, Visit | None] = field(default_factory=dict)  # None: not carried out
    failure: str | None = None
    due: float = 0.0
    rests_until: float = 0.0
    # Leases that take room. Each count is written by one thread.
    started: int = 0
    ended: int = 0

    @property
    def busy(self) -> int:
        return self.started - self.ended


class Postbox:
    def __init__(self, server: Any, worker: str) -> None:
        self._server, self.worker = server, worker
        self.desks: dict[str, Desk] = {}
        self._lock, self._wake, self._is_closed = Lock(), Event(), False
        self._thread = children.vital_thread(self._run)

    def open_desk(self, desk: Desk) -> None:
        self.desks[desk.posting.id] = desk
        self._wake.set()

    def hold(self, desk: Desk, leases: list[int]) -> None:
        """Says so before it returns, so that a URL that kills us is known to have been taken."""
        assert desk.setup is not None
        until = time.monotonic() + desk.setup.timeout + _HOLD_SECONDS
        with self._lock:
            desk.holds.update(dict.fromkeys(leases, until))
        self._push(desk, Parcel(self.worker, __version__, holds=leases))

    def finish(self, desk: Desk, lease: int, visit: Visit | None, failure: str | None) -> None:
        with self._lock:
            desk.finished[lease], desk.failure = visit, desk.failure or failure
        self._wake.set()

    async def supply(self, desk: Desk, url: str, headers: list[tuple[str, str]]) -> Resource | None:
        """For a tab."""
        assert desk.setup is not None
        ask = partial(self._push, desk, Parcel(self.worker, __version__, wants=[(url, headers)]))
        seconds = desk.setup.timeout + _HOLD_SECONDS
        return await pantry.fetch(self._server, desk.posting.id, url, ask, seconds)

    def close(self) -> None:
        self._is_closed = True
        self._wake.set()
        self._thread.join(5)

    def _run(self) -> None:
        is_last = False
        while not is_last:
            self._wake.wait(_RETRY_SECONDS)
            self._wake.clear()
            is_last = self._is_closed
            for desk in list(self.desks.values()):
                if desk.finished or desk.due <= time.monotonic():
                    self._send(desk)

    def _send(self, desk: Desk) -> None:
        now = time.monotonic()
        with self._lock:
            desk.holds = {lease: until for lease, until in desk.holds.items() if until > now}
            desk.finished = {n: visit for n, visit in desk.finished.items() if n in desk.holds}
            finished = dict(desk.finished)
            holds = list(desk.holds) if desk.due <= now else []
        parcel = Parcel(
            self.worker,
            __version__,
            desk.refusal,
            holds,
            [lease for lease, visit in finished.items() if visit is None],
            [(lease, visit) for lease, visit in finished.items() if visit],
            desk.failure,
        )
        if self._push(desk, parcel):
            desk.due = now + _BEAT_SECONDS if desk.due <= now else desk.due
            with self._lock:
                for lease in finished:
                    del desk.finished[lease], desk.holds[lease]

    def _push(self, desk: Desk, parcel: Parcel) -> bool:
        audit, data = desk.posting.id, messages.encode(parcel)
        try:
            return bool(
                self._server.eval(keys.PUSH, 2, keys.setup(audit), keys.parcels(audit), data)
            )
        except Trouble:
            return False
