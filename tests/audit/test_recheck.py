"""A recheck asks only about the open findings, and never stands for the whole site."""

import pytest
from harness.server import Page, links, status
from harness.simulation import SITE

from linkspider.app import rechecking
from linkspider.core.errors import UsageError

PAGES = {f"/p{n}": f"<title>{n}</title>" for n in range(30)}


@pytest.fixture
def site(simulate):
    simulate.site.pages = {
        "/": links(*PAGES), **PAGES, "/p1": links("/a", "/p9"), "/p2": links("/b"), "/p3": links("/c", "/p4#x"),
        "/sitemap.xml": Page(f"<urlset><url><loc>{SITE}/listed</loc></url><url><loc>{SITE}/p9</loc></url></urlset>", type="text/xml"),
    }  # fmt: skip
    assert len(simulate(exclude="/p8").broken) == 5
    simulate.site.log.clear()
    return simulate.site.pages


def recheck(simulate, *findings, **arguments):
    reports = {"report": "report.json,report.jsonl"}
    return simulate.run(
        rechecking.load(simulate.folder / "audit.db", reports | arguments, findings)
    )


def test_it_asks_the_findings_and_their_pages_and_records_the_fixes(simulate, site):
    site |= {"/a": "<title>a</title>", "/p2": "<title>2</title>", "/p4": "<p id=x>"}
    result = recheck(simulate)
    assert (set(result.fixed), set(result.broken), result.code) == (
        {"/a", "/b", "/p4#x"},
        {"/c", "/listed"},
        1,
    )
    assert set(simulate.site.asked) <= {
        "/",
        "/sitemap.xml",
        "/p1",
        "/p2",
        "/p3",
        "/p4",
        "/a",
        "/c",
        "/listed",
    }
    assert (result.run["recheck"], result.run["options"]["exclude"]) == (True, ["/p8"])
    after = simulate(exclude="/p8").run["counts"]
    assert (after["new"], after["fixed"]) == (0, 0)


def test_it_can_ask_about_one_finding(simulate, site):
    wanted = simulate(exclude="/p8").finding("/b")["id"]
    assert set(recheck(simulate, wanted).broken) == {"/b"}
    with pytest.raises(UsageError, match="no open finding has the id"):
        recheck(simulate, "none")


def test_it_is_no_measure_for_max_drop_and_pushes_no_audit_out(simulate, site):
    assert recheck(simulate, keep_runs=1).run["state"] == "complete"
    site["/"] = links("/p1")
    assert simulate(exclude="/p8").run["reason"] == "coverage_dropped"


def test_a_site_under_maintenance_fixes_nothing(simulate, site):
    simulate.site.pages, simulate.site.otherwise = {}, "<title>Back soon</title>"
    result = recheck(simulate)
    assert (result.code, set(result.fixed)) == (3, set())


def test_a_page_that_cannot_be_read_leaves_its_link_unconfirmed(simulate, site):
    site |= {"/p2": status(401), "/a": "<title>a</title>"}
    result = recheck(simulate)
    assert (result.code, result.run["reason"], set(result.fixed)) == (3, "unconfirmed", {"/a"})


def test_it_leaves_an_interrupted_audit_to_resume(simulate, site):
    assert simulate(exclude="/p8", kill_after=30, concurrency=1) is None
    recheck(simulate)
    assert "Resuming" in simulate(exclude="/p8").err


def test_it_needs_the_secrets_again(simulate):
    simulate.site.pages = {"/": links("/a")}
    simulate(cookie="a=b")
    with pytest.raises(UsageError, match="needs cookie again"):
        recheck(simulate)
    assert recheck(simulate, cookie="a=b").code == 1


def test_settings_for_cron_do_not_make_it_pass_in_silence(simulate, site):
    (simulate.folder / "linkspider.toml").write_text('quiet = true\nfail_on = ["new"]\n')
    result = recheck(simulate)
    assert (result.code, result.run["options"]["quiet"]) == (1, False)
    asked_for = recheck(simulate, quiet="yes", fail_on="new")
    assert (asked_for.code, asked_for.run["options"]["quiet"]) == (0, True)
