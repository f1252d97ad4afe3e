"""Tasks as Scrapy's Requests, and its Responses as Visits."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scrapy import Request
from scrapy.http import Response

from linkspider.core.records import Cut, Task, Visit
from linkspider.crawl.addon import SLOT
from linkspider.fetch.connection import Reply
from linkspider.fetch.faults import FetchFailed
from linkspider.visit.reader import Reader

TAKEN = "linkspider_taken"  # a worker's request holds its lease under this key
_TASK, _REPLY, _ELAPSED = "linkspider_task", "linkspider_reply", "linkspider_elapsed"
_VISIT, _HEADERS = "linkspider_visit", "linkspider_headers"


def to_request(task: Task, callback: Callable[..., Any], errback: Callable[..., Any]) -> Request:
    meta = {_TASK: task, "verbatim_url": True, "download_slot": SLOT}
    return Request(task.url, callback, meta=meta, errback=errback, dont_filter=True)


def task_of(request: Request) -> Task | None:
    task: Task | None = request.meta.get(_TASK)
    return task


def note_elapsed(request: Request, seconds: float) -> None:
    request.meta[_ELAPSED] = seconds


def to_response(request: Request, reply: Reply, is_observed: bool) -> Response:
    request.meta["download_latency"] = reply.latency
    request.meta[_REPLY] = (reply.cut, reply.address, reply.certificate_expiry)
    if not is_observed:
        request.meta[_HEADERS] = reply.headers
        return Response(request.url, reply.status, body=reply.body, request=request)
    headers = {
        name.encode("latin-1"): value.encode("latin-1").split(b"\n")
        for name, value in reply.headers.items()
        if name != "content-encoding"  # already undone
    }
    return Response(request.url, reply.status, headers, reply.body, request=request)


def carrying(request: Request, visit: Visit) -> Response:
    """For a page that was read where it was fetched."""
    request.meta[_VISIT] = visit
    return Response(request.url, visit.status or 200, request=request)


class VisitExtractor:
    """The link extractor of the spider's rule. It gives a page's links as one Visit."""

    async def extract_visit(self, response: Response, reader: Reader) -> Visit:
        meta = response.meta
        if isinstance(read := meta.get(_VISIT), Visit):
            return read
        headers = meta.get(_HEADERS) or {
            name.decode("latin-1").lower(): b"\n".join(values).decode("latin-1")
            for name, values in dict.items(response.headers)
        }
        cut: Cut | None
        cut, address, expiry = meta.get(_REPLY, (None, None, None))
        visit = await reader.read(meta[_TASK], response.status, headers, response.body, cut)
        visit.address, visit.certificate_expiry = address, expiry
        visit.latency, visit.elapsed = meta.get("download_latency", 0.0), meta.get(_ELAPSED, 0.0)
        return visit


def failed_visit(request: Request, error: FetchFailed) -> Visit:
    meta = request.meta
    task = meta[_TASK]
    return Visit(
        task.ticket, task.url, fault=error.fault, detail=error.detail, elapsed=meta[_ELAPSED]
    )
