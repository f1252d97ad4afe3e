"""The seen set: a Bloom filter whose hits are confirmed.

The filter answers "certainly new" with no read. Its "maybe" is looked up in the store, so a
false positive costs a look-up and never a link. A bounded cache in front keeps the links that
every page repeats away from both.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from pybloom_live import ScalableBloomFilter

from linkspider.core.routes import Claim


class Claims(Protocol):
    def find(self, urls: list[str]) -> dict[str, Claim]:
        """Those of the URLs that the store knows."""

    def intern(self, urls: list[str]) -> dict[str, Claim]:
        """Ids for URLs that this run has not enqueued."""

    def claimed_urls(self) -> Iterable[str]: ...


class Seen:
    def __init__(self, claims: Claims, capacity: int, error_rate: float, cache_size: int) -> None:
        self._claims = claims
        self._filter = ScalableBloomFilter(capacity, error_rate)
        self._generation = cache_size // 2
        self._young: dict[str, Claim] = {}
        self._old: dict[str, Claim] = {}
        self.look_ups = self.false_positives = 0
        for url in claims.claimed_urls():
            self._filter.add(url)

    def claim(self, url: str) -> Claim:
        return self._young.get(url) or self.claims((url,))[url]

    def claims(self, urls: Iterable[str]) -> dict[str, Claim]:
        """A claim for each URL, in order. Whoever changes one also writes it to the store."""
        young = self._young
        found = {url: young.get(url) for url in urls}
        if missing := [url for url, claim in found.items() if claim is None]:
            fetched = self._fetch(missing)
            found.update(fetched)
            if len(young) + len(fetched) > self._generation:
                self._old, self._young = young, {}
            if len(fetched) <= self._generation:
                self._young.update(fetched)
        return found  # type: ignore[return-value]

    def _fetch(self, urls: list[str]) -> dict[str, Claim]:
        found: dict[str, Claim] = {}
        maybe: list[str] = []
        new: list[str] = []
        for url in urls:
            if claim := self._old.get(url):
                found[url] = claim
            else:
                (maybe if self._filter.add(url) else new).append(url)
        if maybe:
            confirmed = self._claims.find(maybe)
            found.update(confirmed)
            self.look_ups += len(maybe)
            self.false_positives += len(maybe) - len(confirmed)
            new += [url for url in maybe if url not in confirmed]
        if new:
            found.update(self._claims.intern(new))
        return found
