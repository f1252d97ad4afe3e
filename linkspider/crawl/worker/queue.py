"""scrapy-redis's FIFO queue, over the lists of every audit, with JSON in place of pickle."""

from __future__ import annotations

import contextlib
import logging
import time
from collections import deque
from typing import Any, NamedTuple

from scrapy_redis.queue import FifoQueue

from linkspider import __version__
from linkspider.cluster import keys, messages
from linkspider.cluster.messages import Garbage, Posting
from linkspider.cluster.postbox import Desk, Postbox
from linkspider.core.records import Task
from linkspider.reports.terminal import plain
from linkspider.visit import abilities

logger = logging.getLogger(__name__)

_LOOK_SECONDS = 0.25
_FORGET_SECONDS = 10.0  # an emptied Redis has an audit's posting back within a second


class Taken(NamedTuple):
    desk: Desk
    lease: int
    task: Task
    asked: float  # no later than Redis gave it up, even if this process was frozen since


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

    def take(self, most: int) -> list[Taken]:
        """Waits a moment for some. Audits take turns, so that none starves another."""
        if time.monotonic() - self._looked > _LOOK_SECONDS:
            self._look()
        if not self.served:
            time.sleep(_LOOK_SECONDS / 2)
            return []
        self.served.rotate()
        desks, asked = {keys.tasks(d.posting.id): d for d in self.served}, time.monotonic()
        if (first := self.server.brpop(list(desks), _LOOK_SECONDS)) is None:
            return []
        desk, rest = desks[first[0].decode()], most > 1 and self.server.rpop(first[0], most - 1)
        taken = []
        for data in (first[1], *(rest or ())):
            try:
                taken.append(Taken(desk, *self._decode_request(data), asked))
            except Garbage as error:
                logger.warning("run %s: a task is dropped: %s", desk.posting.run, plain(str(error)))
        self.postbox.hold(desk, [each.lease for each in taken])
        return taken

    def _decode_request(self, encoded_request: bytes) -> tuple[int, Task]:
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
