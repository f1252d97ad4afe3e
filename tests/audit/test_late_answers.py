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


def test_slow_parser_makes_a_healthy_site_with_dead_links_no_outage(simulate):
    chance, site = random.Random(1), Site()
    simulate.site.otherwise = site.answer
    simulate.parser_delay = lambda request: chance.uniform(0, 0.5)
    result = simulate()
    assert (result.code, set(result.broken)) == (1, site.dead_links)
    assert {simulate.site.asked[url] for url in (*site.pages, *site.dead_links)} == {1}
