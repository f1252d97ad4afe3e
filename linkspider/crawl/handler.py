"""The download handler, which sends a Request through the audit's own transports."""

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.http import Response

from linkspider.core import urls
from linkspider.core.records import FetchResult, Resource
from linkspider.crawl import audit_signals, requests, responses
from linkspider.crawl.requests import ATTEMPT, Attempt


class Handler(BaseDownloadHandler):
    """Fetches by HTTP, from a file or in a tab, with the connections of the attempt's audit."""

    async def download_request(self, request: Request) -> Response:
        """Fetch, and free the host's place as soon as the answer can change no later request."""
        attempt: Attempt = request.meta[ATTEMPT]
        if attempt.on_downloaded and request.url.startswith(urls.FILE):
            attempt.on_downloaded(attempt.fetch_request, 0.0)  # A file only waits to be read.
        reply = await attempt.transports.fetch(requests.to_fetch_request(request, attempt))
        attempt.reply, request.meta["download_latency"] = reply, reply.latency
        if isinstance(reply, FetchResult):
            whole = reply.resource or Resource(404 if reply.fault else reply.status or 200, {}, b"")
            return responses.to_response(request, whole)
        reply.headers.pop("content-encoding", None)  # The transport has undone it.
        if attempt.on_downloaded and reply.status == 200 and "set-cookie" not in reply.headers:
            attempt.on_downloaded(attempt.fetch_request, reply.latency)
        return responses.to_response(request, reply)

    async def close(self) -> None:
        """Scrapy calls this when no request is left, and before it closes pipelines and feeds."""
        await self.crawler.signals.send_catch_log_async(audit_signals.downloads_ended)
