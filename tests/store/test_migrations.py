"""What earlier formats kept in other forms is the same after their migration."""

import json
import sqlite3
from contextlib import closing

import pytest
from harness.audits import ROOT

from linkspider.store.runs import snapshot


@pytest.fixture
def read(tmp_path):
    """Gives the first run of a format 2 store, after an update of its row."""

    def read(assignments, *values):
        path = tmp_path / "old.db"
        with closing(sqlite3.connect(path)) as db, db:
            db.executescript((ROOT / "tests/stores/v2.sql").read_text())
            db.execute(f"UPDATE runs SET {assignments} WHERE id = 1", values)
        before = path.read_bytes()
        with snapshot(path) as (_, runs):
            assert path.read_bytes() == before
            return next(run for run in runs if run.id == 1)

    return read


def test_renamed_keys_keep_their_values(read):
    old = {"meter": {"pages": 7}, "files": "ab", "seed_wall": "/in", "turned_away": True, "told": 0}
    saved = read("facts = ?", json.dumps(old)).saved
    assert saved.stats.pages == 7
    assert saved.files_digest == "ab"
    assert saved.seed_behind_sign_in == "/in"
    assert saved.credentials_refused is True
    assert saved.notified_broken == 0


def test_remarks_become_a_note(read):
    old = {"remarks": ["One.", 'A "second".'], "notes": {"pace": [1, "Slow."]}}
    notes = read("facts = ?", json.dumps(old)).saved.notes
    assert notes == {"pace": (1, "Slow."), "other": (2, 'One. A "second".')}


@pytest.mark.parametrize(
    ("state", "detail", "is_concluded"),
    [
        ("complete", None, True),
        ("incomplete", "stopped by SIGINT", True),
        ("incomplete", "the process was killed before it had findings. Run it again.", False),
        ("running", None, False),
    ],
)
def test_killed_run_is_told_from_one_that_ended(read, state, detail, is_concluded):
    assert read("state = ?, detail = ?", state, detail).is_concluded is is_concluded


@pytest.mark.parametrize("is_pruned", [False, True])
def test_links_are_counted(read, is_pruned):
    counts = read("pruned = ?", is_pruned).counts
    assert counts["broken_links"] == counts["broken"] + counts["missing_fragments"] > 0


def test_copy_serves_the_next_reader_until_the_store_changes(read, tmp_path):
    read("detail = 'first'")
    with snapshot(path := tmp_path / "old.db") as (one, _):
        pass
    with snapshot(path) as (again, _), snapshot(path) as (beside, _):
        assert again is one
        assert beside is not one
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE runs SET detail = ?", ("second" * 1000,))
    with snapshot(path) as (_, runs):
        assert runs[0].detail.startswith("second")
