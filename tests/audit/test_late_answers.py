"""Outages are judged rightly when answers do not come in the order of their requests."""

import random

import pytest
from harness.server import MISSING, Page, links, status
from harness.simulation import LATENCY, SITE
from harness.trouble import TROUBLES, Site

NAMES = [f"/p{n}" for n in range(60)]
PAGES = {name: f"<title>{name}</title>{links('/gone')}" for name in NAMES}
PAGES["/"] = links("/gone", *NAMES)
LASTING = sorted(TROUBLES.keys() - {"long wait"})


@pytest.mark.parametrize("late", [0.015, 0.025, 0.035])
@pytest.mark.parametrize("trouble", [status(502), MISSING, status(401)], ids=["502", "404", "401"])
def test_good_answer_that_arrives_late_hides_no_part_of_an_outage(simulate, trouble, late):
    pages = {name: f"<title>{name}" for name in NAMES[:30]}
    pages |= {"/": links("/gone", *NAMES), "/p29": Page("<title>Slow", delay=late)}

    def answer(request):
        has_begun = "/p30" in simulate.site.asked
        return trouble if has_begun else pages.get(request.target, MISSING)

    simulate.site.otherwise = answer
    result = simulate(retries=0)
    assert (result.code, list(result.broken), result.unverified) == (3, ["/gone"], {})


def fail_from(simulate, first, trouble):
    """Have the site give this trouble's answers from page number `first` on."""

    def answer(request):
        has_begun = NAMES[first] in simulate.site.asked
        return trouble(request) if has_begun else PAGES.get(request.target, MISSING)

    simulate.site.otherwise = answer


@pytest.mark.parametrize("first", [30, 55], ids=["midway", "near the end"])
@pytest.mark.parametrize("name", LASTING)
def test_pages_that_wait_for_the_parser_hide_no_part_of_an_outage(simulate, name, first):
    trouble, reason = TROUBLES[name]
    fail_from(simulate, first, trouble)
    # The good pages are all read just after the third failure.
    numbers = {SITE + name: number for number, name in enumerate(NAMES[:first])}
    simulate.parser_delay = lambda request: (
        (first + 2.5 - numbers[request.url]) * LATENCY if request.url in numbers else 0
    )
    result = simulate(retries=0, per_host=1, sitemap="off")
    assert (result.run["reason"], list(result.broken), result.unverified) == (reason, ["/gone"], {})


@pytest.mark.parametrize("seconds", [0.45, 3600], ids=["short", "lasting"])
@pytest.mark.parametrize("name", ["maintenance", "themed", "empty"])
def test_dead_link_that_overtakes_maintenance_pages_does_not_hide_them(simulate, name, seconds):
    """The dead link is requested last, and is answered while all those pages wait."""
    pages, began = PAGES | {"/": links(*NAMES, "/z"), "/z": MISSING}, []

    def answer(request):
        began.extend([request.began] if request.target == "/p20" else [])
        is_in_trouble = began and request.began < began[0] + seconds and request.target != "/z"
        return TROUBLES[name][0](request) if is_in_trouble else pages.get(request.target, MISSING)

    simulate.site.otherwise = answer
    waiting = {SITE + name for name in NAMES[20:]}
    simulate.parser_delay = lambda request: 0.5 if request.url in waiting else 0
    result = simulate(per_host=1, sitemap="off")
    if seconds > 1:
        assert result.run["reason"] == "site_degraded"
        simulate.clock.seconds += seconds
        result = simulate(per_host=1, sitemap="off")
    assert sorted(result.sources("/gone")) == sorted(NAMES)


@pytest.mark.parametrize("seed", range(40))
def test_outage_with_random_parser_delays(simulate, seed):
    chance = random.Random(seed)
    trouble, reason = TROUBLES[chance.choice(LASTING)]
    fail_from(simulate, chance.randrange(10, 45), trouble)
    longest = chance.choice([0.03, 0.1, 0.5])
    simulate.parser_delay = lambda request: chance.uniform(0, longest)
    first = simulate(retries=chance.choice([0, 2]), per_host=chance.choice([1, 2, 8]))
    assert (first.run["reason"], list(first.broken), first.unverified) == (reason, ["/gone"], {})
    simulate.site.pages, simulate.site.otherwise = PAGES, MISSING
    second = simulate()
    assert (second.run["id"], list(second.broken)) == (first.run["id"], ["/gone"])
    assert sorted(second.sources("/gone")) == sorted(PAGES)


@pytest.mark.parametrize("seed", range(20))
def test_short_trouble_with_random_parser_delays_loses_no_page(simulate, seed):
    chance, site = random.Random(seed), Site(sections=2, pages=40)
    simulate.site.otherwise = site.answer
    trouble = TROUBLES[chance.choice(["maintenance", "themed", "empty", "401", "redirect"])][0]
    site.spoil(trouble, after=chance.randrange(10, 30), seconds=chance.uniform(1, 4))
    longest = chance.choice([0.03, 0.1, 0.5])
    simulate.parser_delay = lambda request: chance.uniform(0, longest)
    result = simulate(per_host=chance.choice([1, 2, 8]))
    assert (result.code, set(result.broken), result.unverified) == (1, site.dead_links, {})


def test_slow_parser_makes_a_healthy_site_with_dead_links_no_outage(simulate):
    chance, site = random.Random(1), Site()
    simulate.site.otherwise = site.answer
    simulate.parser_delay = lambda request: chance.uniform(0, 0.5)
    result = simulate()
    assert (result.code, set(result.broken)) == (1, site.dead_links)
    assert {simulate.site.asked[url] for url in (*site.pages, *site.dead_links)} == {1}
