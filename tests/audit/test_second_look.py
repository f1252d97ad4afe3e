"""A failure that may pass is requested once more at the end of the run."""

import pytest
from harness.server import MISSING, Page, links, status

from linkspider.core.records import Fault

NAMES = [f"/p{n}" for n in range(60)]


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
