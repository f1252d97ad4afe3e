"""Runs share their findings' sources."""

import sqlite3
from contextlib import closing

import pytest
from harness.audits import ROOT
from harness.server import MISSING, links

from linkspider.store import database
from linkspider.store.runs import snapshot
from linkspider.store.views import RunView

PAGES = [f"/page/{n}" for n in range(200)]
MENU = [f"/gone/{n}" for n in range(40)]


def rows(simulate, table="source_rows"):
    with closing(sqlite3.connect(simulate.folder / "audit.db")) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def stored_sources(path):
    """Return the sources of each finding of each run."""
    with snapshot(path) as (db, runs):
        views = [RunView(db, run) for run in runs]
        return [[list(view.sources(finding)) for finding in view.findings()] for view in views]


def test_second_audit_stores_only_the_sources_that_changed(simulate):
    store = simulate.folder / "audit.db"
    simulate.site.pages = {"/": links(*PAGES)} | dict.fromkeys(PAGES, links(*MENU))
    results = [simulate()]
    size = store.stat().st_size
    results.append(simulate())
    assert (rows(simulate), store.stat().st_size < 1.2 * size) == (8_000, True)
    simulate.site.pages["/page/100"] = "\n" + links(*MENU)
    results.append(simulate())
    assert 8_000 < rows(simulate) < 8_000 * 1.4
    assert stored_sources(store) == [[f["sources"] for f in each.findings] for each in results]
    assert results[1].findings != results[2].findings


def test_pruning_frees_only_the_sources_that_no_run_has(simulate):
    for night in range(4):
        simulate.site.pages = {"/": links("/always", f"/night{night}")}
        result = simulate(keep_runs=2)
    assert (rows(simulate), rows(simulate, "source_groups")) == (3, 3)
    assert result.sources("/always") == ["/"]


def test_resumed_run_frees_the_sources_of_its_earlier_conclusion(simulate):
    simulate.site.pages = {"/": links("/gone", *PAGES)} | dict.fromkeys(PAGES[:50], links("/gone"))
    simulate.site.otherwise = lambda request: "" if request.target in PAGES else MISSING
    stopped = simulate(max_time=0.1, per_host=1)
    assert 1 < rows(simulate) == len(stopped.sources("/gone")) < 51
    assert (simulate().run["id"], rows(simulate)) == (stopped.run["id"], 51)


@pytest.mark.parametrize("name", ["v1", "v2"])
def test_migration_keeps_every_source_of_every_run(tmp_path, name):
    path = tmp_path / "audit.db"
    with closing(sqlite3.connect(path)) as db:
        db.executescript((ROOT / f"tests/stores/{name}.sql").read_text())
        ((count,),) = db.execute("SELECT count(*) FROM sources")
    dump = path.read_bytes()
    before = stored_sources(path)
    assert (path.read_bytes(), sum(len(listed) for run in before for listed in run)) == (
        dump,
        count,
    )
    database.open_for_writing(path).close()
    assert stored_sources(path) == before
