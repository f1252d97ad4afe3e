"""Which findings are new, which are known, and which have been fixed.

A finding stays open until there is evidence that it is mended: it works now, or every page
that held it was read and no longer does. Not seeing it is no evidence, so an incomplete run, a
narrower run and an unverified link fix nothing. Every step is safe to repeat, as a resumed run
concludes more than once. It reads the temporary table of suspects that the join has just made.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from linkspider.core.records import UNLINKED
from linkspider.core.verdicts import Reason, is_from_plugin
from linkspider.store import runs
from linkspider.store.contents import Contents
from linkspider.store.database import Database
from linkspider.store.runs import Run

_FOUND = "SELECT key FROM findings WHERE run_id = :run"
# A seed's failure is told as the run's, and its return is nobody's repair.
_TRACKED = "run_id = :run AND NOT ignored AND (source_count OR verdict = 'warning')"


class Known(NamedTuple):
    """A finding from a baseline report."""

    key: str
    url: str
    verdict: str
    reason: str
    first_seen: float
    pages: list[str]


class Baseline(NamedTuple):
    options: dict[str, Any]
    findings: list[Known]


def update(db: Database, run: Run) -> None:
    History(db, run, "main", runs.options_by_id(db)).compare()


def compare_with(db: Database, run: Run, baseline: Baseline) -> None:
    """Judge this run by a report in place of the store's own history, by the same rules.

    Call it once, and last: its temporary tables hide the store's own from this connection.
    """
    query = (
        "SELECT sql FROM main.sqlite_master WHERE tbl_name IN ('history', 'holders') ORDER BY rowid"
    )
    for (statement,) in db.execute(query).fetchall():
        db.execute(statement.replace("CREATE TABLE", "CREATE TEMP TABLE"))
    for key, url, verdict, reason, first_seen, pages in baseline.findings:
        target = url.partition("#")[0] if reason == Reason.MISSING_FRAGMENT else url
        db.executemany(
            "INSERT OR IGNORE INTO urls (url) VALUES (?)", [(u,) for u in (target, *pages)]
        )
        added = db.execute(
            """INSERT OR IGNORE INTO temp.history (key, url, url_id, verdict, reason, first_seen,
                                                   first_run, last_run)
               SELECT ?, ?, id, ?, ?, ?, 0, 0 FROM urls WHERE url = ?""",
            (key, url, verdict, reason, first_seen, target),
        )
        db.executemany(
            "INSERT OR IGNORE INTO temp.holders SELECT ?, id FROM urls WHERE url = ?",
            [(added.lastrowid, page) for page in pages if added.rowcount],
        )
    History(db, run, "temp", {0: baseline.options}).compare()


def _rewriting(options: dict[str, Any]) -> list[object]:
    """What decides the URL that a link stands for."""
    stripped = set(options.get("strip_params") or ())
    return [options.get("base_url"), options.get("remap") or None, stripped]


class History:
    def __init__(
        self, db: Database, run: Run, where: str, options: Mapping[int, dict[str, Any]]
    ) -> None:
        """`options` are those of each run that may have found something, by its id."""
        self._db, self._run = db, run
        ours = _rewriting(run.options)
        self._rewrote_otherwise = {id for id, then in options.items() if _rewriting(then) != ours}
        rendered = [id for id, then in options.items() if then.get("render")]
        self._saw_more = [] if run.options["render"] else rendered
        self._history, self._holders = f"{where}.history", f"{where}.holders"

    def compare(self) -> None:
        self._execute("DELETE FROM fixes WHERE run_id = :run")
        self._open_what_was_found()
        if self._run.state == "complete":
            self._release_holders()
            self._close_what_is_mended()

    def _execute(self, query: str, **values: object) -> Iterable[tuple[Any, ...]]:
        query = query.format(history=self._history, holders=self._holders)
        return self._db.execute(query, {"run": self._run.id, **values})

    def _open_what_was_found(self) -> None:
        # Seen only by an earlier part of this same run, and gone when it was asked again.
        gone = f"FROM {{history}} WHERE first_run = :run AND key NOT IN ({_FOUND})"
        self._execute(f"DELETE FROM {{holders}} WHERE history_id IN (SELECT id {gone})")
        self._execute(f"DELETE {gone}")
        self._execute(
            f"""INSERT INTO {{history}} (key, url, url_id, verdict, reason, first_seen, first_run,
                                         last_run)
                SELECT key, url, url_id, verdict, reason, :now, :run, :run
                FROM findings WHERE {_TRACKED}
                ON CONFLICT (key) WHERE closed_run IS NULL DO UPDATE SET last_run = :run,
                    broke_run = iif(verdict = 'ignored'
                                    OR verdict != 'broken' AND excluded.verdict = 'broken',
                                    :run, broke_run),
                    verdict = iif(verdict = 'broken', verdict, excluded.verdict)""",
            now=self._run.started,
        )
        # So that it is new again when its ignore entry expires.
        self._execute(
            f"""UPDATE {{history}} SET verdict = 'ignored'
                WHERE closed_run IS NULL AND key IN ({_FOUND} AND ignored)"""
        )
        self._execute(
            """UPDATE findings SET change = 'new', first_seen = :now WHERE run_id = :run""",
            now=self._run.started,
        )
        self._execute(
            """UPDATE findings SET first_seen = h.first_seen,
                   change = iif(:run IN (h.first_run, h.broke_run), 'new', 'known')
               FROM {history} h
               WHERE run_id = :run AND h.key = findings.key AND closed_run IS NULL"""
        )
        self._execute(
            """INSERT OR IGNORE INTO {holders} SELECT h.id, page_id
               FROM findings f JOIN sources USING (run_id, number)
               JOIN {history} h ON h.key = f.key AND closed_run IS NULL WHERE run_id = :run"""
        )

    def _release_holders(self) -> None:
        """Those that are gone, or were read whole, where they now live, and no longer hold it."""
        self._execute(
            """DELETE FROM {holders} WHERE (history_id, page_id) IN (
                   SELECT history_id, page_id FROM {holders} JOIN {history} h ON h.id = history_id
                   LEFT JOIN results r ON r.run_id = :run AND r.url_id = page_id
                   LEFT JOIN results f ON f.run_id = :run
                     AND f.url_id = iif(r.status IN (301, 308), r.final_id, page_id)
                   LEFT JOIN listings l ON l.run_id = :run AND l.url_id = page_id
                   LEFT JOIN contents c
                     ON c.id = coalesce(l.content_id, iif(f.followed IS NULL, NULL, f.content_id))
                   WHERE r.status IN (404, 410)
                      OR c.id IS NOT NULL AND c.cut IS NULL
                         AND h.last_run NOT IN (SELECT value FROM json_each(:saw_more))
                         AND NOT CASE h.reason
                         WHEN 'missing_fragment' THEN EXISTS (
                             SELECT 1 FROM json_each(c.fragments, '$."' || h.url_id || '"')
                             WHERE value = substr(h.url, instr(h.url, '#') + 1))
                         ELSE EXISTS (
                             SELECT 1 FROM json_each(iif(h.reason = 'mixed_content',
                                                         c.insecure, c.targets))
                             WHERE value = h.url_id) END)""",
            saw_more=json.dumps(self._saw_more),
        )

    def _close_what_is_mended(self) -> None:
        self._execute("CREATE TEMP TABLE IF NOT EXISTS mended (id INTEGER PRIMARY KEY, is_listed)")
        self._execute("DELETE FROM mended")
        # A link that fails in another way now is not mended, wherever it has moved to.
        self._execute("CREATE TEMP TABLE IF NOT EXISTS failing (id INTEGER PRIMARY KEY)")
        self._execute("DELETE FROM failing")
        self._execute(
            """INSERT OR IGNORE INTO failing SELECT url_id FROM findings
               WHERE run_id = :run AND verdict != 'warning' AND reason != 'missing_fragment'"""
        )
        rows = self._execute(
            f"""SELECT h.id, last_run, h.url, h.reason,
                       EXISTS (SELECT 1 FROM {{holders}} WHERE history_id = h.id),
                       (SELECT crawl_key = :crawl FROM runs WHERE id = last_run),
                       iif(EXISTS (SELECT 1 FROM suspects s WHERE s.url_id = h.url_id
                                   AND (s.key = h.key OR s.reason = 'soft_404')),
                           'doubtful', r.verdict),
                       r.depth, f.content_id, f.content_type
                FROM {{history}} h LEFT JOIN results r ON r.run_id = :run AND r.url_id = h.url_id
                LEFT JOIN results f ON f.run_id = :run AND f.url_id = coalesce(r.final_id, r.url_id)
                WHERE closed_run IS NULL AND key NOT IN ({_FOUND}) AND NOT EXISTS (
                    SELECT 1 FROM failing WHERE id = h.url_id)""",
            crawl=self._run.crawl_key,
        )
        for history_id, last_run, url, reason, is_held, same_crawl, verdict, *evidence in rows:
            is_listed = True
            if reason in (Reason.TRAP, Reason.CERTIFICATE_EXPIRING):
                is_mended = bool(same_crawl)  # no page holds these
            elif verdict == "ok" and self._works(url, reason, *evidence):
                is_mended = True
            elif reason == Reason.SOFT_404 or _is_about_content(reason):
                is_mended = not is_held and bool(same_crawl)  # these may never have been held
            else:
                # Under other options, the same link may merely go by another URL.
                is_mended, is_listed = not is_held, last_run not in self._rewrote_otherwise
            if is_mended:
                query = "INSERT INTO mended VALUES (:id, :is_listed)"
                self._execute(query, id=history_id, is_listed=is_listed)
        # A link that failed in several ways while it was dead is mended once.
        self._execute(
            """INSERT INTO fixes SELECT :run, key, url, verdict FROM (
                   SELECT *, row_number() OVER (
                       PARTITION BY url, iif(verdict = 'warning', reason, '')
                       ORDER BY verdict = 'broken' DESC, last_run DESC) AS rank
                   FROM {history} JOIN mended USING (id) WHERE is_listed AND verdict != 'ignored')
               WHERE rank = 1"""
        )
        mended = "(SELECT id FROM mended)"
        self._execute(f"UPDATE {{history}} SET closed_run = :run WHERE id IN {mended}")
        self._execute(f"DELETE FROM {{holders}} WHERE history_id IN {mended}")

    def _works(
        self, url: str, reason: str, depth: int, content_id: int | None, media: str | None
    ) -> bool:
        """Given that its URL is ok, whether this run looked closely enough to tell."""
        if reason == Reason.MISSING_FRAGMENT:
            if content_id is None:
                return "html" not in (media or "html")
            anchors = Contents(self._db).anchors(content_id)
            return anchors is not None and anchors.has(url.partition("#")[2])
        if _is_about_content(reason):
            return content_id is not None
        return depth < UNLINKED if reason == Reason.ORPHAN else reason != Reason.MIXED_CONTENT


def _is_about_content(reason: str) -> bool:
    return reason in (Reason.TOO_LARGE, Reason.UNREADABLE) or is_from_plugin(reason)
