"""Counts what a run did not read or request."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from linkspider.store.database import RunTable


class Group(NamedTuple):
    """How many URLs share a cause, and the one that is fewest clicks from a seed."""

    number: int
    url: str
    detail: str | None


class Unread(RunTable):
    """Most methods return a Group, or None if no URL belongs in it."""

    def skipped(self, reason: str) -> Group | None:
        return self._group("reason = ? AND verdict = 'skipped'", reason)

    def skipped_by_detail(self, reason: str, unless: str) -> list[tuple[str, int]]:
        """Count the skipped URLs by their detail, if it does not start with `unless`."""
        return self._db.execute(
            """SELECT detail, count(*) FROM results
               WHERE run_id = ? AND reason = ? AND location_id IS NULL AND instr(detail, ?) != 1
               GROUP BY 1 ORDER BY 2 DESC, 1""",
            (self._run, reason, unless),
        ).fetchall()

    def sampled_views(self) -> Group | None:
        """Return the generated views that were requested, but whose links were not followed.

        A sign-in form that a page redirects to is left out, as that page counts as unverified.
        """
        condition = """is_view AND verdict = 'ok' AND content_type = 'text/html'
                       AND url_id NOT IN (
                           SELECT location_id FROM results
                           WHERE run_id = ? AND reason = 'auth_required'
                             AND location_id IS NOT NULL)"""
        return self._group(condition, self._run)

    def unverified_pages(self) -> Group | None:
        """Return the URLs whose links would have been followed, had they been answered."""
        return self._group("verdict = 'unverified' AND followable AND reason != 'needs_build'")

    def unanswered(self) -> Iterator[tuple[str, str, str]]:
        """Return the URL, reason and detail of each of those, the nearest first."""
        return self._db.execute(
            """SELECT url, reason, coalesce(detail, reason) FROM results JOIN urls ON id = url_id
               WHERE run_id = ? AND verdict = 'unverified' AND followable
                 AND (location_id IS NULL OR reason = 'auth_required') ORDER BY depth, url""",
            (self._run,),
        )

    @cached_property
    def may_hide_pages(self) -> bool:
        """Whether any page of the site was forbidden or cut short, or failed without being gone."""
        return self._exists(
            "results LEFT JOIN contents ON id = content_id",
            """followable AND (truncation IS NOT NULL OR reason = 'robots'
               OR verdict IN ('broken', 'unverified') AND location_id IS NULL
                  AND coalesce(status, 0) NOT IN (404, 410))""",
        )

    def of_given_up_hosts(self) -> Group | None:
        return self._group("verdict = 'unverified' AND NOT followable AND NOT attempts")

    def of_type(self, content_type: str) -> Group | None:
        condition = "followable AND verdict = 'ok' AND content_type = ? AND content_id IS NULL"
        return self._group(condition, content_type)

    def read_in_part(self) -> Group | None:
        is_cut = "(SELECT truncation FROM contents c WHERE c.id = content_id) IS NOT NULL"
        return self._group(f"followable AND {is_cut}")

    def answered_before(self, time: float) -> tuple[int, int | None]:
        """Return how many URLs were requested before this time, and when the first was."""
        query = """SELECT count(*), min(checked_at) FROM results
                   WHERE run_id = ? AND attempts AND checked_at <= ?"""
        ((number, oldest),) = self._db.execute(query, (self._run, time))
        return number, oldest

    def sparse_scripted_pages(self) -> Iterator[tuple[int, str, int]]:
        """Return the id, URL and content id of each page with scripts and hardly any words."""
        return self._db.execute(
            """SELECT url_id, url, content_id FROM results JOIN urls ON id = url_id
               WHERE run_id = ? AND followed IS NOT NULL AND fingerprint LIKE '% shell'
               ORDER BY depth, url""",
            (self._run,),
        )

    def _group(self, condition: str, *values: object) -> Group | None:
        row = self._db.execute(
            f"""SELECT count(*) OVER (), url, detail FROM results JOIN urls ON id = url_id
                WHERE run_id = ? AND (location_id IS NULL OR reason = 'auth_required')
                  AND {condition}
                ORDER BY depth, url LIMIT 1""",
            (self._run, *values),
        ).fetchone()
        return Group(*row) if row else None
