"""Trouble that leaves the seed well, or that hides from a plain comparison of pages."""

import pytest
from harness.server import MISSING, Page, links, redirect, sitemap, status, text
from harness.simulation import SITE
from harness.trouble import Site

HOUR = 3_600


def in_sections(names, answer):
    return lambda request: answer(request) if request.target.startswith(names) else None


@pytest.mark.parametrize(
    "answer",
    [lambda r: f"<title>Back soon</title>{links(r.target)}", lambda r: ""],
    ids=["maintenance", "empty"],
)
def test_section_under_maintenance_fixes_nothing(simulate, site, answer):
    simulate()
    site.trouble = in_sections(("/s1/p",), answer)
    result = simulate()
    assert (result.report["fixed"], result.note_counts) == ([], {"replaced": 12})


def test_most_of_a_site_under_maintenance_is_incomplete(simulate, site):
    simulate()
    site.trouble = in_sections(("/s1/p", "/s2/p", "/s3/p"), lambda r: "<title>Back soon")
    result = simulate()
    assert (result.code, result.run["reason"], result.report["fixed"]) == (
        3,
        "coverage_dropped",
        [],
    )
    assert len(simulate(max_drop="none").report["fixed"]) == 36


def test_section_whose_links_were_all_mended_has_them_fixed(simulate, site):
    simulate()
    site.dead = {page for page in site.dead if not page.startswith("/s1/")}
    result = simulate()
    assert (len(result.report["fixed"]), result.note_counts) == (12, {})


def test_dead_url_that_is_cut_off_is_not_fixed(simulate):
    simulate.site.pages = {"/": links("/a")}
    simulate()
    simulate.site.pages["/a"] = Page("<title>Half", is_cut_off=True)
    assert simulate().report["fixed"] == []


@pytest.mark.parametrize(
    "answer",
    [
        lambda r: redirect("http://status.test/", 301),
        lambda r: f"<title>Back soon ({r.began})</title>",
    ],
    ids=["301", "id in the title"],
)
def test_maintenance_from_the_first_request(simulate, site, answer):
    simulate()
    site.spoil(answer, after=0)
    result = simulate()
    assert (result.code, result.report["fixed"]) == (3, [])


def test_resumes_that_get_no_further_do_not_keep_a_run_alive(simulate, site):
    site.spoil(lambda request: status(502), after=25)
    first, ids = simulate().run["id"], []
    for _ in range(3):
        simulate.clock.seconds += 5 * HOUR
        ids.append(simulate().run["id"])
    assert [each == first for each in ids] == [True, True, False]


@pytest.mark.parametrize(
    ("robots", "is_kept"),
    [
        (status(403), True),
        (Page("<title>Back soon"), True),
        (redirect("/sorry"), True),
        (redirect("/gone"), True),
        (MISSING, False),
        (text("User-agent: *\nDisallow:"), False),
    ],
    ids=["403", "page", "redirect", "dead redirect", "removed", "rewritten"],
)
def test_sitemap_outlives_a_robots_txt_that_cannot_be_read(simulate, robots, is_kept):
    simulate.site.pages = {
        "/": "<title>Home",
        "/sorry": "<title>Sorry",
        "/robots.txt": text(f"Sitemap: {SITE}/map.xml"),
        "/map.xml": sitemap(f"{SITE}/unlinked"),
        "/unlinked": links("/dead"),
    }
    simulate()
    simulate.site.pages["/robots.txt"] = robots
    assert ("/dead" in simulate().broken) is is_kept


def test_one_url_that_asks_for_a_long_wait_does_not_end_the_run(simulate, site):
    simulate.site.pages["/s0/p3"] = status(503, Retry_After=HOUR)
    result = simulate()
    assert (result.code, site.dead_links - set(result.broken)) == (1, {"/dead/s0/p3"})
    assert "/s0/p3" in result.broken | result.unverified


def test_quota_for_each_minute_is_waited_for_every_time(simulate):
    site, used = Site(sections=8), {}
    simulate.site.otherwise = site.answer

    def quota(request):
        used[minute] = used.get(minute := request.began // 60, 0) + 1
        return status(429) if used[minute] > 25 else None

    site.trouble = quota
    result = simulate()
    assert (result.code, set(result.broken), result.unverified) == (1, site.dead_links, {})


def test_pages_behind_a_sign_in_are_counted_as_unread(simulate):
    simulate.site.pages = {"/": links("/a"), "/a": redirect("/login?next=/a")}
    simulate.site.pages["/login?next=/a"] = "<title>Sign in"
    assert simulate().note_counts == {"unverified_pages": 1}


def test_resume_is_refused_where_private_pages_now_answer_404(simulate, site):
    assert simulate(cookie="id=good", kill_after=50, per_host=1) is None
    site.trouble = lambda request: None if request.target == "/" else MISSING
    result = simulate(cookie="id=stale")
    assert (result.code, result.run["reason"]) == (3, "login_failed")
