"""scrapy-redis's FIFO queue, over the lists of every audit, with JSON in place of pickle."""

from __future__ import annotations

import contextlib
import logging
import math
import time
from collections import deque
from typing import Any, NamedTuple

from scrapy_redis.queue import FifoQueue

from linkspider import __version__
from linkspider.cluster import keys, messages
from linkspider.cluster.messages import Garbage, Posting
from linkspider.cluster.postbox import Desk, Postbox
from linkspider.core.records import Kind, Task
from linkspider.reports.terminal import plain
from linkspider.visit import abilities

logger = logging.getLogger(__name__)

_BATCH = 8  # few, so that the work spreads over the workers
_LOOK_SECONDS = 0.25
_FORGET_SECONDS = 10.0  # an emptied Redis has an audit's posting back within a second


class Taken(NamedTuple):
    desk: Desk
    lease: int
    task: Task
    asked: float  # no later than Redis gave it up, even if this process was frozen since

    @property
    def takes_room(self) -> bool:
        """A tab does not, or it could keep out the very requests that it waits for."""
        return self.task.kind is not Kind.RENDER


class LeaseQueue(FifoQueue):  # type: ignore[misc]
    """Its key is that of the postings. The worker's scheduler sets the two attributes."""

    postbox: Postbox
    only: str | None

    def __init__(self, server: Any, spider: Any, key: str, serializer: object = None) -> None:
        super().__init__(server, spider, key, serializer=_NoSerializer)
        self.served: deque[Desk] = deque()
        self._looked = 0.0

    def __len__(self) -> int:
        return sum(self.server.llen(keys.tasks(desk.posting.id)) for desk in self.served)

    @property
    def busy(self) -> int:
        return sum(desk.busy for desk in list(self.postbox.desks.values()))

    def take(self, concurrency: int) -> list[Taken] | None:
        """Waits a moment for some. None if there is no room.

        Each audit has an equal share of the room, so that a slow one cannot starve another.
        """
        if time.monotonic() - self._looked > _LOOK_SECONDS:
            self._look()
        self.served.rotate()
        asked, posted = time.monotonic(), [d for d in self.served if d.posted >= self._looked]
        share, room = -(-concurrency // max(len(posted), 1)), concurrency - self.busy
        ready = [desk for desk in posted if desk.busy < share and desk.rests_until < asked]
        if room < 1 or not ready:
            return None
        desks = {keys.tasks(d.posting.id): d for d in sorted(ready, key=lambda desk: desk.busy)}
        # An audit that has its share may soon have room again, and must not wait for long.
        seconds = _LOOK_SECONDS if len(ready) == len(posted) else _LOOK_SECONDS / 10
        if (first := self.server.brpop(list(desks), seconds)) is None:
            return []
        desk = desks[first[0].decode()]
        more = min(_BATCH, room, share - desk.busy) - 1
        taken = []
        for data in (first[1], *((more and self.server.rpop(first[0], more)) or ())):
            try:
                lease, task, not_for = self._decode_request(data)
            except Garbage as error:
                logger.warning("run %s: a task is dropped: %s", desk.posting.run, plain(str(error)))
                continue
            if is_for_another := not_for == self.postbox.worker:
                desk.rests_until = time.monotonic() + _LOOK_SECONDS
            taken.append(Taken(desk, lease, task, -math.inf if is_for_another else asked))
        self.postbox.hold(desk, [each.lease for each in taken])
        desk.started += sum(each.takes_room for each in taken)
        return taken

    def _decode_request(self, encoded_request: bytes) -> tuple[int, Task, str | None]:
        return messages.decode_task(encoded_request)

    def _look(self) -> None:
        now, desks = time.monotonic(), self.postbox.desks
        for data in self.server.zrangebyscore(self.key, self.server.time()[0], "+inf"):
            with contextlib.suppress(*Garbage):
                posting = messages.decode_posting(data)
                if posting.id in desks:
                    desks[posting.id].posted = now
                elif self.only in (None, posting.id):
                    self._greet(posting._replace(run=plain(posting.run, 40)), now)
        for desk in list(desks.values()):
            if now - desk.posted > _FORGET_SECONDS and not desk.holds:
                logger.info("run %s: it has ended", desk.posting.run)
                del desks[desk.posting.id]
                if desk in self.served:
                    self.served.remove(desk)
        for desk in list(self.served):
            dismissal = keys.dismissal(self.postbox.worker)
            if self.server.hexists(keys.resources(desk.posting.id), dismissal):
                logger.warning("run %s: refused, as others reach what it cannot", desk.posting.run)
                self.served.remove(desk)
        self._looked = now

    def _greet(self, posting: Posting, now: float) -> None:
        setup, refusal = None, None
        if posting.protocol == messages.PROTOCOL:
            setup = messages.decode_setup(self.server.get(keys.setup(posting.id)))
            refusal = abilities.shortfall(setup)
        else:
            refusal = (
                f"it runs linkspider {__version__} (protocol {messages.PROTOCOL}), and the audit"
                f" runs {plain(posting.version, 40)} (protocol {plain(posting.protocol, 40)})"
            )
        desk = Desk(posting, setup, refusal, now)
        self.postbox.open_desk(desk)
        if refusal:
            logger.warning("run %s: this worker is refused: %s", posting.run, refusal)
        else:
            logger.info("run %s: fetching for it", posting.run)
            self.served.append(desk)


class _NoSerializer:
    """In place of the library's default, which is pickle."""

    loads = dumps = None
