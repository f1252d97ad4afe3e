"""The audit's side: sends leases out, takes parcels in, and reconciles the two each second."""

from __future__ import annotations

import asyncio
import contextlib
import secrets
import time
from collections.abc import Awaitable, Callable
from functools import partial

from linkspider import __version__
from linkspider.cluster import connection, keys, messages
from linkspider.cluster.connection import Trouble
from linkspider.cluster.crew import Crew
from linkspider.cluster.leases import Lease, Leases
from linkspider.cluster.messages import Garbage, Posting
from linkspider.cluster.opinions import Opinions
from linkspider.cluster.pantry import Shelves
from linkspider.cluster.roster import Roster
from linkspider.core.errors import LinkspiderError
from linkspider.core.records import Resource, Setup, Task, Visit

_RECONCILE_SECONDS = 1.0
_PAUSE_SECONDS = 0.25
_PARCELS = 64
# With this many out, workers have enough to do while parcels gather, which saves round trips.
_BUSY_LEASES, _GATHER_SECONDS = 24, 0.008


class Coordinator:
    def __init__(
        self,
        url: str,
        run: str,
        setup: Setup,
        crew: tuple[int, int],
        roster: Roster,
        deliver: Callable[[list[Visit]], Awaitable[None]],
        supply: Callable[[str, list[tuple[str, str]], Callable[[Resource | None], None]], None],
    ) -> None:
        """`crew` is how many workers to start, and the concurrency of each."""
        self._url, self._roster, self._deliver = url, roster, deliver
        # Each process of a resumed run has keys of its own, as its lease numbers start again.
        self._posting = Posting(secrets.token_hex(8), run, __version__, messages.PROTOCOL)
        self._keys = keys.of(self._posting.id)
        self._setup = messages.encode(setup)
        self._supply, self._shelves = supply, Shelves(self._posting.id)
        self._leases = Leases(setup.timeout)
        self._redis = connection.connect(url, waits=False)
        self._opinions = Opinions()
        self._crew = Crew(url, self._posting.id, *crew)
        self._has_unsent = asyncio.Event()
        self._reconciled = 0.0
        self.is_closing = False  # the library can swallow a cancellation

    def issue(self, task: Task) -> None:
        self._leases.issue(task, time.monotonic())
        self._has_unsent.set()

    async def run(self) -> None:
        """Until it is cancelled, which takes the audit's keys and its own workers with it."""
        await self._withdraw()  # what a killed process of this run left
        sending = asyncio.create_task(self._send())
        try:
            while not self.is_closing and not sending.done():
                try:
                    await self._turn()
                except Trouble as error:
                    self._roster.lose_redis(error, time.monotonic())
                    await asyncio.sleep(_PAUSE_SECONDS)
                    self._leases.extend_all(time.monotonic())
                    self._reconciled = 0.0
            if sending.done():
                sending.result()
        finally:
            self.is_closing = True
            sending.cancel()
            self._crew.dismiss()
            await asyncio.wait([sending])
            await self._withdraw()
            await self._redis.aclose()

    async def _turn(self) -> None:
        began, parcels = time.monotonic(), self._keys[2]
        is_due = began - self._reconciled > _RECONCILE_SECONDS
        if is_due:
            self._reconciled = began
            await self._keep_alive()
            for dead in self._crew.tend():
                self._leases.end_those_of(dead, began - _PAUSE_SECONDS)
        if len(self._leases) > _BUSY_LEASES:
            await asyncio.sleep(_GATHER_SECONDS)
        batch = await self._redis.rpop(parcels, _PARCELS) or []
        if not batch and (first := await self._redis.brpop(parcels, _PAUSE_SECONDS)):
            batch = [first[1]]
        visits = [visit for data in batch for visit in self._open(data, time.monotonic())]
        # Only once all that had come by then has been read: we may have been the slow one.
        if is_due and len(batch) < _PARCELS:
            again, given_up = self._leases.expire(began)
            visits += given_up
            for lease in again:
                self._roster.reissued(lease)
            self._roster.review(began, connection.shown(self._url))
        elif is_due:
            self._reconciled = 0.0
        if self._leases.unsent:
            self._has_unsent.set()
        if visits or batch:
            await self._deliver(visits)
        await self._shelves.stock(self._redis)

    async def _keep_alive(self) -> None:
        posting = messages.encode(self._posting)
        for data in await self._redis.eval(
            keys.KEEP_ALIVE, 5, keys.AUDITS, *self._keys, posting, self._setup
        ):
            with contextlib.suppress(*Garbage):
                self._leases.waits(messages.lease_of(data), time.monotonic())

    def _open(self, data: bytes, now: float) -> list[Visit]:
        try:
            parcel = messages.decode_parcel(data)
        except Garbage:
            return []  # if it held a Visit, that lease runs out
        if parcel.failure:
            raise LinkspiderError(f"worker {parcel.worker} failed: {parcel.failure}")
        leases = self._leases
        self._roster.hear(parcel, now)
        for number in parcel.holds:
            if (waited := leases.hold(number, parcel.worker, now)) is not None:
                self._roster.waited(waited)
        for url, headers in parcel.wants:
            self._supply(url, headers, partial(self._shelves.put, url))
        for number in parcel.returns:
            leases.take_back(number, now)
        return [visit for n, visit in parcel.visits if self._counts(parcel.worker, n, visit, now)]

    def _counts(self, worker: str, number: int, visit: Visit, now: float) -> bool:
        if (lease := self._leases.settle(number, now)) is None:
            return False
        visit.ticket, visit.url = lease.task.ticket, lease.task.url
        if (
            not lease.doubted
            and self._opinions.is_doubtful(worker, visit)
            and self._has_other(worker)
        ):
            self._leases.issue(lease.task, now, lease.losses, doubted=worker)
            return False
        if self._opinions.note(worker, visit, lease.doubted):
            assert lease.doubted is not None
            self._roster.refuse(lease.doubted, "it cannot reach hosts that other workers can")
            self._shelves.put(keys.dismissal(lease.doubted), None)
        return True

    def _has_other(self, worker: str | None) -> bool:
        """Whether another might see the network differently."""
        own = self._crew.names()
        return bool(self._roster.present() - (own if worker in own else {worker}))

    async def _send(self) -> None:
        while not self.is_closing:
            await self._has_unsent.wait()
            self._has_unsent.clear()
            leases, self._leases.unsent = self._leases.unsent, []
            items = list(map(self._encode, leases))
            # After an error they may have arrived or not, so their leases are left to run out.
            with contextlib.suppress(*Trouble):
                while items and not await self._redis.eval(keys.PUSH, 2, *self._keys[:2], *items):
                    await self._keep_alive()

    def _encode(self, lease: Lease) -> bytes:
        not_for = lease.doubted if lease.doubted and self._has_other(lease.doubted) else None
        return messages.encode((lease.number, lease.task, not_for))

    async def _withdraw(self) -> None:
        with contextlib.suppress(*Trouble):
            for data in await self._redis.zrange(keys.AUDITS, 0, -1):
                with contextlib.suppress(*Garbage):
                    if (posting := messages.decode_posting(data)).run == self._posting.run:
                        await self._redis.delete(*keys.of(posting.id))
                        await self._redis.zrem(keys.AUDITS, data)
