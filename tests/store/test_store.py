import json
import os
import re
import resource
import sqlite3
import stat
from contextlib import closing

import pytest
from harness.audits import ROOT
from harness.server import HANG, links

from linkspider.store import schema


def query(path, sql):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql).fetchall()


def limited(kind, most):
    return lambda: resource.setrlimit(kind, (most, most))


def test_second_audit_names_the_holder_and_leaves_its_reports_alone(serve, audit):
    site = serve({"/": links("/hang"), "/hang": HANG})
    first = audit.start(site.url, timeout=600)
    site.wait_for(4)
    second = audit(site.url)
    assert (second.code, second.text, len(site.log)) == (3, "", 4)
    assert f"process {first.pid} on" in second.err
    first.kill()
    audit.finish(first)
    site.pages["/hang"] = ""
    assert audit(site.url).code == 0


def newer(path):
    query(path, f"PRAGMA user_version = {schema.VERSION + 1}")


def foreign(path):
    path.unlink()
    query(path, "CREATE TABLE customers (name)")


def damaged(path):
    data = path.read_bytes()
    path.write_bytes(data[:100] + b"\xff" * (len(data) - 100))


@pytest.mark.parametrize(
    ("spoil", "code", "cause"),
    [
        (newer, 2, "a newer linkspider wrote it"),
        (foreign, 2, "not a linkspider store"),
        (lambda path: path.write_text("my notes\n" * 99), 2, "not a linkspider store"),
        (lambda path: path.write_text("x"), 2, "not a linkspider store"),
        (damaged, 3, "damaged"),
    ],
)
def test_unusable_store_is_refused_and_left_as_it_is(serve, audit, spoil, code, cause):
    site = serve({"/": ""})
    audit(site.url)
    spoil(audit.db)
    before = audit.db.read_bytes()
    site.log.clear()
    result = audit(site.url)
    assert (result.code, site.log, result.err.count("\n")) == (code, [], 1)
    assert cause in result.err
    assert audit.db.read_bytes() == before


def test_read_only_folder(serve, audit):
    folder = audit.folder / "locked"
    folder.mkdir(mode=0o555)
    # No mode stops root, but nobody can make a file in /sys.
    db = "/sys/audit.db" if os.geteuid() == 0 else folder / "audit.db"
    result = audit(serve().url, db=db)
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert f"cannot write the store {db}" in result.err


def test_full_disk_is_an_error_and_loses_nothing(serve, audit):
    site = serve({"/": links("/gone")})
    earlier = audit(site.url).run["id"]
    names = [f"/p{n}" for n in range(300)]
    site.pages |= {
        name: links(*(f"mailto:{os.urandom(60).hex()}" for _ in range(30))) for name in names
    }
    site.pages["/"] = links("/gone", *names)
    command = [
        "linkspider",
        "check",
        site.url,
        "--db",
        audit.db,
        "--report",
        "report.json,report.jsonl",
    ]
    full = audit.command(*command, preexec_fn=limited(resource.RLIMIT_FSIZE, 1_000_000))
    assert (full.code, full.run["reason"]) == (3, "error")
    assert "disk" in full.out
    assert set(full.broken) <= {"/gone"}
    assert query(audit.db, "PRAGMA integrity_check") == [("ok",)]
    assert query(audit.db, "SELECT name, state FROM runs")[0] == (earlier, "complete")
    result = audit(site.url)
    assert (list(result.broken), result.run["counts"]["pages"]) == (["/gone"], 301)


def test_few_file_descriptors_make_no_false_finding(serve, elsewhere, audit):
    others = [elsewhere({"/": ""}) for _ in range(60)]
    site = serve({"/": links(*(other.url for other in others))})
    few = audit.command(
        "linkspider", "check", site.url, preexec_fn=limited(resource.RLIMIT_NOFILE, 45)
    )
    assert (few.code, "ulimit" in few.err, "No broken links." in few.out) == (0, True, True)
    none = audit.command(
        "linkspider", "check", site.url, preexec_fn=limited(resource.RLIMIT_NOFILE, 25)
    )
    assert (none.code, "too few file descriptors" in none.err) == (3, True)


def test_running_out_of_descriptors_part_way_is_our_error(serve, elsewhere, audit):
    def squeeze(request):
        resource.prlimit(process.pid, resource.RLIMIT_NOFILE, (3, 1000))
        return links(other.url)

    other = elsewhere({"/": ""})
    process = audit.start(serve({"/": links("/a"), "/a": squeeze}).url, report=None)
    result = audit.finish(process)
    assert result.code == 3
    assert "too many open files" in result.out
    assert "Broken" not in result.out


def test_unchanged_pages_are_stored_once(serve, audit):
    site = serve({"/": links("/a", "/b"), "/a": links("/b"), "/b": ""})
    audit(site.url)
    site.pages["/b"] = links("/a")
    audit(site.url)
    assert query(audit.db, "SELECT count(*) FROM contents") == [(4,)]
    assert query(audit.db, "PRAGMA user_version") == [(schema.VERSION,)]


@pytest.mark.parametrize(
    "dump", sorted((ROOT / "tests/stores").glob("*.sql")), ids=lambda path: path.stem
)
def test_store_of_a_released_version_opens_whole(serve, audit, dump):
    """These files are never regenerated. A later version may add fields, and may lose none."""

    def covers(new, old):
        if isinstance(old, dict):
            return all(key in new and covers(new[key], value) for key, value in old.items())
        return (
            len(new) == len(old) and all(map(covers, new, old))
            if isinstance(old, list)
            else new == old
        )

    with closing(sqlite3.connect(audit.db)) as db:
        db.executescript(dump.read_text())
    report = json.loads(dump.with_suffix(".json").read_text())
    rows = [json.loads(line) for line in dump.with_suffix(".jsonl").read_text().splitlines()]
    as_it_is = audit.command(
        "linkspider", "report", "--db", audit.db, "--report", "report.json,report.jsonl"
    )
    assert covers(as_it_is.report, report)
    assert audit(serve({"/": ""}).url).code == 0
    read = audit.command(
        "linkspider",
        "report",
        report["run"]["id"],
        "--db",
        audit.db,
        "--report",
        "report.json,report.jsonl",
    )
    assert covers(read.report, report)
    assert covers(list(read.rows.values()), rows)
    assert (
        '"to 2"'
        in audit.command(
            "linkspider", "why", "/gone", "--db", audit.db, "--run", report["run"]["id"]
        ).out
    )


def test_no_statement_needs_more_than_sqlite_3_34():
    """RHEL 9 has that version, and most machines that run these tests have a later one."""
    later = (
        r"RETURNING|ON CONFLICT\s+DO UPDATE|MATERIALIZED|DROP COLUMN|->>|(RIGHT|FULL) JOIN|STRICT"
    )
    files = (ROOT / "linkspider/store").glob("*.py")
    assert [path.name for path in files if re.search(later, path.read_text())] == []


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def usual_umask():
    earlier = os.umask(0o022)
    yield
    os.umask(earlier)


def test_store_of_a_signed_in_run_is_private_while_it_is_written(serve, audit, usual_umask):
    site = serve({"/": links("/hang"), "/hang": HANG})
    audit.start(site.url, timeout=600, cookie="s=1")
    site.wait_for(4)
    files = [audit.db.with_name(audit.db.name + ending) for ending in ("", "-wal", "-shm")]
    assert list(map(mode_of, files)) == [0o600] * 3


def test_store_stays_shared_until_a_run_signs_in(simulate, usual_umask):
    store = simulate.folder / "audit.db"
    simulate()
    assert mode_of(store) == 0o644
    simulate(auth="a:b")
    assert mode_of(store) == 0o600
    store.chmod(0o644)  # An earlier release left it so.
    simulate()
    assert mode_of(store) == 0o600


def test_data_folder_is_private_only_if_we_make_it(serve, audit, usual_umask):
    site, home = serve({"/": ""}), audit.folder / "home"
    audit(site.url, db=None)
    assert mode_of(home) == 0o700
    home.chmod(0o750)
    audit(site.url, db=None)
    assert mode_of(home) == 0o750
