"""Gets the reply to each Task of one audit."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from linkspider.core.records import Setup, Task
from linkspider.extract.responses import wanted_bytes
from linkspider.fetch.client import Client
from linkspider.fetch.connection import Reply
from linkspider.fetch.dialer import Dialer
from linkspider.fetch.proxies import Proxies


class Fetcher:
    def __init__(self, setup: Setup, idle_connections: int) -> None:
        dialer = Dialer(setup.authorities, setup.insecure)
        self._client = Client(dialer, Proxies.here(setup.proxy), idle_connections)
        self._setup = setup

    async def fetch(self, task: Task, headers: Iterable[tuple[str, str]]) -> Reply:
        """Raises FetchFailed unless a status arrives."""
        appetite = partial(wanted_bytes, task)
        return await self._client.get(task.url, headers, task.reach, self._setup.timeout, appetite)

    def abandon(self) -> None:
        self._client.abandon()

    async def close(self) -> None:
        self._client.close()
