"""The store's log is copied into its file while the findings are worked out."""

import shutil
import sqlite3
from contextlib import closing

from linkspider.store import database


def urls_in(path):
    with closing(sqlite3.connect(path)) as db:
        return [url for (url,) in db.execute("SELECT url FROM urls ORDER BY id")]


def test_only_what_is_committed_reaches_the_file_and_the_writer_goes_on(tmp_path):
    path, copy = tmp_path / "a.db", tmp_path / "copy.db"
    with closing(database.open_for_writing(path)) as db:
        db.execute("INSERT INTO urls (url) VALUES ('committed')")
        database.commit(db)
        with database.flushing_log(path):
            db.execute("INSERT INTO urls (url) VALUES ('open')")
        shutil.copy(path, copy)
        database.commit(db)
    assert urls_in(copy) == ["committed"]
    assert urls_in(path) == ["committed", "open"]


def test_store_that_cannot_be_opened_again_is_left_for_closing(tmp_path):
    path, moved = tmp_path / "a" / "a.db", tmp_path / "b" / "a.db"
    path.parent.mkdir()
    with closing(database.open_for_writing(path)) as db:
        db.execute("INSERT INTO urls (url) VALUES ('kept')")
        path.parent.rename(moved.parent)
        with database.flushing_log(path):
            database.commit(db)
    assert urls_in(moved) == ["kept"]
