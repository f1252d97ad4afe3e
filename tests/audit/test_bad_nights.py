"""On a troubled site, a run is right or says that it is incomplete."""

import random
from collections import Counter

import pytest
from harness.server import MISSING, Page, links, redirect, sitemap, status
from harness.simulation import SITE
from harness.trouble import REFUSALS, TROUBLES, Site

from linkspider.audit.policies.pacing import Pace
from linkspider.core.records import Fault

DAY = 86_400
NAMES = [f"/p{n}" for n in range(60)]


@pytest.fixture
def site(simulate):
    site = Site()
    simulate.site.otherwise = site.answer
    return site


def fixed(result):
    return {result.short(each["url"]) for each in result.report["fixed"]}


def notes(result):
    return {note["kind"]: note["count"] for note in result.run["notes"]}


@pytest.mark.parametrize("has_past", [False, True], ids=["first", "second"])
@pytest.mark.parametrize("name", TROUBLES)
def test_lasting_trouble_is_taken_back_and_the_run_resumes(simulate, site, name, has_past):
    answer, reason = TROUBLES[name]
    if has_past:
        simulate()
    site.spoil(answer, after=25)
    bad = simulate()
    assert (bad.code, bad.run["reason"], fixed(bad)) == (3, reason, set())
    assert set(bad.broken) <= site.dead_links
    assert not bad.unverified or name == "long wait"
    site.trouble = None
    good = simulate()
    assert (good.run["id"], set(good.broken), good.unverified) == (
        bad.run["id"],
        site.dead_links,
        {},
    )
    assert (good.run["counts"]["pages"], fixed(good), set(notes(good))) == (53, set(), {"resumed"})


@pytest.mark.parametrize("name", sorted(TROUBLES.keys() - {"long wait"}))
def test_short_trouble_is_waited_out(simulate, site, name):
    site.spoil(TROUBLES[name][0], after=25, seconds=4)
    result = simulate()
    assert (result.code, set(result.broken), result.unverified) == (1, site.dead_links, {})


@pytest.mark.parametrize("name", ["maintenance", "401", "redirect", "cut off"])
def test_trouble_that_begins_with_two_sections_left_to_read(simulate, name):
    site = Site(sections=2)
    simulate.site.otherwise = site.answer
    site.spoil(TROUBLES[name][0], after=3)
    assert simulate().run["reason"] == TROUBLES[name][1]


def test_site_that_loses_all_its_pages_part_way_has_no_dead_links_for_it(simulate, site):
    site.spoil(lambda request: MISSING, after=25)
    result = simulate()
    assert (result.run["reason"], result.findings) == ("site_degraded", [])


@pytest.mark.parametrize("name", ["maintenance", "themed", "empty", "redirect"])
def test_small_site_that_is_in_trouble_from_the_start(simulate, name):
    site = Site(sections=2, pages=2)
    simulate.site.otherwise = site.answer
    simulate()
    site.spoil(TROUBLES[name][0], after=0)
    bad = simulate()
    assert (bad.run["reason"], fixed(bad)) == ("site_degraded", set())
    assert "max_drop=none" in bad.run["detail"]
    site.spoil(TROUBLES[name][0], after=0, seconds=3)
    assert set(simulate().broken) == site.dead_links


def test_site_that_has_become_one_shell_is_accepted_with_max_drop_none(simulate, site):
    simulate()
    simulate.site.pages = dict.fromkeys(["/app.js", "/app2.js"], Page("", type="text/javascript"))
    site.trouble = lambda request: "<title>App</title><script src=/app.js></script>"
    assert simulate().code == 3
    accepted = simulate(max_drop="none")
    assert (accepted.code, fixed(accepted), notes(accepted)["script_shell"]) == (0, set(), 1)
    site.trouble = lambda request: "<title>App 2</title><script src=/app2.js></script>"
    assert simulate().code == 0


@pytest.mark.parametrize(
    "page",
    [
        status(401),
        redirect("/login"),
        redirect("/"),
        "",
        "<p>Thin",
        Page("a", type="text/plain"),
        MISSING,
    ],
    ids=["401", "sign-in", "home", "empty", "thin", "text", "404"],
)
def test_many_like_answers_on_a_healthy_site_are_no_outage(simulate, page):
    names = [f"/p{n}" for n in range(300)]
    simulate.site.pages = {"/": links(*names), "/login": ""} | dict.fromkeys(names, page)
    for _ in range(2):
        simulate.site.log.clear()
        assert simulate().run["state"] == "complete"
        assert simulate.site.asked.total() < 320
    assert simulate.clock.seconds < 5


def test_site_whose_every_page_is_the_same_is_no_outage(simulate):
    simulate.site.otherwise = f"<title>App</title><script></script>{links(*NAMES)}"
    assert [simulate().run["state"] for _ in range(2)] == ["complete"] * 2


def test_new_home_page_and_mended_links_are_believed(simulate, site):
    simulate()
    site.tree["/"], site.dead = site.tree["/"][:3], set(site.pages[24:])
    simulate.site.pages = {f"/dead{page}": redirect(page) for page in site.pages[24:36]}
    simulate.site.pages["/"] = f"<title>A new look</title>{links(*site.tree['/'])}"
    result = simulate()
    assert (result.code, len(fixed(result))) == (0, 36)


def test_healthy_site_is_asked_for_nothing_twice(simulate, site):
    site.dead = set(site.pages[::8])
    for _ in range(2):
        simulate.site.log.clear()
        simulate()
        assert set(Counter(request.target for request in simulate.site.log).values()) == {1}


@pytest.mark.parametrize("after", range(8, 100, 13))
def test_one_wrong_answer_fixes_nothing(simulate, site, after):
    simulate()
    site.spoil(TROUBLES["maintenance"][0], after, requests=1)
    result = simulate()
    assert (set(result.broken), fixed(result)) == (site.dead_links, set())


@pytest.mark.parametrize("results", [31, 33, 36])
def test_kill_in_the_first_moments_of_trouble_hides_nothing(simulate, site, results):
    site.spoil(lambda request: Page("<title>Back soon", delay=0.3), after=28)
    assert simulate(per_host=1, kill_after=results) is None
    site.trouble = None
    assert set(simulate().broken) == site.dead_links


def test_seed_that_is_cut_off_has_failed(simulate):
    simulate.site.pages = {"/": Page("<title>Home", is_cut_off=True)}
    assert simulate().run["reason"] == "seed_failed"
    simulate.site.pages = {"/": Page("<html><title>Home</title></html>\n", is_cut_off=True)}
    result = simulate()
    assert (result.code, notes(result)) == (0, {"read_in_part": 1})


@pytest.mark.parametrize(("rate", "burst"), [(15, 20), (10, 1), (2, 5), (50, 1), (0.5, 3)])
@pytest.mark.parametrize("name", REFUSALS)
def test_limiter_is_paced_and_no_link_is_blamed(simulate, name, rate, burst):
    random.seed(1)  # Each retry waits a random time.
    site = Site(sections=8, pages=25)
    site.dead = set(site.pages[:2])
    simulate.site.otherwise = site.answer
    site.limit(REFUSALS[name], rate, burst)
    result = simulate()
    assert (result.code, set(result.broken), result.unverified) == (1, site.dead_links, {})
    assert len(simulate.site.log) < 300
    assert simulate.clock.seconds < 1.5 * 214 / rate + 15
    assert notes(result) == {"pace": 1}


def test_refusals_of_one_batch_are_no_measure_of_the_rate():
    pace = Pace()
    pace.answered.extend([1.001, 1.003, 1.1, 1.2, 1.3, 1.4])
    for sent in (1.0, 1.002, 1.004):
        pace.prove(sent, now=1.6)
    assert pace.interval == 0
    pace.prove(1.6, now=2.2)
    assert pace.interval == pytest.approx(0.1)


def test_limiter_that_counts_by_the_minute(simulate, site):
    counts = Counter()

    def refuse(request):
        counts[minute := request.began // 60] += 1
        return status(429) if counts[minute] > 30 else None

    site.trouble = refuse
    result = simulate()
    assert (result.code, set(result.broken), result.unverified) == (1, site.dead_links, {})


@pytest.mark.parametrize("code", [403, 503])
def test_pages_that_are_always_refused_set_no_pace(simulate, site, code):
    simulate.site.pages = dict.fromkeys(site.pages[::4], status(code))
    result = simulate()
    assert ({url for url in result.broken if "dead" not in url}, notes(result)) == (
        set(site.pages[::4]),
        {},
    )


@pytest.mark.parametrize("share", [0.02, 0.1])
def test_chance_faults_do_not_stall_the_crawl(simulate, share):
    site, chance = Site(sections=20, pages=50), random.Random(1)
    site.dead, site.trouble = set(), lambda r: status(503) if chance.random() < share else None
    simulate.site.otherwise = site.answer
    assert simulate().findings == []
    assert simulate.clock.seconds < 30


@pytest.mark.parametrize(
    ("url", "failure"),
    [
        ("/a", status(500)),
        ("/a", status(403)),
        ("/a", Fault.TIMEOUT),
        ("http://other.test/a", Fault.REFUSED),
        ("http://other.test/a", Fault.NO_SUCH_HOST),
    ],
    ids=str,
)
def test_failure_that_has_passed_by_the_end_is_no_finding(simulate, url, failure):
    failing = [url, f"{url}2"]
    pages = simulate.site.pages = {"/": links(*failing, "/slow"), "/slow": Page(delay=80)}
    pages |= dict.fromkeys(failing, lambda r: failure if r.began < 75 else links("/found"))
    result = simulate(timeout=100)
    assert (list(result.broken), result.unverified) == (["/found"] * (url == "/a"), {})


def test_second_look_is_slow_and_spares_what_cannot_pass(simulate):
    elsewhere = {"http://other.test/500": status(500), "http://other.test/403": status(403)}
    gone = dict.fromkeys((f"http://gone.test/{n}" for n in range(5)), Fault.NO_SUCH_HOST)
    pages = {"/404": MISSING, "/401": status(401)} | dict.fromkeys(NAMES[:3], status(500))
    simulate.site.pages = {"/": links(*pages, *elsewhere, *gone)} | pages | elsewhere | gone
    assert len(simulate(retries=0).broken) == 9
    asked = simulate.site.asked
    assert {asked[url] for url in ("/404", "/401", *elsewhere)} == {1}
    assert ({asked[url] for url in NAMES[:3]}, sum(asked[url] for url in gone)) == ({2}, 6)
    again = [r.began for r in simulate.site.log if r.repeat and r.target in NAMES]
    assert again[2] - again[1] >= 0.25 <= again[1] - again[0]


def test_host_that_was_given_up_is_asked_again_once_it_is_back(simulate):
    urls = [f"http://other.test{name}" for name in NAMES]
    simulate.site.pages = {"/": links(*urls)}
    simulate.site.pages |= dict.fromkeys(urls, lambda r: Fault.REFUSED if r.began < 1 else "")
    assert simulate().broken == {}


def with_sitemap(simulate):
    pages = simulate.site.pages = {"/": links("/about"), "/about": "<title>About"}
    pages |= {name: f"<title>{name}</title>{links('/gone')}" for name in NAMES}
    pages["/sitemap.xml"] = sitemap(*(SITE + name for name in NAMES))
    return pages


@pytest.mark.parametrize(
    "answer", [status(500), MISSING, "<title>Sorry"], ids=["500", "404", "page"]
)
def test_lost_sitemap_is_a_drop_until_the_smaller_site_is_accepted(simulate, answer):
    pages = with_sitemap(simulate)
    simulate()
    pages["/sitemap.xml"] = answer
    for _ in range(2):
        result = simulate()
        assert (result.run["reason"], notes(result)) == ("coverage_dropped", {"sitemap_failed": 1})
    assert "2 pages, and the last complete run followed 62" in result.run["detail"]
    assert [simulate(max_drop="none").code, simulate().code] == [0, 0]


@pytest.mark.parametrize(
    ("before", "after", "options", "reason"),
    [
        (20, 10, {}, "coverage_dropped"),
        (20, 11, {}, None),
        (19, 2, {}, None),
        (40, 36, {"max_drop": "10%"}, "coverage_dropped"),
        (40, 40, {"max_drop": "0%"}, None),
        (40, 2, {"exclude": "x"}, None),
        (40, 2, {"cookie": "a=b"}, None),
    ],
)
def test_max_drop_compares_like_with_like(simulate, before, after, options, reason):
    simulate.site.pages = {name: f"<title>{name}" for name in NAMES}
    simulate.site.pages["/"] = links(*NAMES[: before - 1])
    simulate()
    simulate.site.pages["/"] = links(*NAMES[: after - 1])
    assert simulate(**options).run["reason"] == reason


def test_upgrade_that_skips_more_is_no_drop(simulate, monkeypatch):
    pages = with_sitemap(simulate)
    simulate()
    del pages["/sitemap.xml"]
    monkeypatch.setattr("linkspider.audit.opening.SKIPPING_RULES", 99)
    assert simulate().code == 0


@pytest.mark.parametrize("seed", range(30))
def test_random_nights(simulate, seed):
    """A night that is complete has every dead link and no other, and none fixes a dead link."""
    chance, site = random.Random(seed), Site(sections=3, pages=8)
    simulate.site.otherwise = site.answer
    site.dead = set(chance.sample(site.pages, 6))
    assert set(simulate().broken) == site.dead_links
    states = Counter()
    for _ in range(6):
        simulate.clock.seconds += DAY
        site.dead ^= set(chance.sample(site.pages, 3))
        trouble, after = TROUBLES[chance.choice(list(TROUBLES))][0], chance.randrange(40)
        match chance.randrange(4):
            case 0:
                site.spoil(trouble, after)
            case 1:
                site.spoil(trouble, after, seconds=chance.uniform(0, 10))
            case 2:
                site.spoil(trouble, after, requests=chance.randint(1, 12))
            case 3:
                refusal = chance.choice(list(REFUSALS.values()))
                site.limit(refusal, chance.choice([1, 5, 30]), chance.choice([1, 4, 20]))
        simulate.parser_delay = lambda request: chance.uniform(0, 0.2) if seed % 2 else 0
        result = simulate(per_host=chance.choice([1, 4, 16]))
        states[result.run["state"]] += 1
        assert not fixed(result) & site.dead_links
        if result.code != 3:
            assert (set(result.broken), result.unverified) == (site.dead_links, {})
    assert states["complete"]
