"""The downloader: every request passes the middlewares, and then a download handler.

It has no slots. The audit's rate limiter has done all the waiting before a request comes here.
"""

import time
from contextvars import ContextVar
from functools import partial
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotSupported
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro

from linkspider.core.records import RequestKind
from linkspider.crawl import addon, responses
from linkspider.crawl.audit_signals import driver_of
from linkspider.crawl.requests import ATTEMPT, Attempt, Replaced
from linkspider.crawl.scrapy_api import SlotlessDownloader

_current: ContextVar[Attempt | None] = ContextVar("attempt", default=None)


class Downloader(SlotlessDownloader):
    """Sends Scrapy's usual signals, and raises Replaced when a middleware returns a Request."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._foreign = tuple(f"{scheme}:" for scheme in addon.foreign_handlers(crawler.settings))

    def fetch(self, request: Request) -> Any:  # type: ignore[override]
        attempt: Attempt | None = request.meta.get(ATTEMPT)
        if attempt is None or attempt.has_started:
            return deferred_from_coro(self._fetch_for_component(request))
        self.active.add(request)
        return deferred_from_coro(self._fetch(request))

    async def _fetch(self, request: Request) -> Response:
        attempt: Attempt = request.meta[ATTEMPT]
        attempt.has_started = attempt.is_downloading = True
        _current.set(attempt)
        try:
            send = partial(self._send, attempt, request.url)
            outcome = await self.through_middlewares(request, send)
        finally:
            attempt.is_downloading = False
            self.active.discard(request)
        if isinstance(outcome, Request):
            raise Replaced(outcome)
        outcome.request = request  # Scrapy calls the callback of the response's request.
        return outcome

    async def _fetch_for_component(self, request: Request) -> Response | Request:
        """Serve `engine.download_async`, which passes no scheduler."""
        if not hasattr(self.crawler.spider, "linkspider_driver"):
            raise NotSupported("a worker sends only the requests of its audits")
        intake, outer = driver_of(self.crawler).intake, _current.get()
        # A middleware's caller holds a place at its host, so its request cannot wait for one.
        can_wait = self.crawler.engine.running and not (outer and outer.is_downloading)
        if can_wait and (response := await intake.download_in_turn(request)) is not None:
            return response
        try:
            return await self._fetch(intake.prepare_download(request))
        except Replaced as replaced:
            return replaced.request

    async def _send(self, attempt: Attempt, url: str, request: Request) -> Any:
        if request.url != url:  # A middleware has changed it in place.
            return request
        self._signal(signals.request_reached_downloader, request=request)
        started = time.monotonic()
        try:
            response = await self._call_handler(attempt, request)
            self._signal(signals.response_downloaded, request=request, response=response)
            return response
        finally:
            attempt.elapsed = time.monotonic() - started
            self._signal(signals.request_left_downloader, request=request)

    def _signal(self, signal: object, **about: object) -> None:
        self.signals.send_catch_log(signal, spider=self.crawler.spider, **about)

    async def _call_handler(self, attempt: Attempt, request: Request) -> Response:
        is_render = attempt.fetch_request.kind is RequestKind.RENDER
        is_foreign = request.url.startswith(self._foreign) or "download_handler" in request.meta
        if is_render or not is_foreign:
            return await self._call_our_handler(request)
        request.meta.setdefault("download_timeout", attempt.transports.timeout)
        try:
            return responses.decompressed(await self.through_handler(request))
        except Exception as error:
            attempt.handler_error = error
            raise

    async def _call_our_handler(self, request: Request) -> Response:
        """Name it by its id, as it also serves files and tabs. A copy must not inherit that."""
        request.meta["download_handler"] = addon.HANDLER_ID
        try:
            return await self.through_handler(request)
        finally:
            del request.meta["download_handler"]
