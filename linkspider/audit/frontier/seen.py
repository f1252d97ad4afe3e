"""The seen set: a Bloom filter whose hits are confirmed.

The filter answers "certainly new" with no read. Its "maybe" is looked up in the store, so a
false positive costs a look-up and never a link. A bounded cache in front keeps the links that
every page repeats away from both.

A lineage costs more to read back than an id, and most links are too deep to improve one. A byte
for each URL remembers its depth, so that those links need no second read.
"""

from collections.abc import Container, Sequence
from typing import Any

from pybloom_live import ScalableBloomFilter

from linkspider.core.lineage import UNREAD, Lineage, UrlRef
from linkspider.store.url_refs import UrlRefs

_DEEP = 255  # or not known


class SeenSet:
    """Knows every URL of a run, with its id and the shortest way to it."""

    def __init__(self, table: UrlRefs, capacity: int, error_rate: float, cache_size: int) -> None:
        self._table = table
        self._filter = ScalableBloomFilter(capacity, error_rate)
        self._generation = cache_size // 2
        self._young: dict[str, UrlRef] = {}
        self._old: dict[str, UrlRef] = {}
        self._depths = bytearray()  # by id
        self._last: tuple[Sequence[str], dict[str, UrlRef]] = ((), {})
        self.look_ups = self.false_positives = 0
        for url in table.all_urls():
            self._add_to_filter(url)

    def ref(self, url: str) -> UrlRef:
        ref = self._young.get(url) or self.refs((url,))[url]
        if ref.lineage is UNREAD:
            self.load_lineage(ref)
        return ref

    def duplicates(self, new: list[str]) -> Container[str]:
        """Return those of these new URLs that must not be requested, which a subclass may know."""
        return ()

    def is_shallower(self, ref: UrlRef, depth: int) -> bool:
        """Return whether the URL is known, with no read, to lie above this depth."""
        return ref.id < len(self._depths) and self._depths[ref.id] < min(depth, _DEEP)

    def load_lineage(self, ref: UrlRef) -> None:
        ref.lineage = self._table.lineage(ref.id)

    def set_lineage(self, ref: UrlRef, lineage: Lineage) -> None:
        """Remember a lineage, which the caller also writes to the store."""
        ref.lineage = lineage
        if not lineage.hops and not lineage.nofollow:  # Even a deeper link can improve those.
            if (short := ref.id + 1 - len(self._depths)) > 0:
                self._depths += bytes([_DEEP]) * (short + 4096)
            self._depths[ref.id] = min(lineage.depth, _DEEP)

    def refs(self, urls: Sequence[str]) -> dict[str, UrlRef]:
        """Return a reference for each URL, in order. Its lineage may be UNREAD."""
        if urls is self._last[0]:  # A page's targets are recorded, and then at once followed.
            return self._last[1]
        young = self._young
        found: dict[str, Any] = dict(zip(urls, map(young.get, urls), strict=False))
        self._last = urls, found
        if not all(found.values()):
            missing = [url for url, ref in found.items() if ref is None]
            fetched = self._fetch(missing)
            found.update(fetched)
            if len(young) + len(fetched) > self._generation:
                self._old, self._young = young, {}
            if len(fetched) <= self._generation:
                self._young.update(fetched)
        return found

    def _fetch(self, urls: list[str]) -> dict[str, UrlRef]:
        found: dict[str, UrlRef] = {}
        maybe: list[str] = []
        new: list[str] = []
        for url in urls:
            if ref := self._old.get(url):
                found[url] = ref
            else:
                (maybe if self._add_to_filter(url) else new).append(url)
        if maybe:
            confirmed = self._table.find(maybe)
            found.update({url: UrlRef(id, UNREAD) for url, id in confirmed.items()})
            self.look_ups += len(maybe)
            self.false_positives += len(maybe) - len(confirmed)
            new += [url for url in maybe if url not in confirmed]
        if new:
            found.update({url: UrlRef(id) for url, id in self._table.intern(new).items()})
        return found

    def _add_to_filter(self, url: str) -> bool:
        """Return whether the filter may have had the URL already."""
        parts = self._filter.filters
        # The scalable filter hashes a new URL twice, and its first part needs to only once.
        has_room = len(parts) == 1 and len(parts[0]) < parts[0].capacity
        return bool((parts[0] if has_room else self._filter).add(url))
