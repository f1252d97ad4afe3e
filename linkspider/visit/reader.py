"""Reading pages on a second core.

One helper process starts once reading has cost enough to pay for it. Pages go to it while it
keeps up, and are read here otherwise. Whatever it fails on is read here too, so it can change
nothing but the speed.
"""

from __future__ import annotations

import asyncio
import contextlib
import os
import pickle
import struct
import sys
import time
from collections import deque
from typing import Any

from linkspider import children
from linkspider.core.records import Cut, Task, Visit
from linkspider.extract import responses
from linkspider.extract.headers import Headers

_LENGTH = struct.Struct("<I")
_START_SECONDS = 0.05
_SMALLEST = 3_000  # a smaller page costs more to send than to read
_BACKLOG_BYTES = 1_000_000


class Reader(asyncio.SubprocessProtocol):
    def __init__(self, may_start_helper: bool) -> None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        self._seconds_to_start = _START_SECONDS if may_start_helper and cores > 1 else float("inf")
        self._starting: asyncio.Task[Any] | None = None
        self._process: Any = None
        self._is_ready = False
        self._received = bytearray()
        self._waiting: deque[tuple[asyncio.Future[Visit | None], int]] = deque()
        self._backlog = 0

    async def read(
        self, task: Task, status: int, headers: Headers, body: bytes, cut: Cut | None
    ) -> Visit:
        arguments, size = (task, status, headers, body, cut), len(body)
        # A very large page would hold up every request in flight if it were read here.
        has_room = self._backlog < _BACKLOG_BYTES or size > _BACKLOG_BYTES
        if self._is_ready and size > _SMALLEST and has_room:
            answer: asyncio.Future[Visit | None] = asyncio.get_running_loop().create_future()
            self._waiting.append((answer, size))
            self._backlog += size
            self._process.get_pipe_transport(0).write(_framed(arguments))
            if visit := await answer:
                return visit
        began = time.monotonic()
        visit = responses.to_visit(*arguments)
        self._seconds_to_start -= (time.monotonic() - began) * (size > _SMALLEST)
        if self._seconds_to_start < 0 and self._starting is None:
            self._starting = asyncio.create_task(self._start())
        return visit

    async def close(self) -> None:
        if self._starting:
            await self._starting
        if self._process:
            self._process.close()

    async def _start(self) -> None:
        with contextlib.suppress(OSError, NotImplementedError):
            self._process, _ = await asyncio.get_running_loop().subprocess_exec(
                lambda: self, *children.command(__name__), stderr=None, start_new_session=True
            )

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        assert isinstance(data, bytes)
        received = self._received
        received += data
        while len(received) >= 4 and len(received) >= (end := 4 + _LENGTH.unpack_from(received)[0]):
            visit = pickle.loads(received[4:end])
            del received[:end]
            if self._waiting:
                self._answer(visit)
            self._is_ready = self._process is not None

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self._is_ready = False
        while self._waiting:
            self._answer(None)

    def _answer(self, visit: Visit | None) -> None:
        answer, size = self._waiting.popleft()
        self._backlog -= size
        if not answer.done():
            answer.set_result(visit)


def _framed(value: object) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(data)) + data


def _help() -> None:
    """Until its standard input closes, as it does however the audit ends."""
    children.tune_collector()
    with contextlib.suppress(OSError, EOFError), open(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # a plugin may print
        visit = None  # the first answer says that it is ready
        while True:
            answers.write(_framed(visit))
            answers.flush()
            sys.stdin.buffer.read(_LENGTH.size)
            try:
                visit = responses.to_visit(*pickle.load(sys.stdin.buffer))
            except EOFError:
                return
            except Exception:
                visit = None


if __name__ == "__main__":
    _help()
