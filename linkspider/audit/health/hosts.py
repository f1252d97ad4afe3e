"""One record of health for each host, which every policy that reacts to trouble shares."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from cachetools import LRUCache

from linkspider.audit.health.backoff import Backoff
from linkspider.audit.health.outage_watch import OutageWatch
from linkspider.audit.health.pace import Pace
from linkspider.core.verdicts import Outcome

_REMEMBERED_HOSTS = 10_000


@dataclass(slots=True)
class HostRecord:
    """All that a run has learned about one host's health."""

    backoff: Backoff = field(default_factory=Backoff)
    answered_on: tuple[str, ...] = ()  # the schemes on which it has answered
    has_served: bool = False  # It has given an answer that no limiter gives.
    pace: Pace | None = None  # set once it has refused a request
    watch: OutageWatch | None = None  # set for an internal host that has worked
    given_up: Outcome | None = None  # what its remaining links get, with no request


class Hosts:
    """The records by host. Those of idle hosts are dropped, unless a verdict depends on them."""

    def __init__(self) -> None:
        self._recent: LRUCache[str, HostRecord] = LRUCache(_REMEMBERED_HOSTS)
        self._kept: dict[str, HostRecord] = {}

    def of(self, host: str) -> HostRecord:
        record = self._kept.get(host) or self._recent.get(host)
        return record or self._recent.setdefault(host, HostRecord())

    def keep(self, host: str) -> HostRecord:
        """Return a record that lasts as long as the run."""
        record = self._kept[host] = self.of(host)
        self._recent.pop(host, None)
        return record

    def items(self) -> Iterator[tuple[str, HostRecord]]:
        yield from self._kept.items()
        yield from list(self._recent.items())

    def watches(self) -> list[tuple[str, OutageWatch]]:
        return [(host, record.watch) for host, record in self._kept.items() if record.watch]

    def start_watching(self, host: str, working_url: str) -> None:
        record = self.keep(host)
        record.watch = record.watch or OutageWatch(working_url)
