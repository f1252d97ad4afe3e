"""The pace at which a host's rate limiter lets requests through.

A refusal alone proves nothing, as a page may be forbidden or failing. It was a limiter's only if
the same URL is answered later. A limiter has nothing in reserve when it refuses, so the answers
between two such refusals, over the time between them, are its rate.
"""

from collections import deque
from dataclasses import dataclass, field

_PROOFS, _MOST_ANSWERS_FOR_A_PROOF = 3, 100
_SHORTEST_SPAN = 0.2  # Requests that leave together reach the host in any order.
_SLOW_DOWN, _LONGEST_INTERVAL = 1.25, 10.0
# A pause wastes some of the limiter's allowance, so a measure may be much too slow. Each answer
# shortens the interval by a share, which shrinks with each further refusal.
_FIRST_SPEED_UP, _LEAST_SPEED_UP = 0.05, 0.002


@dataclass(slots=True)
class Pace:
    """What one host has refused, and the interval between requests that follows from it.

    A request stands here as the time at which it was sent.
    """

    answered: deque[float] = field(default_factory=lambda: deque(maxlen=500))
    refused: dict[str, float] = field(default_factory=dict)  # by URL
    proven: deque[float] = field(default_factory=lambda: deque(maxlen=20))
    forbidden: int = 0  # URLs that have met a 403
    refuses_with_403: bool = False
    interval: float = 0.0
    found: float = 0.0  # the interval after the last refusal, before any speed-up
    measured: float = 0.0  # the last interval that many refusals called for
    speed_up: float = _FIRST_SPEED_UP
    changed_at: float = 0.0
    refused_at: float = 0.0

    def prove(self, refusal: float, now: float) -> None:
        """Learn that this refusal was not the URL's own."""
        self.proven.append(refusal)
        if not self.interval:
            self._find_first_interval()
        elif refusal > self.changed_at:
            self._slow_down(refusal)
        else:
            return
        self.interval = self.found = min(self.interval, _LONGEST_INTERVAL)
        self.changed_at = now

    def _find_first_interval(self) -> None:
        first, last = min(self.proven), max(self.proven)
        answers = self._answers_between(first, last)
        is_frequent = 0 < answers <= len(self.proven) * _MOST_ANSWERS_FOR_A_PROOF
        if len(self.proven) >= _PROOFS and is_frequent and last - first >= _SHORTEST_SPAN:
            self.interval = self.measured = (last - first) / answers

    def _slow_down(self, refusal: float) -> None:
        self.interval *= _SLOW_DOWN
        self.speed_up = max(self.speed_up / 3, _LEAST_SPEED_UP)
        if self._answers_between(min(self.proven), refusal) < 3 * len(self.proven):
            self.measured = self.interval  # It still refuses a good share.
        # Without this bound, faults that come by chance would slow the crawl for ever.
        self.interval = min(self.interval, 2 * self.measured)

    def _answers_between(self, first: float, last: float) -> int:
        return sum(first < sent < last for sent in self.answered)
