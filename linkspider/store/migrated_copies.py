"""Temporary copies of older stores, which a reader may not migrate in place.

An older linkspider may still be auditing into such a store. A copy is kept for the next reader
until its store changes, as the dashboard reads every store every few seconds.
"""

import atexit
import sqlite3
from pathlib import Path
from threading import Lock

# The size and time of the store, and of its log if that holds anything.
Stamp = list[tuple[int, int]]


class Copy(sqlite3.Connection):
    """A connection to a file with no name, which no one else can open and which no kill leaves."""

    path: Path
    stamp: Stamp | None = None  # None until it has been filled

    def close(self) -> None:
        """Keep it for the next reader, in place of any other copy of its store."""
        surplus: Copy | None = self
        if self.stamp is not None:
            self.rollback()
            self.set_progress_handler(None, 0)
            with _lock:
                surplus, _idle[self.path] = _idle.get(self.path), self
        if surplus is not None and (surplus is not self or self.stamp is None):
            surplus.discard()

    def discard(self) -> None:
        super().close()


_idle: dict[Path, Copy] = {}
_lock = Lock()


def stamp_of(path: Path) -> Stamp:
    stamp = []
    for file in (path, Path(f"{path.resolve()}-wal")):
        try:
            status = file.stat()
        except OSError:
            continue
        stamp += [(status.st_size, status.st_mtime_ns)] if status.st_size else []
    return stamp


def take(path: Path, stamp: Stamp) -> Copy | None:
    """Return the kept copy if it is still that of the store, and drop it otherwise."""
    with _lock:
        copy = _idle.pop(path, None)
    if copy is not None and copy.stamp != stamp:
        copy.discard()
        return None
    return copy


def new(path: Path) -> Copy:
    copy = sqlite3.connect("", isolation_level=None, check_same_thread=False, factory=Copy)
    copy.path = path
    return copy


@atexit.register
def _discard_all() -> None:
    while _idle:
        _idle.popitem()[1].discard()
