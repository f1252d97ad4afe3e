import threading

import pytest
from harness.dashboard import until
from harness.server import HANG, MISSING, Raw, links, status

NAMES = [f"/p{n}" for n in range(150)]


def site_that_fails(serve, fail):
    """`fail` runs at the fortieth page, and may give the answer to all that follow."""
    site = serve()
    site.failure = None

    def answer(request):
        if request.target == "/p40" and not request.repeat:
            site.failure = fail(site)
        working = {"/": links("/gone", *NAMES)} | {name: f"<title>{name}" for name in NAMES}
        return site.failure or working.get(request.target, MISSING)

    site.otherwise = answer
    return site


@pytest.mark.parametrize(
    "failure", [None, status(502), status(403), HANG], ids=["refused", "502", "403", "hang"]
)
def test_outage_ends_as_host_down_and_resumes(serve, audit, failure):
    site = site_that_fails(serve, lambda site: failure or site.stop())
    result = audit(site.url, timeout=1)
    assert (result.code, result.run["reason"]) == (3, "host_down")
    assert (list(result.broken), result.unverified) == (["/gone"], {})
    assert "resume" in result.out

    site.failure = None
    if failure is None:
        site.start()
    resumed = audit(site.url)
    assert (resumed.run["id"], resumed.run["state"]) == (result.run["id"], "complete")
    assert (list(resumed.broken), resumed.run["counts"]["ok"]) == (["/gone"], 151)
    assert site.asked["/p5"] == 1


def test_short_outage_is_waited_out(serve, audit):
    def fail(site):
        threading.Timer(3, setattr, (site, "failure", None)).start()
        return status(503)

    result = audit(site_that_fails(serve, fail).url, retries=0)
    assert (result.run["state"], list(result.broken)) == ("complete", ["/gone"])


def test_outage_on_the_last_page_is_still_an_outage(serve, audit):
    site = serve({"/": links("/a"), "/a": lambda request: site.stop() or ""})
    result = audit(site.url, retries=0, sitemap="off")
    assert (result.run["reason"], result.findings) == ("host_down", [])


def test_many_failing_pages_on_a_working_site_are_findings(serve, audit):
    site = serve({"/": links(*NAMES[:40])} | dict.fromkeys(NAMES, status(500)))
    result = audit(site.url, retries=0)
    assert (result.code, result.broken) == (1, dict.fromkeys(NAMES[:40], "server_error"))


@pytest.mark.parametrize("failure", [None, status(503)], ids=["refused", "503"])
def test_resuming_while_the_site_is_still_down_is_still_an_outage(serve, audit, failure):
    site = serve({"/": links(*NAMES[:20])}, otherwise=lambda r: MISSING if r.is_ours else HANG)
    process = audit.start(site.url)
    until(lambda: len(site.asked) > 1)
    process.terminate()
    first = audit.finish(process)
    site.pages, site.otherwise = {}, failure or site.stop()
    result = audit(site.url, retries=0)
    assert (result.run["id"], result.run["reason"], result.findings) == (
        first.run["id"],
        "host_down",
        [],
    )


@pytest.mark.parametrize("failure", [Raw(), status(502)], ids=["reset", "502"])
def test_outage_with_one_url_queued(serve, audit, failure):
    def fail(request):
        site.pages, site.otherwise = {}, failure
        return failure

    site = serve({"/": links("/a"), "/a": fail})
    result = audit(site.url, retries=0, sitemap="off")
    assert (result.run["reason"], result.findings) == ("host_down", [])


def test_every_internal_host_is_watched(serve, elsewhere, audit):
    other = site_that_fails(elsewhere, lambda site: status(502))
    result = audit(serve({"/": links(other.url)}).url, allow_domains="127.0.0.2", retries=0)
    assert (result.run["reason"], list(result.broken)) == ("host_down", [f"{other.url}/gone"])


def test_internal_host_whose_robots_file_fails_is_mentioned(serve, elsewhere, audit):
    other = elsewhere(otherwise=status(502))
    result = audit(serve({"/": links(other.url)}).url, allow_domains="127.0.0.2", retries=0)
    (note,) = result.run["notes"]
    assert (note["kind"], other.host in note["detail"], note["detail"] in result.out) == (
        "robots",
        True,
        True,
    )


@pytest.mark.parametrize(("code", "reason"), [(503, "host_down"), (429, "site_blocked")])
def test_site_that_asks_for_a_long_wait(serve, audit, code, reason):
    result = audit(site_that_fails(serve, lambda site: status(code, Retry_After=3600)).url)
    assert (result.run["reason"], result.run["limits_hit"]) == (reason, ["rate_limited"])
    assert set(result.unverified.values()) == {"rate_limited"}
