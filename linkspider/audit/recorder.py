"""Writes answers to the store, and keeps the run's counters."""

from linkspider.audit.context import Context
from linkspider.audit.frontier.seen import SeenSet
from linkspider.audit.jobs import BROWSER, Answer, Job
from linkspider.core import histograms
from linkspider.core.records import FetchResult, PackedDocument
from linkspider.core.verdicts import Verdict

_NAMED_HOSTS = 10  # Each becomes a metric's label.


class Recorder:
    """Stores each link's verdict, with its page's links and anchors."""

    def __init__(self, context: Context, seen: SeenSet) -> None:
        self._rules, self._store, self._clock = context.rules, context.store, context.clock
        self._seen, self._stats = seen, context.saved.stats

    def record(self, job: Job, answer: Answer) -> None:
        assert job.url_id is not None
        result, content_id, location_id = answer.result, answer.content_id, None
        if answer.outcome.verdict is Verdict.REDIRECT:
            location_id = self._seen.ref(self._rules.location(result)).id
        elif result.document:
            cached = self._store.results.cached(job.url_id)
            content_id = self.save_document(result.document, cached.content_id if cached else None)
        self._store.results.record(
            job.url_id,
            answer.outcome,
            result,
            job.attempts,
            answer.checked_at or self._clock.time(),
            content_id,
            location_id,
            self._rules.reader(result.url),
        )
        self._stats.settled += 1
        if answer.outcome.verdict is Verdict.BROKEN:
            self._stats.broken += 1

    def save_document(self, document: PackedDocument, earlier: int | None) -> int:
        """Return the id of the content, which is `earlier` if that holds just the same."""
        contents = self._store.contents
        if earlier is not None and contents.holds(earlier, document):
            return earlier
        return contents.add(document, self._seen.refs(document.outlinks.targets))

    def recount(self) -> None:
        stats = self._stats
        stats.settled, stats.broken, stats.pages = self._store.results.progress()

    def count_request(self, job: Job, result: FetchResult) -> None:
        if job.host == BROWSER:
            return
        stats, host = self._stats, job.host or "files"
        if not self._rules.is_internal(job.host):
            host = "external"
        elif host not in stats.requests and len(stats.requests) >= _NAMED_HOSTS:
            host = "other"
        stats.requests[host] = stats.requests.get(host, 0) + 1
        histograms.observe(stats.fetch, result.elapsed)
        if job.attempts > 1:
            stats.retries += 1
        elif job.queued is not None:
            histograms.observe(stats.queue, max(job.started - job.queued, 0.0))
