"""Opens, locks and migrates a store, and explains SQLite's errors."""

import contextlib
import sqlite3
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from linkspider.core.errors import LinkspiderError, UsageError
from linkspider.runtime import private_files
from linkspider.store import migrated_copies, read_only, schema

Database = sqlite3.Connection

_OLDEST_SQLITE = (3, 34)
_STEPS_BETWEEN_CHECKPOINTS = 2_000
_ADVICE = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk failed to read or write; it may be full",
    sqlite3.SQLITE_CORRUPT: "it is damaged; restore it from a backup, or move it away",
    sqlite3.SQLITE_NOTADB: "it is not a linkspider store",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_CANTOPEN: "it, or a file beside it, cannot be opened",
    sqlite3.SQLITE_BUSY: "another program is writing to it",
}
_TRANSIENT = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CORRUPT,
)


class StoreHeld(LinkspiderError):
    """Another audit holds the store's lock."""

    def __init__(self, path: Path) -> None:
        self.run, process = _holder(path)
        holder = f"run {self.run} ({process})" if self.run else "another audit"
        super().__init__(f"the store {path} is held by {holder}")


class RunTable:
    """The base of a class that reads and writes one run's rows."""

    def __init__(self, db: Database, run_id: int) -> None:
        self._db, self._run = db, run_id

    def _exists(self, tables: str, condition: str, *values: object) -> bool:
        query = f"SELECT 1 FROM {tables} WHERE run_id = ? AND ({condition})"
        return self._db.execute(query, (self._run, *values)).fetchone() is not None


def explain(error: BaseException, path: Path) -> str | None:
    """Return what went wrong if the store's file is the cause, or None if the fault is ours."""
    advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    return f"cannot use the store {path}: {advice}" if advice else None


@contextlib.contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if (message := explain(error, path)) is None:
            raise
        is_transient = error.sqlite_errorcode & 0xFF in _TRANSIENT
        raise (LinkspiderError if is_transient else UsageError)(message) from error


@contextlib.contextmanager
def interruptible(db: Database, checkpoint: Callable[[], None]) -> Iterator[None]:
    """Call `checkpoint` often while statements run. If it raises, it must do so again."""
    db.set_progress_handler(checkpoint, _STEPS_BETWEEN_CHECKPOINTS)
    try:
        yield
    except sqlite3.OperationalError:
        checkpoint()  # SQLite drops the exception, and says only that it was interrupted.
        raise
    finally:
        db.set_progress_handler(None, 0)


def lock(path: Path, patience: float = 0.5) -> FileLock:
    """Lock the store. The system drops the lock when its holder dies, so it is never stale."""
    held = _lock_of(path)
    try:
        held.acquire(timeout=patience)  # A reader's probe holds it for an instant.
    except Timeout:
        raise StoreHeld(path) from None
    except OSError as error:
        raise UsageError(f"cannot write the store {path}: {error.strerror}") from error
    return held


def remove(path: Path) -> None:
    """Delete a store with the files beside it. Raise StoreHeld if an audit is using it."""
    held = lock(path)
    try:
        with (
            contextlib.closing(_connect(path, "mode=rw")) as db,
            contextlib.suppress(sqlite3.Error),
        ):
            if db.execute("PRAGMA application_id").fetchone()[0] not in (0, schema.APPLICATION_ID):
                raise UsageError(f"{path} is not a linkspider store, so it stays")
        for ending in ("", "-wal", "-shm", ".lock"):
            Path(f"{path}{ending}").unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot remove the store {path}: {error.strerror}") from error
    finally:
        held.release()


def restrict_to_owner(path: Path) -> None:
    """Make an open store private. SQLite gives its later logs the mode of the store."""
    for ending in ("", "-wal", "-shm"):
        private_files.restrict(Path(f"{path.resolve()}{ending}"))


def is_held(path: Path) -> bool:
    """Return whether an audit holds the store. This needs no right to write."""
    lock_file = _lock_of(path)
    try:
        if sys.platform == "win32":
            lock_file.acquire(timeout=0)
            lock_file.release()
        else:
            import fcntl

            with open(lock_file.lock_file, "rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:  # An audit would have made it.
        return False
    except OSError:  # It is locked, or we cannot tell and so believe the store.
        return True
    return False


def _lock_of(path: Path) -> FileLock:
    return FileLock(f"{path.resolve()}.lock", thread_local=False)


def open_for_writing(path: Path) -> Database:
    """Open and migrate a locked store. A transaction is always open: `commit` starts the next."""
    with explained(path), _closed_on_error(_connect(path, "mode=rwc")) as db:
        version = _version(db, path)
        db.execute("PRAGMA journal_mode = WAL")
        # With WAL, a power cut can then lose the last commits but cannot damage the file.
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA wal_autocheckpoint = 10000")
        _migrate(db, version)
        db.execute("BEGIN IMMEDIATE")
        return db


def _migrate(db: Database, version: int) -> None:
    for number, script in enumerate(schema.MIGRATIONS[version:], version + 1):
        db.executescript(
            f"BEGIN; {script}; PRAGMA application_id = {schema.APPLICATION_ID};"
            f" PRAGMA user_version = {number}; COMMIT;"
        )


def open_for_reading(path: Path) -> Database:
    """Open one snapshot of the store, whatever an audit writes meanwhile."""
    unlocked = read_only.unlocked_parameters(path)
    try:
        return _open_snapshot(path, unlocked)
    except LinkspiderError:
        if (now := read_only.unlocked_parameters(path)) == unlocked:
            raise
        return _open_snapshot(path, now)  # An audit has just made its log, or removed it.


def _open_snapshot(path: Path, unlocked: str | None) -> Database:
    stamp = migrated_copies.stamp_of(path)
    if copy := migrated_copies.take(path, stamp):
        copy.execute("BEGIN")
        return copy
    factory = read_only.UnlockedConnection if unlocked else Database
    with explained(path), _closed_on_error(_connect(path, unlocked or "mode=rw", factory)) as db:
        if isinstance(db, read_only.UnlockedConnection):
            db.watch(path)
        db.execute("BEGIN")
        if (version := _version(db, path)) == 0:
            raise UsageError(f"the store {path} holds no runs")
        if version == schema.VERSION:
            return db
        with contextlib.closing(db):
            copy = _migrated_copy(db, version, path)
        copy.stamp = stamp
        return copy


def _migrated_copy(db: Database, version: int, path: Path) -> migrated_copies.Copy:
    copy = migrated_copies.new(path)
    with _closed_on_error(copy):
        try:
            db.backup(copy)
            _migrate(copy, version)
        except sqlite3.OperationalError as error:
            raise LinkspiderError(
                f"cannot make a temporary copy of the older store {path}: {error}"
            ) from error
        copy.execute("BEGIN")
        return copy


def empty() -> Database:
    """Return a store with no runs, in memory."""
    db = sqlite3.connect(":memory:", isolation_level=None)
    _migrate(db, 0)
    db.execute("BEGIN")
    return db


def fit_cache(db: Database, urls: int) -> None:
    """Size the page cache to the indexes, which grow with the URLs. A small store needs little."""
    db.execute(f"PRAGMA cache_size = -{min(2_000 + urls // 3, 52_000)}")


def commit(db: Database) -> None:
    db.execute("COMMIT")
    db.execute("BEGIN IMMEDIATE")


def roll_back(db: Database) -> None:
    db.rollback()
    db.execute("BEGIN IMMEDIATE")


def _connect(path: Path, parameters: str, factory: type[Database] = Database) -> Database:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise LinkspiderError(
            f"SQLite 3.34 or newer is needed, and this Python has {sqlite3.sqlite_version};"
            " install linkspider with a Python that brings its own, such as uv's or conda's"
        )
    with contextlib.suppress(OSError):
        if path.stat().st_size == 1:  # SQLite would take it for empty, and overwrite it
            raise UsageError(f"cannot use the store {path}: it is not a linkspider store")
    uri = f"{path.resolve().as_uri()}?{parameters}"
    return sqlite3.connect(
        uri, uri=True, factory=factory, isolation_level=None, cached_statements=256
    )


def _version(db: Database, path: Path) -> int:
    db.execute("PRAGMA cache_size = -12000")
    (owner,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    is_empty = not version and not db.execute("SELECT 1 FROM sqlite_master").fetchone()
    if owner != schema.APPLICATION_ID and (owner or not is_empty):
        raise UsageError(f"cannot use the store {path}: it is not a linkspider store")
    if version > schema.VERSION:
        raise UsageError(
            f"cannot use the store {path}: a newer linkspider wrote it (schema {version},"
            f" and this one reads up to {schema.VERSION}); upgrade linkspider"
        )
    return int(version)


def _holder(path: Path) -> tuple[str | None, str]:
    """Return the run that is under way, and its process."""
    with contextlib.suppress(LinkspiderError), contextlib.closing(open_for_reading(path)) as db:
        query = "SELECT name, holder FROM runs WHERE state = 'running' ORDER BY active DESC"
        if row := db.execute(query).fetchone():
            return row[0], row[1]
    return None, ""


@contextlib.contextmanager
def _closed_on_error(db: Database) -> Iterator[Database]:
    try:
        yield db
    except BaseException:
        db.close()
        raise
