"""External links that keep failing. One night's server error may pass; days of them will not."""

from __future__ import annotations

from linkspider.store.database import Database
from linkspider.store.runs import Run

RUNS, SECONDS = 3, 48 * 3600

_FAILING = """run_id = :run AND NOT internal AND location_id IS NULL AND attempts
              AND reason IN ('server_error', 'timeout')"""


def escalate(db: Database, run: Run, now: float) -> None:
    """A run that did not ask a link neither counts towards its streak nor ends it."""
    values = {"run": run.id, "now": now, "runs": RUNS, "seconds": SECONDS}
    db.execute(
        """DELETE FROM streaks WHERE EXISTS (
               SELECT 1 FROM results r WHERE run_id = :run AND r.url_id = streaks.url_id
                  AND status IS NOT NULL
                  AND (location_id IS NOT NULL OR reason IS NULL
                       OR reason NOT IN ('server_error', 'timeout')))""",
        values,
    )
    db.execute(
        f"""INSERT INTO streaks SELECT url_id, :run, :run, 1 FROM results WHERE {_FAILING}
            ON CONFLICT DO UPDATE SET runs = runs + (last_run != :run), last_run = :run""",
        values,
    )
    db.execute(
        f"""UPDATE results SET verdict = 'broken',
                detail = detail || ', in ' || count || ' runs in a row'
            FROM (SELECT url_id AS id, runs AS count FROM streaks JOIN runs r ON r.id = first_run
                  WHERE runs >= :runs AND :now - r.started >= :seconds)
            WHERE {_FAILING} AND verdict = 'unverified' AND url_id = id""",
        values,
    )
