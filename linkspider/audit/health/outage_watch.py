"""What is known about an internal host that has worked, by which its outages are noticed."""

from bisect import insort
from collections import Counter
from dataclasses import dataclass, field
from operator import itemgetter

from cachetools import LRUCache

from linkspider.core.failures import STRAINS, Trouble
from linkspider.core.run_state import Streak
from linkspider.core.symptoms import Symptom

_URLS_TO_SUSPECT, _MOST_URLS_TO_SUSPECT = 8, 256
_MOST_FAILURES_TO_SUSPECT = 64
FEW_URLS, _FEW_URLS_TRIES = 4, 10  # These are enough too, as each URL failed on every try.


@dataclass(slots=True)
class OutageWatch:
    """One host's page that is known to work, and the history of the checks on it."""

    working_url: str
    streak_began: float = 0.0  # This is when the first answer of its present streak came.
    late_symptom: Symptom | None = None  # of the last answer that a later one overtook
    # A good answer that was slow to arrive may have ended one of these after an outage began.
    # Each has the time at which it began, and they are in that order.
    latest_streaks: list[tuple[float, Streak]] = field(default_factory=list)
    latest_page: tuple[str, Symptom] | None = None
    is_held: bool = False
    is_asked_about_wait: bool = False  # A long Retry-After is being checked.
    is_known_up: bool = False  # Its present streak of failures has been found to be real.
    recoveries: int = 0  # since it last gave many pages
    pages_since_recovery: int = 0
    recovered_at: float = 0.0
    recovered_from: Symptom | None = None
    times_taken_back: Counter[str] = field(default_factory=Counter)  # by a streak's last URL
    # A symptom that proves to be the URLs' own needs a longer streak the next time.
    _thresholds: LRUCache[Symptom, int] = field(default_factory=lambda: LRUCache(100))

    def is_suspicious(self, streak: Streak) -> bool:
        if len(streak.urls) < FEW_URLS:
            return False
        threshold = self._thresholds.get(streak.symptom.key())
        are_stubborn = threshold is None and streak.tries >= _FEW_URLS_TRIES
        return are_stubborn or len(streak.urls) >= (threshold or _URLS_TO_SUSPECT)

    def is_too_late_to_end_streak(self, answered: float, symptom: Symptom | None) -> bool:
        """Return whether an answer came before the present streak, and waited for the parser.

        Several such answers with one symptom do end the streak, as they may be the trouble.
        """
        is_repeated = symptom is not None and symptom.is_like(self.late_symptom)
        return answered < self.streak_began and not is_repeated

    def mark_recovered(self, trouble: Symptom | None, now: float) -> None:
        """Note the end of a trouble, which requests that are still in flight may yet show."""
        self.recovered_at, self.recovered_from = now, trouble

    def count_recovery(self, trouble: Symptom | None, now: float) -> None:
        """Note the end of an outage, of which only so many in a row are waited out."""
        self.recoveries, self.pages_since_recovery = self.recoveries + 1, 0
        self.mark_recovered(trouble, now)

    def trust(self, symptom: Symptom) -> None:
        """Learn that the site was well while its URLs showed this symptom."""
        self.is_known_up = symptom.kind in STRAINS
        most = _MOST_FAILURES_TO_SUSPECT if self.is_known_up else _MOST_URLS_TO_SUSPECT
        key = symptom.key()
        self._thresholds[key] = min(self._thresholds.get(key, _URLS_TO_SUSPECT) * 2, most)

    def remember(self, streak: Streak, began: float, most: int) -> None:
        """Keep a streak that has ended, if it is among the `most` that began last."""
        insort(self.latest_streaks, (began, streak), key=itemgetter(0))
        del self.latest_streaks[:-most]
        if streak.symptom.kind is Trouble.PAGE and len(streak.urls) == 1:
            self.latest_page = next(iter(streak.urls)), streak.symptom

    def remove_latest(self, symptoms: list[Symptom]) -> list[Streak]:
        """Forget the ended streaks that were like one of these symptoms, and return them."""
        removed, kept = [], []
        for began, streak in self.latest_streaks:
            if any(map(streak.symptom.is_like, symptoms)):
                removed.append(streak)
            else:
                kept.append((began, streak))
        self.latest_streaks = kept
        return removed

    def end_of(self, symptom: Symptom) -> None:
        if symptom.kind in STRAINS:
            self.is_known_up = False
            self._thresholds.pop(symptom.key(), None)
