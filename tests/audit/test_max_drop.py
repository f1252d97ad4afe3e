"""A run that finds far fewer pages than the last one is incomplete."""

import pytest
from harness.server import MISSING, links, sitemap, status
from harness.simulation import SITE

NAMES = [f"/p{n}" for n in range(60)]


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
        assert (result.run["reason"], result.note_counts) == (
            "coverage_dropped",
            {"sitemap_failed": 1},
        )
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
