"""The contract of a transport, and the choice between HTTP, a file and a browser tab."""

from functools import partial
from pathlib import Path
from typing import Protocol

from linkspider.core import urls
from linkspider.core.records import FetchRequest, FetchResult, FetchSettings, RequestKind
from linkspider.extract.body_needs import wanted_bytes
from linkspider.fetch.browser import LoadResource
from linkspider.fetch.browser.transport import BrowserTransport
from linkspider.fetch.http.client import Client
from linkspider.fetch.http.connection import HttpResponse
from linkspider.fetch.http.dialer import Dialer
from linkspider.fetch.http.proxies import Proxies


class Transport(Protocol):
    """Carries out one kind of request."""

    async def fetch(self, request: FetchRequest) -> FetchResult | HttpResponse:
        """Return what the request learned.

        HTTP returns its response unread, so that Scrapy's middlewares see it before the parser
        does. It raises FetchFailed if no status arrives.
        """


class HttpTransport:
    """Sends a request, and reads no more of the body than the request needs."""

    def __init__(self, settings: FetchSettings, idle_connections: int) -> None:
        dialer = Dialer(settings.authorities, settings.insecure)
        self.client = Client(dialer, Proxies.here(settings.proxy), idle_connections)
        self._timeout = settings.timeout

    async def fetch(self, request: FetchRequest) -> HttpResponse:
        timeout = request.timeout or self._timeout
        return await self.client.request(request, timeout, partial(wanted_bytes, request))


class Transports:
    """The transports of one audit. Each request goes to the one that it calls for."""

    def __init__(
        self,
        settings: FetchSettings,
        idle_connections: int,
        load_resource: LoadResource,
        browser: Path | None,
        files: Transport | None = None,
    ) -> None:
        """Take `load_resource` to get what a tab requests. A worker has no `files`."""
        self._http = HttpTransport(settings, idle_connections)
        self._browser = BrowserTransport(load_resource, settings.timeout, browser)
        self._files, self.timeout = files, settings.timeout

    async def fetch(self, request: FetchRequest) -> FetchResult | HttpResponse:
        transport: Transport = self._http
        if request.kind is RequestKind.RENDER:
            transport = self._browser
        elif self._files and request.url.startswith(urls.FILE):
            transport = self._files
        return await transport.fetch(request)

    def abandon(self) -> None:
        """End every request in flight with the fault ABANDONED."""
        self._http.client.abandon()
        self._browser.abandon()

    async def close(self) -> None:
        self._http.client.close()
        await self._browser.close()
