import random
import signal
import sqlite3
import time
from contextlib import closing
from itertools import pairwise

import pytest
from harness.graphs import Graph, answers_of
from harness.server import HANG, MISSING, Page, links, sitemap


@pytest.mark.parametrize(
    ("seed", "bound"), [(1, {}), (2, {}), (3, {"max_depth": 6}), (4, {"max_pages": 110})], ids=str
)
def test_killed_at_random_points_it_ends_like_an_unbroken_run(serve, audit, seed, bound):
    graph, rng = Graph(seed, size=220, delay=0.06, flaky=4), random.Random(seed)
    site = serve(otherwise=graph.answer)
    kills = []
    for _ in range(4):
        process = audit.start(site.url, **bound)
        site.wait_for(len(site.log) + rng.randint(1, 28))
        time.sleep(rng.random() * 0.03)
        process.kill()
        kills.append(time.monotonic())
        assert audit.finish(process).code == -signal.SIGKILL
    result = audit(site.url, **bound)
    assert "Resuming run" in result.err
    assert answers_of(result) == graph.solve(**bound)

    audit.db = audit.folder / "unbroken.db"
    # A kill amid dead links leads to a check for an outage: the seed again, and then one sample.
    samples = [b for a, b in pairwise(site.log) if a.target == "/" and a.repeat and b.repeat]
    repeated = [
        [request for request in site.requests(url) if request not in samples][:-1]
        for url in graph.links.keys() - {"/", *graph.flaky}
    ]
    unbroken = audit(site.url, **bound)
    assert result.run["counts"] == unbroken.run["counts"]
    assert [f | {"first_seen": 0} for f in result.findings] == [
        f | {"first_seen": 0} for f in unbroken.findings
    ]
    for request in (request for requests in repeated for request in requests):
        assert min(abs(kill - request.began) for kill in kills) < 1.5, request.target


def hanging_site(serve):
    site = serve({"/": links("/gone", "/a", "/hang"), "/a": "", "/hang": HANG, "/alone": ""})
    site.pages["/sitemap.xml"] = sitemap(f"{site.url}/alone")
    return site


def wait_until_it_hangs(site):
    site.wait_for(6)
    time.sleep(0.5)


@pytest.mark.parametrize("settings", [None, {}], ids=["check", "crawl"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal_drops_what_hangs_reports_and_says_how_to_resume(serve, audit, number, settings):
    site = hanging_site(serve)
    process = audit.start(site.url, settings=settings, timeout=600)
    wait_until_it_hangs(site)
    process.send_signal(number)
    result = audit.finish(process)
    assert (result.code, result.run["state"], result.run["reason"]) == (
        3,
        "incomplete",
        "interrupted",
    )
    assert (list(result.broken), result.unverified, result.warnings) == (["/gone"], {}, {})
    assert "Run the same command to resume" in result.out

    site.pages |= {"/hang": "", "/gone": ""}
    resumed = audit(site.url, per_host=1)
    assert (resumed.code, resumed.run["id"]) == (0, result.run["id"])
    assert resumed.warnings == {"/alone": "orphan"}
    # A dead link that turns into an empty page is believed once the seed is seen to be well.
    assert site.asked == {"/": 3, "/a": 1, "/gone": 2, "/hang": 2, "/alone": 2}


def test_second_signal_stops_at_once_with_the_store_intact(serve, audit):
    site = hanging_site(serve)
    process = audit.start(site.url, timeout=600)
    wait_until_it_hangs(site)
    process.send_signal(signal.SIGINT)
    process.send_signal(signal.SIGTERM)
    result = audit.finish(process)
    assert (result.code, result.text) == (3, "")
    site.pages["/hang"] = ""
    assert list(audit(site.url).broken) == ["/gone"]
    assert site.asked["/a"] == 1


def test_max_time_counts_for_each_invocation(serve, audit):
    names = [f"/p{n}" for n in range(24)]
    site = serve({"/": links(*names)}, otherwise=Page(MISSING.body, 404, delay=0.1))
    results = [audit(site.url, max_time=1, per_host=1)]
    while results[-1].code == 3 and len(results) < 20:
        assert results[-1].run["reason"] == "max_time"
        results.append(audit(site.url, max_time=1, per_host=1))
    assert len(results) > 2
    assert set(results[-1].broken) == set(names)
    assert len({result.run["id"] for result in results}) == 1


@pytest.mark.parametrize("change", [{"resume": "no"}, {"max_depth": 5}, "age", "finished"], ids=str)
def test_what_starts_a_new_run(serve, audit, change):
    site = hanging_site(serve)
    first = audit(site.url, max_time=0.5)
    site.pages["/hang"] = ""
    if change == "age":
        with closing(sqlite3.connect(audit.db)) as db, db:
            db.execute("UPDATE runs SET active = active - 7 * 86400")
    elif change == "finished":
        audit(site.url, resume="no")
    second = audit(site.url, **change if isinstance(change, dict) else {})
    assert first.run["reason"] == "max_time"
    assert second.run["id"] != first.run["id"]


def test_resumed_run_gets_its_cookies_again(serve, audit):
    site = serve({"/": Page(links("/a"), headers={"Set-Cookie": "s=1"}), "/a": HANG})
    audit(site.url, max_time=0.5)
    site.pages["/a"] = lambda request: Page(status=200 if "cookie" in request.headers else 403)
    result = audit(site.url)
    assert ("Resuming" in result.err, result.code, result.findings) == (True, 0, [])
