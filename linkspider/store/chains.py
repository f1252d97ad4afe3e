"""Redirect chains, pieced together from the rows of their hops."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from linkspider.core import limits, redirects
from linkspider.core.redirects import Hop
from linkspider.core.verdicts import Outcome, Reason, Verdict
from linkspider.store.database import Database


@dataclass(slots=True)
class Chain:
    hops: list[Hop]  # from the first URL to the last
    end: Outcome | None = None  # the last URL's own; None while that is unasked
    final_id: int | None = None
    has_fragment: bool = False  # a Location named one, which replaces the link's
    needs_walk: bool = False


class Chains:
    def __init__(self, db: Database, run_id: int) -> None:
        self._db, self._run = db, run_id

    def trace(self, url_id: int) -> Chain:
        chain, passed = Chain([]), set()
        while True:
            url, status, verdict, reason, detail, location_id, *rest = self._row(url_id)
            has_fragment, sets_cookie, walked, walk, final_id, walk_has_fragment = rest
            chain.hops.append(Hop(url, status))
            if url_id in passed or (location_id and len(chain.hops) > limits.REDIRECTS):
                chain.needs_walk |= url_id in passed
                chain.end = redirects.endless(chain.hops)
                return chain
            if walked or location_id is None:
                if verdict:
                    chain.end = Outcome(Verdict(verdict), reason and Reason(reason), detail)
                chain.final_id = final_id if walked else url_id
                if walked:
                    chain.hops += map(Hop._make, json.loads(walk))
                    chain.has_fragment |= bool(walk_has_fragment)
                return chain
            chain.has_fragment |= bool(has_fragment)
            chain.needs_walk |= bool(sets_cookie)
            passed.add(url_id)
            url_id = location_id

    def to_walk(self) -> Iterator[tuple[int, str]]:
        """Linked URLs whose chains loop or set a cookie, and so must be walked on their own."""
        for url_id in self._starts("AND hops = 0"):
            chain = self.trace(url_id)
            if chain.needs_walk:
                yield url_id, chain.hops[0].url

    def settle(self) -> None:
        """Give each redirect the verdict of its chain's end."""
        for url_id in self._starts(""):
            chain = self.trace(url_id)
            outcome = Outcome(Verdict.REDIRECT)
            # A loop that was never walked may yet be a cookie's doing.
            is_open = chain.needs_walk and self._is_linked(url_id)
            if chain.end and not is_open:
                outcome = redirects.judge_chain(chain.hops, chain.end)
            self._db.execute(
                """UPDATE results SET verdict = ?, reason = ?, detail = ?, chain = ?, final_id = ?,
                       final_has_fragment = ? WHERE run_id = ? AND url_id = ?""",
                (
                    *outcome,
                    json.dumps(chain.hops[1:]),
                    chain.final_id,
                    chain.has_fragment,
                    self._run,
                    url_id,
                ),
            )

    def _is_linked(self, url_id: int) -> bool:
        query = "SELECT 1 FROM results WHERE run_id = ? AND url_id = ? AND hops = 0"
        return self._db.execute(query, (self._run, url_id)).fetchone() is not None

    def _starts(self, condition: str) -> Iterator[int]:
        """In pages, as the caller writes to the same rows."""
        query = f"""SELECT url_id FROM results INDEXED BY redirects
                    WHERE run_id = ? AND location_id IS NOT NULL AND url_id > ?
                      AND NOT walked {condition} ORDER BY url_id LIMIT 1000"""
        after = 0
        while rows := self._db.execute(query, (self._run, after)).fetchall():
            yield from (url_id for (url_id,) in rows)
            after = rows[-1][0]

    def _row(self, url_id: int) -> tuple[Any, ...]:
        ((*row,),) = self._db.execute(
            """SELECT url, status, verdict, reason, detail, location_id,
                      location_fragment IS NOT NULL, sets_cookie, walked, chain, final_id,
                      final_has_fragment
               FROM urls LEFT JOIN results ON run_id = ? AND url_id = id WHERE id = ?""",
            (self._run, url_id),
        )
        return tuple(row)
