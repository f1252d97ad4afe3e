"""An earlier answer is reused only while it is fresh, and was given to the same visitor."""

import pytest
from harness.server import Page, links, redirect, status
from harness.trouble import Site

from linkspider.store import runs

HOUR, DAY = 3_600, 86_400


def cached_home(simulate, **headers):
    """Serve a page that answers 304 to any condition. Return the statuses that it has sent."""
    sent = []

    def home(request):
        sent.append(304 if "if-none-match" in request.headers else 200)
        return Page(links("/a"), sent[-1], headers={"etag": '"1"', **headers})

    simulate.site.pages = {"/": home, "/a": ""}
    return sent


@pytest.mark.parametrize(
    ("headers", "second"),
    [
        ({}, 304),
        ({"vary": "Accept-Encoding, Cookie"}, 304),
        ({"cache-control": "no-cache, private"}, 304),
        ({"cache-control": "private, No-Store"}, 200),
        ({"vary": "*"}, 200),
    ],
    ids=str,
)
def test_headers_decide_whether_a_page_is_reused(simulate, headers, second):
    sent = cached_home(simulate, **headers)
    assert [simulate().run["counts"]["links"] for _ in range(2)] == [1, 1]
    assert sent == [200, second]


def test_page_that_varies_by_the_sites_own_cookie_is_read_afresh(simulate):
    sent = cached_home(simulate, vary="Cookie")
    simulate.site.pages["/robots.txt"] = Page("", 404, headers={"set-cookie": "s=1"})
    simulate()
    simulate()
    assert sent == [200, 200]


@pytest.mark.parametrize(
    ("first", "second", "is_reused"),
    [
        ({}, {"cookie": "s=1"}, False),
        ({"cookie": "s=1"}, {}, False),
        ({"cookie": "s=1"}, {"cookie": "s=2"}, False),
        ({"auth": "a:b"}, {"auth": "c:b"}, False),
        ({}, {"header": "Accept-Language: de"}, False),
        ({}, {"user_agent": "Other/1.0"}, False),
        ({"cookie": "s=1"}, {"cookie": "s=1", "timeout": 5}, True),
    ],
    ids=str,
)
def test_page_is_reused_only_for_the_same_visitor(simulate, first, second, is_reused):
    sent = cached_home(simulate)
    simulate(**first)
    simulate(**second)
    assert sent == [200, 304 if is_reused else 200]


@pytest.mark.parametrize(
    ("stop", "seconds", "resume", "is_resumed"),
    [
        ({"kill_after": 40}, 11 * HOUR, "yes", True),
        ({"kill_after": 40}, 13 * HOUR, "yes", False),
        ({"kill_after": 40}, -13 * HOUR, "yes", False),
        ({"kill_after": 40}, 6 * DAY, "always", True),
        ({"kill_after": 40}, 8 * DAY, "always", False),
        ({"max_time": 2}, 6 * DAY, "yes", True),
        ({"max_time": 2}, 8 * DAY, "yes", False),
    ],
    ids=str,
)
def test_run_is_resumed_while_it_is_fresh(simulate, stop, seconds, resume, is_resumed):
    site = Site()
    simulate.site.otherwise = site.answer
    simulate(delay=0.1, **stop)
    simulate.clock.seconds += seconds
    result = simulate(resume=resume)
    kinds = [note["kind"] for note in result.run["notes"]]
    assert (set(result.broken), kinds) == (site.dead_links, ["resumed"] * is_resumed)


@pytest.mark.parametrize("refusal", [status(401), redirect("/login")], ids=["401", "sign-in"])
@pytest.mark.parametrize("is_seed_public", [False, True])
def test_wrong_secret_leaves_the_run_resumable(simulate, refusal, is_seed_public):
    def answer(request):
        is_public = request.is_ours or (is_seed_public and request.target == "/")
        return site.answer(request) if is_public or "s=1" in request.headers["cookie"] else refusal

    site = Site()
    simulate.site.otherwise, simulate.site.pages = answer, {"/login": ""}
    first = simulate(cookie="s=1", delay=0.1, max_time=2)
    wrong = simulate(cookie="s=2")
    assert (wrong.run["reason"], wrong.findings) == ("login_failed", [])
    right = simulate(cookie="s=1")
    assert (right.run["id"], set(right.broken)) == (first.run["id"], site.dead_links)


def test_runs_keep_their_order_when_the_clock_goes_back(simulate):
    simulate.site.pages = {"/": links("/gone")}
    made = [simulate().run["id"]]
    simulate.clock.seconds -= 400 * DAY
    simulate.site.pages["/"] = links("/gone", "/lost")
    made.append(simulate(keep_runs=1).run["id"])
    with runs.snapshot(simulate.folder / "audit.db") as (_, stored):
        assert [(run.name, bool(run.pruned)) for run in stored] == [
            (made[0], True),
            (made[1], False),
        ]


def validated(body, header="ETag", value='"1"'):
    condition = {"ETag": "if-none-match", "Last-Modified": "if-modified-since"}[header]
    return lambda r: (
        Page(status=304)
        if r.headers.get(condition) == value
        else Page(body, headers={header: value})
    )


def test_304_reuses_links_and_anchors_and_its_links_are_still_checked(serve, audit):
    dated = validated('<p id="here">', "Last-Modified", "Mon, 01 Jan 2024 00:00:00 GMT")
    site = serve({"/": validated("\n" + links("/t#here", "/t#lost", "/a")), "/t": dated, "/a": ""})
    first = audit(site.url)
    del site.pages["/a"]
    for _ in range(2):
        site.log.clear()
        result = audit(site.url)
        assert "if-none-match" in site.requests("/")[0].headers
        assert "if-modified-since" in site.requests("/t")[0].headers
        assert result.finding("/t#lost") == first.finding("/t#lost") | {"change": "known"}
        assert result.finding("/a")["sources"][0]["line"] == 4
    audit(site.url, revalidate="no")
    assert "if-none-match" not in site.requests("/")[-1].headers


def test_page_is_read_afresh_when_more_of_it_is_wanted(serve, audit):
    site = serve({"/docs/": links("/top"), "/top": validated(links("/gone"))})
    assert audit(f"{site.url}/docs/").broken == {}
    assert list(audit(f"{site.url}/docs/", scope="host").broken) == ["/gone"]


@pytest.mark.parametrize(
    "answer", [status(304, Refresh="5;url=/gone"), status(412)], ids=["new header", "412"]
)
def test_conditional_answer_that_will_not_do_is_asked_again_plainly(serve, audit, answer):
    site = serve({"/": validated("")})
    audit(site.url)
    site.pages["/"] = lambda r: (
        answer if "if-none-match" in r.headers else status(200, Refresh="5;url=/gone")
    )
    assert list(audit(site.url, retries=0).broken) == ["/gone"]


def test_sitemap_once_seen_as_a_link_is_read_when_it_is_a_seed(serve, audit):
    site = serve({"/": links("/sitemap.txt"), "/p": links("/gone")})
    site.pages["/sitemap.txt"] = validated(f"{site.url}/p")
    assert audit(site.url).broken == {}
    assert list(audit(f"{site.url} {site.url}/sitemap.txt").broken) == ["/gone"]
