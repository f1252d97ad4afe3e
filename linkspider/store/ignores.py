"""The findings that the user has ignored one by one. Every later audit honours them."""

from datetime import date
from typing import NamedTuple

from linkspider.store import runs, totals
from linkspider.store.database import Database

# This is the value of `findings.ignored`, which is 1 where the config file is the cause.
_BY_THE_STORE = 2


class StoredIgnore(NamedTuple):
    """One ignored finding. It holds up to and on the day that it `expires`."""

    id: str
    url: str
    reason: str
    note: str
    expires: str | None


def listed(db: Database) -> list[StoredIgnore]:
    return list(map(StoredIgnore._make, db.execute("SELECT * FROM ignores ORDER BY url, reason")))


def add(db: Database, key: str, note: str, expires: date | None) -> bool:
    """Ignore a finding in the stored runs and in later ones. Return whether any run has it."""
    added = db.execute(
        """REPLACE INTO ignores SELECT key, url, reason, ?, ? FROM findings WHERE key = ?
           ORDER BY run_id DESC LIMIT 1""",
        (note, expires and expires.isoformat(), key),
    )
    _change_in_every_run(db, key, 0, _BY_THE_STORE)
    return added.rowcount > 0


def remove(db: Database, key: str) -> bool:
    """Undo `add`, and return whether there was such an entry."""
    _change_in_every_run(db, key, _BY_THE_STORE, 0)
    # The history must know of it again, or a recheck would pass it over.
    db.execute(
        """UPDATE history SET verdict = seen.verdict, last_run = seen.run_id
           FROM (SELECT verdict, run_id, ignored FROM findings WHERE key = ?1
                 ORDER BY run_id DESC LIMIT 1) AS seen
           WHERE key = ?1 AND closed_run IS NULL AND history.verdict = 'ignored' AND NOT ignored""",
        (key,),
    )
    return db.execute("DELETE FROM ignores WHERE key = ?", (key,)).rowcount > 0


def mark(db: Database, run_id: int, today: date) -> None:
    """Apply the entries that have not expired to a new run's findings."""
    db.execute(
        """UPDATE findings SET ignored = ? WHERE run_id = ? AND NOT ignored
             AND key IN (SELECT key FROM ignores WHERE expires IS NULL OR expires >= ?)""",
        (_BY_THE_STORE, run_id, today.isoformat()),
    )


def _change_in_every_run(db: Database, key: str, old: int, new: int) -> None:
    query = "UPDATE findings SET ignored = ? WHERE run_id = ? AND key = ? AND ignored = ?"
    for run in runs.oldest_first(db):
        if run.is_concluded and db.execute(query, (new, run.id, key, old)).rowcount:
            run.counts |= totals.of_findings(db, run.id)
            runs.save(db, run)
