"""What documents hold: their links and anchors, one row for each document.

A row for each link would make the store several times larger and slower to write. The joins
need only the ids, which are JSON that SQL can read. Lines and texts are packed, and are
unpacked only for the pages that turn out to hold a finding.
"""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from typing import Any

import orjson

from linkspider.core import fragments
from linkspider.core.records import EMBEDDED, Document, Link
from linkspider.core.routes import Claim
from linkspider.core.zstd import zstd
from linkspider.store.database import Database


class Contents:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._compressor = zstd.ZstdCompressor(level=1)

    def save(
        self,
        url: str,
        document: Document,
        claims: Mapping[str, Claim],
        earlier: int | None,
    ) -> int:
        """The id of the content, which is `earlier` if that holds just the same."""
        links = orjson.dumps(document.links, default=tuple)
        anchors = b"" if document.anchors is None else orjson.dumps(document.anchors)
        cut = document.cut.name.lower() if document.cut else None
        hasher = hashlib.sha256(f"{document.format} {cut} ".encode())
        hasher.update(links)
        hasher.update(anchors)
        digest = hasher.digest()[:16]
        same = "SELECT 1 FROM contents WHERE id = ? AND digest = ?"
        if earlier is not None and self._db.execute(same, (earlier, digest)).fetchone():
            return earlier
        wanted = {
            str(claims[target].id): names for target, names in _fragments(url, document).items()
        }
        insecure = [claims[target].id for target in _insecure(url, document)]
        row = (
            digest,
            document.format.value,
            cut,
            len(document.links),
            _to_json([claim.id for claim in claims.values()]),
            _to_json(wanted) if wanted else None,
            _to_json(insecure) if insecure else None,
            self._pack(anchors) if anchors else None,
            self._pack(links),
        )
        query = "INSERT INTO contents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        return self._db.execute(query, row).lastrowid or 0

    def links(self, content_id: int) -> list[Link]:
        return list(map(Link._make, self._unpack("links", content_id)))

    def anchors(self, content_id: int) -> list[str] | None:
        names: list[str] | None = self._unpack("anchors", content_id)
        return names

    def _pack(self, data: bytes) -> bytes:
        return self._compressor.compress(data, zstd.ZstdCompressor.FLUSH_FRAME)

    def _unpack(self, column: str, content_id: int) -> Any:
        ((data,),) = self._db.execute(f"SELECT {column} FROM contents WHERE id = ?", (content_id,))
        return None if data is None else orjson.loads(zstd.decompress(data))


def _to_json(value: object) -> str:
    return orjson.dumps(value).decode()


def _fragments(url: str, document: Document) -> dict[str, list[str]]:
    """By target. Those that the page itself satisfies are most of them, and need no join."""
    found: dict[str, list[str]] = {}
    own = set(document.anchors or ())
    for target, fragment in dict.fromkeys([link[:2] for link in document.links if link[1]]):
        if target != url or not (fragment in own or fragments.is_found(fragment, own)):
            found.setdefault(target, []).append(fragment)
    return found


def _insecure(url: str, document: Document) -> list[str]:
    if not url.startswith("https:"):
        return []
    return sorted({link.url for link in document.links if is_insecure(link)})


def is_insecure(link: Link) -> bool:
    """Whether it is mixed content, on a page served over https."""
    return bool(link.flags & EMBEDDED) and link.url.startswith("http://")
