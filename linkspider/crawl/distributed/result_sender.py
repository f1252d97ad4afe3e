"""The worker's side: tells each audit what it holds and what it has found.

It sends from a thread, so that neither a slow page nor a slow Redis holds up the other.
"""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from threading import Event, Lock
from typing import Any

from redis.exceptions import NoPermissionError

from linkspider import __version__
from linkspider.core.errors import LinkspiderError
from linkspider.core.records import FetchResult, FetchSettings, Resource
from linkspider.crawl.distributed import keys, messages, resource_relay
from linkspider.crawl.distributed.connection import RedisErrors
from linkspider.crawl.distributed.messages import Announcement, WorkerReport
from linkspider.crawl.distributed.refusals import Refusals, explain, is_refusal
from linkspider.runtime import processes

_HEARTBEAT_SECONDS = 1.0
_RETRY_SECONDS = 0.25
# A lease is held this long past the timeout: parsing takes time, but a hung worker must lose it.
_HOLD_SECONDS = 60.0
# With this many leases unfinished, more results soon follow, and one report can carry them all.
_BUSY_LEASES, _GATHER_SECONDS = 8, 0.005


@dataclass(eq=False)
class ServedAudit:
    """What a worker keeps for one audit."""

    announcement: Announcement
    fetch_settings: FetchSettings | None  # None if it is refused
    refusal: str | None
    announced_at: float  # when it was last seen calling for workers
    holds: dict[int, float] = field(default_factory=dict)  # until when
    finished: dict[int, FetchResult | None] = field(default_factory=dict)  # None: not carried out
    failure: str | None = None
    redis_refusals: Refusals = field(default_factory=Refusals)
    next_heartbeat: float = 0.0
    paused_until: float = 0.0
    # These count the leases that use a concurrency slot. Each is written by one thread.
    started: int = 0
    ended: int = 0

    @property
    def busy(self) -> int:
        return self.started - self.ended


class ResultSender:
    """Sends each audit the worker's results, and a heartbeat that renews its leases."""

    def __init__(self, server: Any, worker: str, say_waiting: Callable[[Exception], None]) -> None:
        self._server, self.worker, self._say_waiting = server, worker, say_waiting
        self.audits: dict[str, ServedAudit] = {}
        self._lock, self._wake, self._is_closed = Lock(), Event(), False
        self._thread = processes.vital_thread(self._run)

    def add_audit(self, served: ServedAudit) -> None:
        self.audits[served.announcement.id] = served
        self._wake.set()

    def hold(self, served: ServedAudit, leases: list[int]) -> None:
        """Report the leases before returning, so that a URL that kills us is known as taken."""
        assert served.fetch_settings is not None
        until = time.monotonic() + served.fetch_settings.timeout + _HOLD_SECONDS
        with self._lock:
            served.holds.update(dict.fromkeys(leases, until))
        self._try_push(served, WorkerReport(self.worker, __version__, holds=leases))

    def finish(
        self, served: ServedAudit, lease: int, result: FetchResult | None, failure: str | None
    ) -> None:
        with self._lock:
            served.finished[lease], served.failure = result, served.failure or failure
        self._wake.set()

    async def load_resource(
        self, served: ServedAudit, url: str, headers: list[tuple[str, str]]
    ) -> Resource | None:
        """Get a resource that a tab needs from the audit."""
        assert served.fetch_settings is not None
        report = WorkerReport(self.worker, __version__, wants=[(url, headers)])
        send = partial(self._try_push, served, report)
        seconds = served.fetch_settings.timeout + _HOLD_SECONDS
        audit = served.announcement.id
        try:
            return await resource_relay.fetch(self._server, audit, url, send, seconds)
        except NoPermissionError as error:
            # The audit must hear of it before it hears of a page that was drawn without it.
            self._say_waiting(error)
            served.failure = f"Redis {explain(error)}"
            return None

    def close(self) -> None:
        self._is_closed = True
        self._wake.set()
        self._thread.join(5)

    def _run(self) -> None:
        is_last = False
        while not is_last:
            self._wake.wait(_RETRY_SECONDS)
            if sum(served.busy for served in list(self.audits.values())) > _BUSY_LEASES:
                time.sleep(_GATHER_SECONDS)
            self._wake.clear()
            is_last = self._is_closed
            for served in list(self.audits.values()):
                if served.finished or served.next_heartbeat <= time.monotonic():
                    self._send(served)

    def _send(self, served: ServedAudit) -> None:
        now = time.monotonic()
        with self._lock:
            served.holds = {lease: until for lease, until in served.holds.items() if until > now}
            served.finished = {
                n: result for n, result in served.finished.items() if n in served.holds
            }
            finished = dict(served.finished)
            holds = list(served.holds) if served.next_heartbeat <= now else []
        report = WorkerReport(
            self.worker,
            __version__,
            served.refusal,
            holds,
            [lease for lease, result in finished.items() if result is None],
            [(lease, result) for lease, result in finished.items() if result],
            served.failure,
        )
        try:
            is_sent = self._push(served, report)
        except RedisErrors as error:
            self._handle_error(served, error)
            return
        served.redis_refusals.clear()
        if is_sent:
            if served.next_heartbeat <= now:
                served.next_heartbeat = now + _HEARTBEAT_SECONDS
            with self._lock:
                for lease in finished:
                    del served.finished[lease], served.holds[lease]

    def _handle_error(self, served: ServedAudit, error: Exception) -> None:
        if is_refusal(error) and served.redis_refusals.since is None:
            self._say_waiting(error)
        try:
            served.redis_refusals.record(error, time.monotonic())
        except LinkspiderError as lasting:
            # Redis may have room for this, and for the audit's probes, but not for the results.
            # It keeps a connection's buffer at the size of the last command, so that goes first.
            self._server.connection_pool.disconnect(inuse_connections=False)
            self._try_push(served, WorkerReport(self.worker, __version__, failure=str(lasting)))

    def _try_push(self, served: ServedAudit, report: WorkerReport) -> None:
        with contextlib.suppress(*RedisErrors):
            self._push(served, report)

    def _push(self, served: ServedAudit, report: WorkerReport) -> bool:
        audit, data = served.announcement.id, messages.encode(report)
        return bool(
            self._server.eval(keys.PUSH, 2, keys.settings(audit), keys.reports(audit), data)
        )
