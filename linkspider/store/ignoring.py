"""Marks the findings that the user has chosen not to hear about."""

from __future__ import annotations

from collections.abc import Sequence

from linkspider.core.ignores import Ignore
from linkspider.store.database import Database


def apply(db: Database, run_id: int, entries: Sequence[Ignore]) -> list[Ignore]:
    """Gives the entries that matched nothing."""
    unused = list(entries)

    def is_ignored(url: str, reason: str, status: int | None) -> bool:
        matching = [entry for entry in entries if entry.matches(url, reason, status)]
        unused[:] = [entry for entry in unused if entry not in matching]
        return bool(matching)

    if entries:
        db.create_function("is_ignored", 3, is_ignored)
        db.execute(
            "UPDATE findings SET ignored = is_ignored(url, reason, status) WHERE run_id = ?",
            (run_id,),
        )
    return unused
