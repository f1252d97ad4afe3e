"""Gets the reply to each Task of one audit."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from linkspider.core.records import Fault, Kind, Setup, Task, Visit
from linkspider.extract.responses import wanted_bytes
from linkspider.fetch.client import Client
from linkspider.fetch.connection import Reply
from linkspider.fetch.dialer import Dialer
from linkspider.fetch.proxies import Proxies
from linkspider.visit.browser import Browser

if TYPE_CHECKING:
    from linkspider.local.files import Files
    from linkspider.visit.tab import Supply


class Fetcher:
    def __init__(
        self, setup: Setup, idle_connections: int, supply: Supply, files: Files | None = None
    ) -> None:
        """`supply` gets what a tab asks for. A worker has no `files`."""
        dialer = Dialer(setup.authorities, setup.insecure)
        self._client = Client(dialer, Proxies.here(setup.proxy), idle_connections)
        self._setup, self._supply, self._files = setup, supply, files
        self._browser = Browser()
        self._tabs: set[asyncio.Task[Visit]] = set()

    async def fetch(self, task: Task, headers: Iterable[tuple[str, str]]) -> Reply | Visit:
        """A Visit for a file or a rendering. Otherwise, raises FetchFailed if no status comes."""
        if self._files and task.url.startswith("file:"):
            began = time.monotonic()
            visit = self._files.visit(task)
            visit.elapsed = time.monotonic() - began
            return visit
        if task.kind is Kind.RENDER:
            tab = asyncio.create_task(self._render(task))
            self._tabs.add(tab)
            await asyncio.wait([tab])
            self._tabs.remove(tab)
            return (
                Visit(task.ticket, task.url, fault=Fault.ABANDONED)
                if tab.cancelled()
                else tab.result()
            )
        timeout, appetite = self._setup.timeout, partial(wanted_bytes, task)
        return await self._client.ask(task.url, headers, task.reach, timeout, appetite, task.body)

    async def _render(self, task: Task) -> Visit:
        from playwright.async_api import Error

        from linkspider.visit.tab import Tab

        # When the whole browser goes down, another tab may be to blame.
        for _ in range(3):
            browser = await self._browser.get()
            try:
                return await Tab(task, self._supply, self._setup.timeout).read(browser)
            except (Error, TimeoutError):
                await asyncio.sleep(0.1)
                if browser.is_connected():
                    break
        return Visit(task.ticket, task.url, fault=Fault.CRASH)

    def abandon(self) -> None:
        self._client.abandon()
        for tab in self._tabs:
            if not tab.cancelling():
                tab.cancel()

    async def close(self) -> None:
        self._client.close()
        await self._browser.close()
