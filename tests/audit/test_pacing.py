"""An audit slows to the pace that a site's rate limiter allows."""

import random
from collections import Counter

import pytest
from harness.server import status
from harness.trouble import REFUSALS, Site

from linkspider.audit.health.pace import Pace

NAMES = [f"/p{n}" for n in range(60)]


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
    assert result.note_counts == {"pace": 1}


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
    assert ({url for url in result.broken if "dead" not in url}, result.note_counts) == (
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
