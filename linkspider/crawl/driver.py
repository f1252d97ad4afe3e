"""Drives the audit's controller from Scrapy: makes its Requests, and gives it their results."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spiders import CrawlSpider
from twisted.python.failure import Failure

from linkspider.audit.audit import Audit
from linkspider.audit.controller import SettledLink
from linkspider.audit.jobs import Job
from linkspider.core import urls
from linkspider.core.errors import LinkspiderError
from linkspider.core.records import (
    Fault,
    FetchRequest,
    FetchResult,
    KeepBody,
    ReadMode,
    RequestKind,
    Resource,
)
from linkspider.core.verdicts import Verdict
from linkspider.crawl import audit_signals, callbacks, logs, requests, responses
from linkspider.crawl.dupefilter import FilteredSeenSet
from linkspider.crawl.items import UrlItem
from linkspider.crawl.request_intake import RequestIntake
from linkspider.crawl.requests import ATTEMPT, Attempt, Replaced
from linkspider.crawl.rule_selection import RuleSelection
from linkspider.fetch.files.transport import FileTransport
from linkspider.fetch.transport import Transports

_MOST_REPLACEMENTS = 20


class Driver:
    """The part of the `links` spider that a subclass does not change."""

    _selection: RuleSelection

    def __init__(self, spider: CrawlSpider, audit: Audit) -> None:
        self._spider, self._signals, self.audit = spider, spider.crawler.signals, audit
        self.parsers = audit.parsers
        self.is_direct = spider.crawler.settings.getbool("LINKSPIDER_DIRECT")
        files = FileTransport(audit.local.files, self.parsers) if audit.local else None
        self._transports = Transports(
            audit.fetch_settings,
            audit.options.concurrency,
            self._load_resource,
            audit.options.browser,
            files,
        )
        our_callbacks = self._parse, self._fail
        self.intake = RequestIntake(spider.crawler, audit, self._transports, our_callbacks)
        # These are the answers of the items that are on their way to each pipeline, by URL.
        self.unrecorded: dict[str, SettledLink] = {}
        self.unfollowed: dict[str, SettledLink] = {}
        self._signals.connect(self._transports.abandon, audit_signals.abandon_requests)
        self._signals.connect(self.parsers.abandon, audit_signals.abandon_requests)
        self._signals.connect(self._close, audit_signals.crawl_ended)

    def open(self, seen: FilteredSeenSet) -> None:
        """Call this once the audit has begun."""
        self._selection = RuleSelection(self._spider, self.audit)
        if self.audit.options.may_sign_in:
            logs.mask(self.audit.masking.hide_in_text)
        self.parsers.connect()
        self.intake.open(seen, self._selection)

    def must_fetch_here(self, fetch_request: FetchRequest) -> bool:
        """Return whether no worker can take it, as it is a file or has a user's Request."""
        job = self.audit.controller.job_of(fetch_request)
        has_user_request = (
            job.kind is RequestKind.USER or job.replacement or self._selection.template(job.url)
        )
        return bool(has_user_request) or job.url.startswith(urls.FILE)

    def attempt_for(self, fetch_request: FetchRequest) -> Attempt:
        controller = self.audit.controller
        job = controller.job_of(fetch_request)
        return Attempt(fetch_request, self._transports, job, controller.free_host_early)

    def request_for(self, fetch_request: FetchRequest) -> Request:
        attempt, selection = self.attempt_for(fetch_request), self._selection
        job = attempt.owner
        template = selection.template(job.own_url) if job.is_link else getattr(job, "request", None)
        wants_body = template is not None or job.kind is RequestKind.RENDER
        would_discard_body = (
            fetch_request.read is ReadMode.LINKS and fetch_request.keep is KeepBody.NOTHING
        )
        if wants_body and would_discard_body and selection.applies_rules:
            fetch_request.keep = KeepBody.FOR_SPIDER
        return requests.to_request(attempt, self._parse, self._fail, job.replacement or template)

    async def _parse(self, response: Response) -> AsyncIterator[Any]:
        attempt: Attempt = response.meta[ATTEMPT]
        job: Job = attempt.owner
        result = await responses.read(response, attempt, self.parsers, job.own_url)
        if self._selection.applies_rules or job.kind is RequestKind.USER:
            result.response = response
        attempt.owner = None  # The job may keep the result, and so the response, for a retry.
        return self.receive(result)

    def _fail(self, failure: Failure) -> AsyncIterator[Any] | None:
        attempt: Attempt = failure.request.meta[ATTEMPT]  # type: ignore[attr-defined]
        error: Any = failure.value
        if self.audit.has_failed:
            return None
        try:
            if isinstance(error, Replaced):
                result = self._replace(attempt, error.request)
            elif (result := responses.failed(error, attempt)) is None:
                self.audit.fail(error)
            return self.receive(result) if result else None
        except LinkspiderError as ours:  # Scrapy would log the download's traceback beside it.
            self.audit.fail(ours)
            return None

    def _replace(self, attempt: Attempt, replacement: Request) -> FetchResult | None:
        """Queue a middleware's replacement, or return the result that says why it is not sent."""
        sent, job, rules = attempt.fetch_request, attempt.owner, self.audit.context.rules
        if job.replacements >= _MOST_REPLACEMENTS:
            raise LinkspiderError(f"the middlewares replace the request for {job.own_url} for ever")
        url = sent.url if replacement.url == sent.url else urls.parse(replacement.url) or ""
        if url != sent.url and not (urls.is_web(url) and job.kind is not RequestKind.RENDER):
            detail = "a middleware replaced it with a URL that cannot be requested"
            return FetchResult(sent.request_id, sent.url, None, Fault.IGNORED, detail)
        host = urls.host(url)
        if sent.body and not (rules.is_internal(host) or rules.is_named(host) or url == sent.url):
            raise LinkspiderError(f"a middleware would send the sign-in form to {host}")
        self.audit.controller.replace(sent, url, requests.as_template(replacement, attempt, url))
        return None

    def receive(self, result: FetchResult) -> AsyncIterator[Any]:
        """Give the audit a result, and return the items and requests that come of it.

        The audit has it at once, as a spider middleware may never iterate over them.
        """
        links = [] if self.audit.has_failed else self.audit.controller.receive(result)
        calls = [self._selection.call_for(settled) for settled in links]
        return self._output(calls, [self._item_for(settled) for settled in links])

    async def deliver(self, result: FetchResult) -> None:
        """Take a result that has not come through the engine, and send its items on."""
        scraper = self._spider.crawler.engine.scraper
        async for item in self.receive(result):
            if self.is_direct:  # Nothing listens for the item signals, which are slow to send.
                await scraper.itemproc.process_item_async(item)
            else:
                await scraper.start_itemproc_async(item, response=None)

    async def _output(
        self, calls: list[callbacks.Call | None], items: list[UrlItem | None]
    ) -> AsyncIterator[Any]:
        for call, item in zip(calls, items, strict=True):
            if call:
                async for output in callbacks.output_of(self._spider, call):
                    yield output
            if item:  # It comes last, so that the rules' Requests have reached the scheduler.
                yield item

    def _item_for(self, settled: SettledLink) -> UrlItem | None:
        """Return the item that takes an answer to the pipelines, or else store the answer now.

        A redirect's verdict waits for its chain, and a failure is retried if it turns out to be
        part of an outage. Such a URL gets its item when the run has ended.
        """
        url, (result, outcome, *_) = settled.job.url, settled.answer
        is_final = outcome.verdict is Verdict.OK or result.status in (404, 410)
        if is_final and url not in self.unrecorded and url not in self.unfollowed:
            self.unrecorded[url] = settled
            return UrlItem(url=url)
        self._store(settled)
        return None

    def record(self, settled: SettledLink) -> None:
        if not self.audit.has_failed:
            self._selection.finish(settled)
            self.audit.controller.record(settled)

    def follow(self, settled: SettledLink) -> None:
        if not self.audit.has_failed:
            self.audit.controller.follow(settled)

    def _store(self, settled: SettledLink) -> None:
        self.record(settled)
        self.follow(settled)

    def store_dropped_items(self) -> None:
        """Store the answers whose items a user's component kept from our pipelines."""
        while self.unfollowed:
            self.follow(self.unfollowed.popitem()[1])
        while self.unrecorded:
            self._store(self.unrecorded.popitem()[1])

    async def _load_resource(self, url: str, headers: list[tuple[str, str]]) -> Resource | None:
        arrival: asyncio.Queue[Resource | None] = asyncio.Queue()
        self.audit.controller.load_resource(url, headers, arrival.put_nowait)
        self._signals.send_catch_log(audit_signals.work_added)
        return await arrival.get()

    async def _close(self) -> None:
        self.store_dropped_items()
        self.intake.user_requests.abandon()
        await self._transports.close()
        await self.parsers.close()


def driver_of(crawler: Crawler) -> Driver:
    driver: Driver = crawler.spider._driver  # type: ignore[union-attr]
    return driver
