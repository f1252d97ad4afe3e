"""A run that is cancelled while its findings are worked out."""

import signal
import sqlite3
from contextlib import closing

import pytest
from harness.dashboard import until
from harness.server import links, redirect
from harness.simulation import Simulation

from linkspider.findings import analysis, final_verdicts, history
from linkspider.reports import formats
from linkspider.store import database
from linkspider.store.runs import snapshot

DEAD = [f"/gone{n}" for n in range(300)]
BEFORE = {"/": links("/mended", "/known")}
NOW = {"/": links("/mended", "/known", "/old", "/mended#x", *DEAD), "/mended": ""}
NOW["/old"] = redirect("/mended", 301)


def second_run(simulate):
    simulate.site.pages = BEFORE
    simulate()
    simulate.site.pages = NOW
    return simulate(keep_runs=1)


def cancel_at(patch, simulate, module, name, seconds_for_each_look):
    """Cancel the second run as this step begins, and let time pass from then on."""
    step, clock = getattr(module, name), simulate.clock

    def later():
        clock.seconds += seconds_for_each_look
        return clock.seconds

    def cancelling(*arguments):
        if simulate.site.pages is NOW:
            (simulate.folder / "audit.db.cancel").touch()
            patch.setattr(clock, "monotonic", later)
        return step(*arguments)

    patch.setattr(module, name, cancelling)


def outcome(result):
    findings = [finding | {"first_seen": None} for finding in result.findings]
    return result.code, findings, result.report["fixed"], result.run["counts"], result.lineage


@pytest.mark.parametrize(
    "step",
    [(final_verdicts, "apply"), (analysis, "analyse"), (history, "compare"), (formats, "write")],
    ids=lambda step: step[1],
)
def test_long_conclusion_is_given_up_and_resumed(simulate, monkeypatch, tmp_path_factory, step):
    unbroken = second_run(Simulation(tmp_path_factory.mktemp("unbroken")))
    with monkeypatch.context() as patch:
        cancel_at(patch, simulate, *step, seconds_for_each_look=2)
        stopped = second_run(simulate)
    detail = "cancelled before it had findings. Run the same command to resume."
    assert (stopped.code, stopped.findings) == (3, [])
    assert (stopped.run["reason"], stopped.run["detail"]) == ("interrupted", detail)
    with snapshot(simulate.folder / "audit.db") as (_, (first, second)):
        assert (first.pruned, second.is_concluded, second.detail) == (False, False, detail)
    assert not list(simulate.folder.glob(".*.tmp"))
    resumed = simulate(keep_runs=1)
    assert (resumed.run["id"], outcome(resumed)) == (stopped.run["id"], outcome(unbroken))


def test_short_conclusion_is_finished(simulate, monkeypatch):
    cancel_at(monkeypatch, simulate, analysis, "analyse", seconds_for_each_look=0.001)
    result = second_run(simulate)
    assert (result.code, result.run["state"], len(result.broken)) == (1, "complete", 302)


@pytest.mark.parametrize(
    ("settings", "number"), [(None, signal.SIGINT), ({}, signal.SIGTERM)], ids=["check", "crawl"]
)
def test_signal_stops_a_statement_that_would_never_end(serve, audit, settings, number):
    def execute(sql):
        with closing(sqlite3.connect(audit.db)) as db, db:
            return db.execute(sql).fetchall()

    database.open_for_writing(audit.db).close()
    execute(
        """CREATE TRIGGER endless AFTER INSERT ON findings BEGIN
           SELECT count(*) FROM (WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT * FROM n);
           END"""
    )
    process = audit.start(serve({"/": links("/gone")}).url, settings)
    until(lambda: execute("SELECT 1 FROM runs WHERE saved LIKE '%working out the findings%'"))
    process.send_signal(number)
    result = audit.finish(process)
    assert (result.code, result.run["reason"]) == (3, "interrupted")
    assert f"stopped by {number.name} before it had findings. Run the same" in result.out
