import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from harness.server import HANG, MISSING, links, redirect, status

from linkspider.core.records import Fault


def changes(result):
    return {result.short(f["url"]): f["change"] for f in result.findings}


def hours_pass(audit, hours):
    with closing(sqlite3.connect(audit.db)) as db, db:
        db.execute("UPDATE runs SET started = started - ?", (hours * 3600,))
        db.execute("UPDATE results SET checked_at = checked_at - ?", (hours * 3600,))
        db.execute("UPDATE history SET first_seen = first_seen - ?", (hours * 3600,))


def test_fixed_only_when_every_holder_was_read_and_none_holds_it(serve, audit):
    site = serve({"/": links("/a", "/b"), "/a": links("/gone"), "/b": links("/gone")})
    first = audit(site.url)
    hours_pass(audit, 24)
    site.pages |= {"/a": "", "/b": status(401)}
    assert audit(site.url).fixed == []
    site.pages["/b"] = links("/gone")
    again = audit(site.url)
    assert (changes(again), again.fixed) == ({"/gone": "known"}, [])
    assert again.findings[0]["first_seen"] < first.findings[0]["first_seen"]
    site.pages["/b"] = ""
    last = audit(site.url)
    assert last.report["fixed"] == [{"id": first.findings[0]["id"], "url": f"{site.url}/gone"}]
    assert (last.run["counts"]["fixed"], audit(site.url).fixed) == (1, [])


@pytest.mark.parametrize(
    "narrower",
    [
        {"max_depth": 0},
        {"exclude": "gone|/t$", "external": "skip"},
        {"no_crawl": "/a"},
        {"fragments": "off"},
        {"min_pages": 99},
    ],
    ids=str,
)
def test_narrower_run_fixes_nothing_and_makes_nothing_new(serve, elsewhere, audit, narrower):
    site = serve({"/": links("/a"), "/a": links("/gone", "/t#lost", elsewhere().url), "/t": ""})
    assert list(changes(audit(site.url)).values()) == ["new"] * 3
    assert audit(site.url, **narrower).fixed == []
    result = audit(site.url, fail_on="new")
    assert (result.code, list(changes(result).values())) == (0, ["known"] * 3)


def test_incomplete_run_fixes_nothing(serve, audit):
    site = serve({"/": links("/a")})
    audit(site.url)
    site.pages["/a"] = ""
    assert audit(site.url, min_pages=9).fixed == []
    assert audit(site.url).fixed == ["/a"]


def test_link_that_fails_in_other_ways_is_not_fixed_until_it_works(serve, audit):
    site = serve({"/": links("/deep/x")})
    audit(site.url)
    for page in (status(429), redirect("/"), MISSING):
        site.pages["/deep/x"] = page
        result = audit(site.url, retries=0)
        assert result.fixed == []
    assert changes(result) == {"/deep/x": "known"}
    site.pages["/deep/x"] = ""
    assert result.findings[0]["id"] in [entry["id"] for entry in audit(site.url).report["fixed"]]


def test_fragments_and_warnings_are_fixed_by_their_own_evidence(serve, audit):
    site = serve(
        {"/": links("/t#a", "/t#b", "/t#c", "/old"), "/t": "", "/old": redirect("/t", 301)}
    )
    audit(site.url)
    site.pages |= {"/": links("/t#a", "/t#c"), "/t": '<p id="a">'}
    result = audit(site.url)
    assert (result.fixed, changes(result)) == (["/old", "/t#a", "/t#b"], {"/t#c": "known"})


def test_finding_stays_new_across_a_resume(simulate):
    simulate.site.pages = {"/": links("/gone", "/blip", "/hang"), "/hang": Fault.TIMEOUT}
    first = simulate(max_time=1)
    assert changes(first) == {"/gone": "new", "/blip": "new"}
    simulate.site.pages |= {"/hang": "", "/blip": ""}
    result = simulate(fail_on="new")
    assert result.run["id"] == first.run["id"]
    assert (result.code, changes(result), result.fixed) == (1, {"/gone": "new"}, [])


def test_external_link_is_broken_after_three_failing_runs_over_two_days(serve, elsewhere, audit):
    other = elsewhere()
    site = serve({"/": links(f"{other.url}/x")})
    seen = []
    for page, hours in [(503, 50), (200, 1), (503, 1), (500, 1), (503, 47), (503, 1), (503, 1)]:
        other.pages["/x"] = status(page)
        result = audit(site.url, retries=0, fail_on="new")
        seen.append((result.rows[f"{other.url}/x"]["verdict"], result.code))
        hours_pass(audit, hours)
    assert seen == [
        ("unverified", 0),
        ("ok", 0),
        *[("unverified", 0)] * 3,
        ("broken", 1),
        ("broken", 0),
    ]


def test_baseline_needs_no_store(serve, audit):
    site = serve({"/": links("/old", "/mended", "/b"), "/b": links("/unread")})
    before = audit(site.url)
    shutil.copy(audit.folder / "report.json", baseline := audit.folder / "baseline.json")
    audit.db = audit.folder / "fresh.db"
    site.pages |= {"/mended": "", "/b": status(401)}
    result = audit(site.url, baseline=baseline, fail_on="new")
    assert (result.code, result.fixed) == (0, ["/mended"])
    assert result.finding("/old")["first_seen"] == before.finding("/old")["first_seen"]
    site.pages["/"] += links("/fresh")
    for _ in range(2):  # whatever the store has seen since
        result = audit(site.url, baseline=baseline, fail_on="new,internal")
        assert (result.code, changes(result)["/fresh"]) == (1, "new")


@pytest.mark.parametrize(
    "content", [b"", b"[]", b'{"schema": 1}', b'{"schema": 2}', b"\x1f\x8b", None]
)
def test_bad_baseline(audit, content):
    if content is not None:
        (audit.folder / "b.json").write_bytes(content)
    result = audit("localhost:1", baseline="b.json")
    assert (result.code, result.err.startswith("linkspider: baseline: ")) == (2, True)


def test_external_cache_spares_working_links_until_it_runs_out(serve, elsewhere, audit):
    other = elsewhere({"/ok": "", "/go": redirect("/ok")})
    site = serve({"/": links(*(other.url + name for name in ("/go", "/gone")))})
    asked = []
    for _ in range(3):
        other.log.clear()
        assert audit(site.url, external_cache="3h").rows[f"{other.url}/go"]["verdict"] == "ok"
        asked.append(sorted(other.asked))
        hours_pass(audit, 2)
    assert asked == [["/go", "/gone", "/ok"], ["/gone"], ["/go", "/gone", "/ok"]]


def test_keep_runs_drops_detail_and_keeps_history(serve, audit):
    site = serve()
    results = []
    for night in range(4):
        site.pages["/"] = links("/gone", f"mailto:{night}@b.test")
        results.append(audit(site.url, keep_runs=2))
        hours_pass(audit, 24)
    assert changes(results[-1]) == {"/gone": "known"}
    assert results[-1].findings[0]["first_seen"] < results[0].findings[0]["first_seen"]
    with closing(sqlite3.connect(audit.db)) as db:
        assert db.execute("SELECT count(*) FROM contents").fetchone() == (2,)
        assert db.execute("SELECT count(*) FROM urls WHERE url LIKE 'mailto:%'").fetchone() == (2,)
    old = audit.command("linkspider", "report", results[0].run["id"], "--db", audit.db)
    assert (old.code, "keep_runs" in old.err) == (2, True)
    audit.command("linkspider", "report", "previous", "--db", audit.db, "--report", "again.json")
    assert json.loads((audit.folder / "again.json").read_text())["findings"] == results[2].findings


@pytest.mark.parametrize(
    ("change", "options"),
    [
        ({"/a": redirect("/maintenance")}, {}),
        ({"/a": redirect("/a/", 301), "/a/": links("/dead")}, {"max_depth": 0}),
        ({"/a": "", "/b": links("/dead"), "/dead": status(401)}, {}),
    ],
    ids=["page away for now", "page moved and unread", "link moved and unverified"],
)
def test_link_that_is_still_dead_is_not_fixed(serve, audit, change, options):
    pages = {"/": links("/a", "/b"), "/a": links("/dead"), "/b": "", "/maintenance": ""}
    site = serve(pages)
    audit(site.url)
    site.pages |= change
    assert audit(site.url, **options).fixed == []
    site.pages = pages
    assert changes(audit(site.url)) == {"/dead": "known"}


def test_redirect_seen_only_as_an_inner_hop_is_not_fixed(serve, audit):
    site = serve(
        {
            "/": links("/a", "/x"),
            "/a": links("/old"),
            "/x": redirect("/old"),
            "/old": redirect("/a", 301),
        }
    )
    assert changes(audit(site.url)) == {"/old": "new"}
    assert audit(site.url, max_depth=0).fixed == []


def test_known_finding_is_new_again_when_its_ignore_entry_ends(serve, audit):
    site, config = serve({"/": links("/gone")}), audit.folder / "linkspider.toml"
    codes = []
    for text in ("", "[[ignore]]\nurl = 'gone'", "", ""):
        config.write_text(text)
        codes.append(audit(site.url, fail_on="new").code)
    assert codes == [1, 0, 1, 0]


def test_older_run_that_is_resumed_becomes_the_latest(serve, audit):
    site = serve({"/": links("/a"), "/a": HANG})
    audit(site.url, max_time=0.5)
    site.pages["/a"] = links("/gone")
    audit(site.url, max_depth=0)
    result = audit(site.url, keep_runs=1)
    assert ("Resuming" in result.err, list(result.broken)) == (True, ["/gone"])
    assert audit.command("linkspider", "report", "--db", audit.db).out == result.out


@pytest.mark.parametrize("by_baseline", [False, True])
@pytest.mark.parametrize("other", [{"remap": "/gone /"}, {"strip_params": "v"}])
def test_reading_a_page_in_another_way_fixes_nothing(serve, audit, other, by_baseline):
    site = serve({"/": links("/gone?v=1"), "/gone": "", "/?v=1": ""})
    (audit.folder / "first.json").write_text(audit(site.url).text)
    baseline = {"baseline": "first.json"} if by_baseline else {}
    assert audit(site.url, **other, **baseline).fixed == []
    assert changes(audit(site.url, **baseline)) == {"/gone?v=1": "known" if by_baseline else "new"}


def test_the_order_of_stripped_parameters_is_no_change(serve, audit):
    site = serve({"/": links("/gone")})
    audit(site.url, strip_params="a,b")
    site.pages["/"] = ""
    assert audit(site.url, strip_params="b,a").fixed == ["/gone"]


def test_a_run_without_the_browser_fixes_nothing_that_a_script_holds(serve, audit):
    site = serve({"/": "<script>document.write('<a href=/gone>x</a>')</script>"})
    assert changes(audit(site.url, render="yes")) == {"/gone": "new"}
    assert audit(site.url).fixed == []
    site.pages["/"] = ""
    assert audit(site.url, render="yes").fixed == ["/gone"]
