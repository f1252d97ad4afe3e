"""A run's results as the crawl writes them, and the work that they leave to do."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from linkspider.core.records import PAGE_FORMATS, FetchResult, Format
from linkspider.core.verdicts import PERMANENT, TEMPORARY, Outcome
from linkspider.store.database import Database, RunTable

IS_PAGE = "format IN ({})".format(", ".join(f"'{format}'" for format in PAGE_FORMATS))
# A document needs following until its links have been enqueued from its present depth.
NEEDS_FOLLOWING = "followable AND NOT nofollow AND (followed IS NULL OR followed > depth)"

_ERASED = """verdict = NULL, reason = NULL, detail = NULL, status = NULL, location_id = NULL,
    location_fragment = NULL, sets_cookie = 0, walked = 0, chain = NULL, final_id = NULL,
    final_has_fragment = 0, content_type = NULL, attempts = 0, elapsed_ms = NULL,
    checked_at = NULL"""
# These are the bits of `asked_again`. Each is set once, so that every run comes to an end.
_ON_RESUME, _SECOND_LOOK = 1, 2

# This holds a URL's id, the URL, its depth, and whether its links may be followed.
Queued = tuple[int, str, int, bool]


class CachedResult(NamedTuple):
    """The last time that a URL worked, in another run."""

    status: int
    content_id: int | None
    reader: str | None
    truncation: str | None
    content_type: str | None
    etag: str | None
    last_modified: str | None
    fingerprint: str | None
    checked_at: int
    location: str | None
    link_count: int | None


class Failure(NamedTuple):
    """A link that failed for a cause that may pass."""

    url_id: int
    url: str
    is_of_origin: bool  # No connection was made, so every link there would fail alike.
    seconds: float  # that its last try took


class FollowState(NamedTuple):
    """What following a URL would enqueue."""

    url: str
    location: str | None
    content_id: int | None
    format: Format | None
    needs_following: bool
    was_followed: bool
    depth: int


class Results(RunTable):
    """Each URL's verdict in one run. A row with no verdict is in the frontier."""

    def __init__(self, db: Database, run_id: int) -> None:
        super().__init__(db, run_id)
        self._has_earlier = db.execute("SELECT 1 FROM latest").fetchone() is not None

    def queued_url(self, url_id: int) -> str | None:
        row = self._db.execute(
            """SELECT url FROM results JOIN urls ON id = url_id
               WHERE run_id = ? AND url_id = ? AND verdict IS NULL""",
            (self._run, url_id),
        ).fetchone()
        return row[0] if row else None

    def cached(self, url_id: int) -> CachedResult | None:
        if not self._has_earlier:
            return None
        row = self._db.execute(
            """SELECT status, content_id, reader, cut, content_type, etag, last_modified,
                      signature, checked_at, l.url || coalesce('#' || location_fragment, ''),
                      link_count
               FROM latest JOIN results USING (run_id, url_id)
               LEFT JOIN contents c ON c.id = content_id LEFT JOIN urls l ON l.id = location_id
               WHERE url_id = ?""",
            (url_id,),
        ).fetchone()
        return CachedResult(*row) if row else None

    def record(
        self,
        url_id: int,
        outcome: Outcome,
        result: FetchResult,
        attempts: int,
        now: float,
        content_id: int | None,
        location_id: int | None,
        reader: str,
    ) -> None:
        _, mark, fragment = (result.location or "").partition("#")
        temporary = location_id is not None and result.status not in PERMANENT
        self._db.execute(
            """UPDATE results SET verdict = ?, reason = ?, detail = ?, status = ?, location_id = ?,
                   location_fragment = ?, sets_cookie = ?, tailoring = ?, chain = NULL,
                   final_id = NULL,
                   content_id = ?, content_type = ?, etag = ?, last_modified = ?, signature = ?,
                   reader = ?, attempts = attempts + ?, elapsed_ms = ?, checked_at = ?
               WHERE run_id = ? AND url_id = ?""",
            (
                *outcome,
                result.status,
                location_id,
                fragment if mark else None,
                int(temporary and bool(result.cookies)),
                result.tailoring,
                content_id,
                result.content_type,
                result.etag,
                result.last_modified,
                result.fingerprint,
                reader,
                attempts,
                round(result.elapsed * 1000) if attempts else None,
                int(now) if attempts or result.status else None,
                self._run,
                url_id,
            ),
        )

    def has_own_answer(self, url_id: int) -> bool:
        condition = "url_id = ? AND verdict IS NOT NULL AND location_id IS NULL"
        return self._exists("results", condition, url_id)

    def follow_state(self, url_id: int) -> FollowState:
        ((url, location, content_id, format, *rest),) = self._db.execute(
            f"""SELECT u.url, l.url, content_id, format, {NEEDS_FOLLOWING},
                       followed IS NOT NULL, depth
                FROM results JOIN urls u ON u.id = url_id
                LEFT JOIN urls l ON l.id = iif(walked, final_id, location_id)
                LEFT JOIN contents c ON c.id = content_id
                WHERE run_id = ? AND url_id = ?""",
            (self._run, url_id),
        )
        return FollowState(url, location, content_id, Format(format) if format else None, *rest)

    def mark_followed(self, url_id: int, depth: int) -> None:
        query = "UPDATE results SET followed = ? WHERE run_id = ? AND url_id = ?"
        self._db.execute(query, (depth, self._run, url_id))

    def queued(self) -> Iterator[Queued]:
        return self._db.execute(
            """SELECT url_id, url, depth, followable FROM results JOIN urls ON id = url_id
               WHERE run_id = ? AND verdict IS NULL""",
            (self._run,),
        )

    def documents(self, only_confirming: bool = False) -> Iterator[tuple[str, int]]:
        """Return each document's URL with the id of its content."""
        return self._db.execute(
            """SELECT url, content_id FROM results JOIN urls u ON u.id = url_id
               JOIN contents c ON c.id = content_id
               WHERE run_id = ? AND (NOT ? OR json_extract(traits, '$.asks_confirmation'))""",
            (self._run, only_confirming),
        )

    def reread_unmarked_pages(self) -> None:
        """Take back the queued links that an extractor before version 4 found, and their pages.

        It kept no sign of a link that asks for confirmation or uses another method.
        """
        self._db.execute(
            """CREATE TEMP TABLE unmarked AS
               SELECT url_id, targets FROM results JOIN contents ON id = content_id
               WHERE run_id = ? AND format = 'html' AND CAST(reader AS INTEGER) < 4""",
            (self._run,),
        )
        self._db.execute(
            """CREATE TEMP TABLE unvetted AS
               SELECT u.url_id AS page, value AS target FROM unmarked u, json_each(targets)
               LEFT JOIN results r ON run_id = ? AND r.url_id = value
               WHERE verdict IS NULL AND depth IS NOT 0""",
            (self._run,),
        )
        self._db.execute(
            """DELETE FROM results WHERE run_id = ? AND parent_id IN (SELECT page FROM unvetted)
               AND url_id IN (SELECT target FROM unvetted)""",
            (self._run,),
        )
        self._db.execute(
            f"""UPDATE results SET {_ERASED}, content_id = NULL, followed = NULL
                WHERE run_id = ? AND url_id IN (SELECT page FROM unvetted)""",
            (self._run,),
        )
        self._db.execute("DROP TABLE unmarked")
        self._db.execute("DROP TABLE unvetted")

    def redirects(self) -> Iterator[int]:
        query = "SELECT url_id FROM results WHERE run_id = ? AND location_id IS NOT NULL"
        return (url_id for (url_id,) in self._db.execute(query, (self._run,)))

    def to_follow(self, shallowest_after: int | None = None) -> Iterator[tuple[int, int]]:
        """Return the id and depth of documents to follow, in URL order: all, or one layer's."""
        where = f"run_id = :run AND content_id IS NOT NULL AND {NEEDS_FOLLOWING}"
        if shallowest_after is not None:
            where += (
                f" AND depth = (SELECT min(depth) FROM results WHERE {where} AND depth > :after)"
            )
        return self._db.execute(
            f"""SELECT url_id, depth FROM results JOIN urls ON id = url_id
                WHERE {where} ORDER BY url""",
            {"run": self._run, "after": shallowest_after},
        )

    def take_back(self, url_ids: Iterable[int], only_requested: bool = False) -> list[Queued]:
        """Erase these URLs' answers, and return their rows as `queued` does."""
        where = """WHERE run_id = ? AND url_id IN (SELECT value FROM json_each(?))
                     AND verdict IS NOT NULL AND (attempts OR NOT ?)"""
        values = (self._run, json.dumps(list(url_ids)), only_requested)
        columns = "url_id, (SELECT url FROM urls WHERE id = url_id), depth, followable"
        rows = self._db.execute(f"SELECT {columns} FROM results {where}", values).fetchall()
        self._db.execute(
            f"UPDATE results SET {_ERASED}, content_id = NULL, followed = NULL {where}", values
        )
        return rows

    def take_back_failures(self, is_sign_in: Callable[[str], bool]) -> None:
        """Erase the failures that a resumed run requests again, and links that were not asked."""
        self._db.create_function("is_sign_in", 1, is_sign_in)
        self._db.execute(
            f"""UPDATE results SET {_ERASED},
                    asked_again = asked_again | iif(attempts, {_ON_RESUME}, 0)
                WHERE run_id = ? AND NOT asked_again & {_ON_RESUME} AND (
                    (location_id IS NULL OR walked)
                        AND (verdict IN ('broken', 'unverified') AND reason != 'invalid_url'
                             OR reason = 'robots')
                    OR internal AND status IN {TEMPORARY} AND EXISTS (
                        SELECT 1 FROM urls WHERE id = location_id AND is_sign_in(url)))""",
            (self._run,),
        )

    def failures_that_may_pass(self) -> list[Failure]:
        """Return those that have had no second look. Of other hosts', only the broken count."""
        rows = self._db.execute(
            f"""SELECT url_id, url, verdict = 'broken' AND reason IN ('dns', 'connection'),
                       coalesce(elapsed_ms, 0) / 1000.0
                FROM results JOIN urls ON id = url_id
                WHERE run_id = ? AND verdict IN ('broken', iif(internal, 'unverified', ''))
                  AND (reason IN ('server_error', 'timeout', 'dns', 'connection', 'rate_limited')
                       OR reason = 'http_error' AND status = 403)
                  AND attempts AND (location_id IS NULL OR walked)
                  AND NOT asked_again & {_SECOND_LOOK}""",
            (self._run,),
        )
        return list(map(Failure._make, rows))

    def take_back_for_second_look(self, url_id: int) -> tuple[list[Queued], bool]:
        """Erase a failure but for its count of tries. Also return whether it counted as broken."""
        row, key = "run_id = ? AND url_id = ?", (self._run, url_id)
        ((was_broken, attempts),) = self._db.execute(
            f"SELECT verdict = 'broken' AND location_id IS NULL, attempts FROM results WHERE {row}",
            key,
        )
        erased = self.take_back([url_id])
        self._db.execute(
            f"UPDATE results SET asked_again = asked_again | ?, attempts = ? WHERE {row}",
            (_SECOND_LOOK, attempts, *key),
        )
        return erased, bool(was_broken)

    def failures_over_http(self) -> list[tuple[int, str]]:
        return self._db.execute(
            """SELECT url_id, url FROM results JOIN urls ON id = url_id
               WHERE run_id = ? AND verdict IN ('broken', 'unverified') AND location_id IS NULL
                 AND reason != 'invalid_url' AND url LIKE 'http://%'""",
            (self._run,),
        ).fetchall()

    def latest_working_pages(self, limit: int) -> list[str]:
        rows = self._db.execute(
            f"""SELECT url FROM results JOIN urls u ON u.id = url_id
                JOIN contents c ON c.id = content_id
                WHERE run_id = ? AND followed IS NOT NULL AND {IS_PAGE} AND url LIKE 'http%'
                ORDER BY checked_at DESC, url_id DESC LIMIT ?""",
            (self._run, limit),
        )
        return [url for (url,) in rows]

    def open_broken_links(self) -> set[int]:
        """Return the ids of the URLs that an earlier run found broken, and none has seen fixed."""
        query = """SELECT url_id FROM history WHERE closed_run IS NULL
                   AND verdict = 'broken' AND reason != 'missing_fragment'"""
        return {url_id for (url_id,) in self._db.execute(query)}

    def progress(self) -> tuple[int, int, int]:
        """Return how many URLs have a verdict, how many are broken, and the pages followed."""
        ((settled, broken, pages),) = self._db.execute(
            f"""SELECT count(verdict), total(verdict = 'broken' AND location_id IS NULL),
                       total(followed IS NOT NULL AND {IS_PAGE})
                FROM results LEFT JOIN contents ON id = content_id WHERE run_id = ?""",
            (self._run,),
        )
        return settled, int(broken), int(pages)

    def failed_local_seeds(self) -> list[int]:
        rows = self._db.execute(
            """SELECT url_id FROM results JOIN urls ON id = url_id
               WHERE run_id = ? AND depth = 0 AND verdict != 'ok' AND url LIKE 'file:%'""",
            (self._run,),
        )
        return [url_id for (url_id,) in rows]

    def has_external_answer(self) -> bool:
        return self._exists("results", "NOT internal AND attempts AND status IS NOT NULL")

    def external_failures(self, reasons: Sequence[str], limit: int) -> list[str]:
        rows = self._db.execute(
            """SELECT url FROM results JOIN urls ON id = url_id WHERE run_id = ? AND NOT internal
                 AND attempts AND reason IN (SELECT value FROM json_each(?)) LIMIT ?""",
            (self._run, json.dumps(reasons), limit),
        )
        return [url for (url,) in rows]

    def doubt_external(self, reason: str, detail: str) -> None:
        """Make unverified the external URLs that are broken for this reason."""
        self._db.execute(
            """UPDATE results SET verdict = 'unverified', detail = ?
               WHERE run_id = ? AND NOT internal AND reason = ? AND verdict = 'broken'""",
            (detail, self._run, reason),
        )

    def set_outcome(self, url_id: int, outcome: Outcome) -> None:
        self._db.execute(
            """UPDATE results SET verdict = ?, reason = ?, detail = ?
               WHERE run_id = ? AND url_id = ?""",
            (*outcome, self._run, url_id),
        )

    def remember_working(self) -> None:
        """Save the working URLs for later runs, except redirects that depend on the visitor."""
        self._db.execute(
            """DELETE FROM latest WHERE url_id IN (
                   SELECT url_id FROM results WHERE run_id = ? AND checked_at IS NOT NULL)""",
            (self._run,),
        )
        self._db.execute(
            """REPLACE INTO latest SELECT url_id, run_id FROM results
               WHERE run_id = ? AND verdict = 'ok' AND status < 400 AND NOT walked
                 AND tailoring IS NULL""",
            (self._run,),
        )
