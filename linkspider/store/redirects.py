"""The rows of redirect hops, and the chains that are written back to them."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from linkspider.core.records import Tailoring
from linkspider.core.redirects import Hop
from linkspider.core.verdicts import Outcome
from linkspider.store.database import RunTable


class HopRow(NamedTuple):
    """One URL's answer. The last three fields describe the chain of a replayed URL."""

    url: str
    status: int | None
    verdict: str | None
    reason: str | None
    detail: str | None
    hops: int | None  # from a linked URL, or None if it was never queued
    location_id: int | None
    has_fragment: bool
    sets_cookie: bool
    is_replayed: bool
    chain: str
    final_id: int | None
    chain_has_fragment: bool


class Redirects(RunTable):
    """Reads and writes the columns of `results` that concern redirects."""

    def hop(self, url_id: int) -> HopRow:
        (row,) = self._db.execute(
            """SELECT url, status, verdict, reason, detail, hops, location_id,
                      location_fragment IS NOT NULL, sets_cookie, is_replayed, chain, final_id,
                      final_has_fragment
               FROM urls LEFT JOIN results ON run_id = ? AND url_id = id WHERE id = ?""",
            (self._run, url_id),
        )
        return HopRow._make(row)

    def unreplayed(self, only_linked: bool = False) -> Iterator[int]:
        """Yield the ids of redirects. It reads in pages, so the caller may write to the rows."""
        query = """SELECT url_id FROM results INDEXED BY redirects
                   WHERE run_id = ? AND location_id IS NOT NULL AND url_id > ?
                     AND NOT is_replayed AND (hops = 0 OR NOT ?) ORDER BY url_id LIMIT 1000"""
        after = 0
        while rows := self._db.execute(query, (self._run, after, only_linked)).fetchall():
            yield from (url_id for (url_id,) in rows)
            after = rows[-1][0]

    def set_chain(
        self,
        url_id: int,
        outcome: Outcome,
        hops: Sequence[Hop],
        final_id: int | None,
        has_fragment: bool,
        is_replayed: bool = False,
    ) -> None:
        """Give a URL the outcome of its chain. `hops` are those after the URL itself."""
        self._db.execute(
            """UPDATE results SET verdict = ?, reason = ?, detail = ?, chain = ?, final_id = ?,
                   final_has_fragment = ?, is_replayed = ? WHERE run_id = ? AND url_id = ?""",
            (*outcome, json.dumps(hops), final_id, has_fragment, is_replayed, self._run, url_id),
        )

    def tailorings(self) -> dict[str, Tailoring]:
        """Return what each redirect that is not the same for everyone depends on."""
        rows = self._db.execute(
            """SELECT url, tailoring FROM results INDEXED BY redirects JOIN urls ON id = url_id
               WHERE run_id = ? AND location_id IS NOT NULL AND tailoring IS NOT NULL""",
            (self._run,),
        )
        return {url: Tailoring(tailoring) for url, tailoring in rows}

    def working_by_end(self) -> Iterator[tuple[str, str]]:
        """Return the end and the start of each working chain that a page links, by its end."""
        return self._db.execute(
            """SELECT f.url, u.url FROM results INDEXED BY redirects
               JOIN urls u ON u.id = url_id JOIN urls f ON f.id = final_id
               WHERE run_id = ? AND location_id IS NOT NULL AND hops = 0 AND verdict = 'ok'
               ORDER BY final_id""",
            (self._run,),
        )
