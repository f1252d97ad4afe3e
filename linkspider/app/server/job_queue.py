"""The queue of the server's audits. Each holds a locked file for as long as its process lives.

So the queue needs no server: it outlives a restart, and a killed audit frees its place.
"""

import time
from pathlib import Path

from filelock import FileLock, Timeout

from linkspider.core.errors import LinkspiderError

MOST_WAITING = 20


class Full(LinkspiderError):
    """No more audits may wait."""

    def __init__(self) -> None:
        super().__init__(f"{MOST_WAITING} audits are already waiting their turn")


def join(folder: Path) -> FileLock:
    """Take the last place. It is held for as long as the returned lock is."""
    with _queue_lock(folder):
        place = FileLock(folder / f"{time.time_ns():020}.ticket")
        place.acquire()
    return place


def held(folder: Path) -> list[Path]:
    """Return the files that are still locked, oldest first, and delete the others."""
    locked = []
    with _queue_lock(folder):
        for path in sorted(folder.glob("*.ticket")):
            try:
                with FileLock(path, timeout=0):
                    pass
            except Timeout:
                locked.append(path)
            else:
                path.unlink(missing_ok=True)
    return locked


def count_ahead(place: FileLock) -> int:
    own = Path(place.lock_file)
    return len([other for other in held(own.parent) if other < own])


def _queue_lock(folder: Path) -> FileLock:
    """Without this, a file that is not locked yet would look abandoned."""
    return FileLock(folder / "queue.lock")
