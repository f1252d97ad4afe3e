"""The seen set: a Bloom filter whose hits are confirmed, with a cache in front.

The filter answers "certainly new" with no read. Its "maybe" is looked up in the store, so a
false positive costs a look-up and never a link. The cache keeps the links that every page repeats
away from both.

A lineage costs more to read back than an id, and most links are too deep to improve one. A byte
for each URL remembers its depth, so that those links need no second read.
"""

from collections.abc import Callable, Container, Sequence
from typing import Any

from pybloom_live import ScalableBloomFilter

from linkspider.core.lineage import UNREAD, Lineage, UrlRef
from linkspider.store.url_refs import UrlRefs

_DEEP = 255  # or not known


class UrlFilter:
    """Knows which URLs a run has queued."""

    def __init__(self, table: UrlRefs, capacity: int, error_rate: float) -> None:
        self._table, self._bloom = table, ScalableBloomFilter(capacity, error_rate)
        self.look_ups = self.false_positives = 0
        for url in table.all_urls():
            self._bloom.add(url)

    def id_of(self, url: str) -> int | None:
        """Return the URL's id if the run has it. Either way, the filter has it from now on."""
        if not self._bloom.add(url):
            return None
        url_id = self._table.id_in_run(url)
        self.look_ups += 1
        self.false_positives += url_id is None
        return url_id


class SeenSet:
    """Knows every URL of a run, with its id and the shortest way to it."""

    def __init__(self, table: UrlRefs, id_of: Callable[[str], int | None], cache_size: int) -> None:
        """`id_of` asks the dupefilter about a URL that is not in the cache."""
        self._table, self._id_of = table, id_of
        self._generation = cache_size // 2
        self._young: dict[str, UrlRef] = {}
        self._old: dict[str, UrlRef] = {}
        self._depths = bytearray()  # by id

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
        young = self._young
        found: dict[str, Any] = dict(zip(urls, map(young.get, urls), strict=False))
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
        new: list[str] = []
        for url in urls:
            if ref := self._old.get(url):
                found[url] = ref
            elif (url_id := self._id_of(url)) is not None:
                found[url] = UrlRef(url_id, UNREAD)
            else:
                new.append(url)
        if new:
            found.update({url: UrlRef(id) for url, id in self._table.intern(new).items()})
        return found
