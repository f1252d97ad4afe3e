"""The download handler for http and https."""

from __future__ import annotations

import time
from functools import partial

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import NotSupported
from scrapy.http import Response

from linkspider.crawl import access, messages
from linkspider.extract.responses import wanted_bytes
from linkspider.fetch.client import Client
from linkspider.fetch.dialer import Dialer


class Handler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler, client: Client, timeout: float) -> None:
        super().__init__(crawler)
        self._client, self._timeout = client, timeout

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Handler:
        # Scrapy builds a handler for each scheme. They share one pool, so that it has one bound.
        if (client := getattr(crawler, "linkspider_client", None)) is None:
            audit = access.audit_of(crawler)
            options = audit.options
            dialer = Dialer(options.ca_file, options.insecure)
            client = crawler.linkspider_client = Client(dialer, audit.proxies, options.concurrency)  # type: ignore[attr-defined]
            crawler.signals.connect(client.abandon, access.abandon_requests)
        return cls(crawler, client, access.audit_of(crawler).options.timeout)

    async def download_request(self, request: Request) -> Response:
        task = messages.task_of(request)
        if task is None:
            raise NotSupported("only requests that the audit's scheduler made can be sent")
        headers = task.headers
        if request.headers:  # from a user's middleware
            added = {
                k.decode("latin-1"): b", ".join(v).decode("latin-1")
                for k, v in request.headers.items()
            }
            headers = [pair for pair in headers if pair[0] not in request.headers] + list(
                added.items()
            )
        started, appetite = time.monotonic(), partial(wanted_bytes, task)
        try:
            reply = await self._client.get(task.url, headers, task.reach, self._timeout, appetite)
        finally:
            messages.note_elapsed(request, time.monotonic() - started)
        if reply.status == 200 and "set-cookie" not in reply.headers:
            access.audit_of(self.crawler).crawl.downloaded(task, reply.latency)
        return messages.to_response(request, reply)

    async def close(self) -> None:
        self._client.close()
