"""How a crawl stands, for the progress line and for whoever watches the store."""

from __future__ import annotations

import time
from collections import Counter
from typing import NamedTuple

from linkspider.audit.parts import Parts
from linkspider.core.records import UNLINKED

_NAMED_DEPTHS = 10  # each becomes a metric's label


class Progress(NamedTuple):
    stage: str
    done: int
    queued: int
    broken: int


def progress(parts: Parts, is_stopping: bool) -> Progress:
    return Progress(
        "stopping" if is_stopping else _stage(parts.frontier.layer),
        parts.recording.settled + parts.door.settled,
        parts.frontier.size + parts.dispatcher.in_flight,
        parts.recording.broken + parts.door.broken,
    )


def live(parts: Parts, progress: Progress) -> dict[str, object]:
    frontier: Counter[str] = Counter()
    for depth, count in parts.frontier.held().items():
        name = f"{_NAMED_DEPTHS}+" if depth >= _NAMED_DEPTHS else str(depth)
        frontier["sitemap" if depth >= UNLINKED else name] += count
    frontier["checks"] = max(progress.queued - frontier.total(), 0)
    return {
        "stage": progress.stage,
        "queued": progress.queued,
        "in_flight": parts.dispatcher.at_hosts,
        "retries": parts.meter.totals["retries"],
        "frontier": frontier,
        "rates": parts.meter.rates(time.monotonic()),
    }


def _stage(layer: int | None) -> str:
    if layer is None:
        return "last checks"
    return "sitemap pages" if layer >= UNLINKED else f"layer {layer}"
