"""A store that cannot be written reads as it would if it could."""

import os
import shutil
import subprocess
import sys
from contextlib import closing

import httpx
import pytest
from harness.server import Page, links

from linkspider.core.errors import LinkspiderError
from linkspider.store import database, read_only
from linkspider.store.runs import snapshot

READ_ALL = """
import sys
from linkspider.app.cli import main
for sys.argv[1:] in (["runs"], ["report"], ["diff"], ["why", "/gone"]):
    print("exit", main(), flush=True)
"""


def on_read_only_mount(folder):
    script = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"'
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]


def in_read_only_folder(folder):
    for path in (*folder.iterdir(), folder):
        path.chmod(0o555)
    # Root keeps to the modes only once it has lost its capabilities.
    return ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


@pytest.fixture(params=[on_read_only_mount, in_read_only_folder])
def barred(request):
    """Gives the words to put before a command so that it cannot write in a folder."""
    folders = []

    def bar(folder):
        folders.append(folder)
        prefix = request.param(folder)
        trial = [*prefix, "test", "!", "-w", folder]
        if not shutil.which(trial[0]) or subprocess.run(trial, capture_output=True).returncode:
            pytest.skip(f"this machine does not let us run {trial[0]}")
        return prefix

    yield bar
    for folder in folders:
        folder.chmod(0o755)


@pytest.fixture
def stores(simulate):
    """`ended` has two runs. `killed` is a copy from within a third, which only its log holds."""
    folder = simulate.folder
    (folder / "ended").mkdir()
    db = folder / "ended/docs.db"
    for hrefs in (["/gone"], ["/gone", "/lost"]):
        simulate.site.pages = {"/": links(*hrefs)}
        simulate(db=db)
    shutil.copytree(folder / "ended", folder / "going")
    simulate.site.pages = {
        "/": Page(links("/a"), delay=1),
        "/a": lambda _: shutil.copytree(folder / "going", folder / "killed") and "",
    }
    simulate(db=folder / "going/docs.db")
    return folder


def read_all(audit, home, prefix=()):
    environment = audit.environment() | {"LINKSPIDER_HOME": str(home)}
    command = [*prefix, sys.executable, "-c", READ_ALL]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout


@pytest.mark.parametrize(
    ("name", "lost"),
    [("ended", []), ("killed", []), ("killed", ["shm", "lock"])],
    ids=["ended", "killed", "killed-and-copied"],
)
def test_every_command_reads_it(audit, stores, barred, name, lost):
    home = stores / name
    for suffix in lost:
        next(home.glob(f"*{suffix}")).unlink()
    expected = read_all(audit, shutil.copytree(home, stores / "writable"))
    before = {path: path.read_bytes() for path in home.iterdir()}
    shown = read_all(audit, home, barred(home))
    assert shown == expected
    assert ("interrupted" in shown, "running" in shown) == (name == "killed", False)
    assert [line[-1] for line in shown.splitlines() if line.startswith("exit")] == list("0010")
    assert {path: path.read_bytes() for path in home.iterdir()} == before


def test_audit_that_is_alive_is_still_shown_as_running(audit, stores, barred):
    path = stores / "killed/docs.db"
    with database.lock(path), closing(database.open_for_writing(path)):
        shown = read_all(audit, path.parent, barred(path.parent))
    assert ("running" in shown, "interrupted" in shown) == (True, False)


def test_serve_shows_it_and_says_why_it_starts_no_audit(audit, stores, barred, serve):
    home = stores / "killed"
    (home / "docs.db-shm").unlink()
    shutil.copy(stores / "ended/docs.db", home / "other.db")
    command = [*barred(home), sys.executable, "-m", "linkspider", "serve", "--port=0"]
    environment = audit.environment() | {"LINKSPIDER_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[-1]
            sites = httpx.get(f"{url}api/sites", trust_env=False).json()
            refused = httpx.post(f"{url}api/runs", json={"seed": serve().url}, trust_env=False)
        finally:
            server.kill()
    assert [site["latest"]["reason"] for site in sites["items"]] == ["interrupted", None]
    cause = refused.json()["detail"]
    assert (refused.status_code, cause.startswith("cannot"), str(home) in cause) == (
        503,
        True,
        True,
    )
    assert "Read-only file system" in cause or "Permission denied" in cause


def test_reader_with_no_locks_says_when_an_audit_wrote_under_it(stores, simulate, monkeypatch):
    path, simulate.site.pages = stores / "ended/docs.db", {"/": ""}
    with snapshot(path):  # A reader that has locks is left alone.
        simulate(db=path)
    monkeypatch.setattr(read_only.os, "access", lambda *_: False)
    with pytest.raises(LinkspiderError, match="changed while it was read"), snapshot(path):
        monkeypatch.undo()
        simulate(db=path)
