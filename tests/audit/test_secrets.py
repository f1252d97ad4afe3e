"""No secret of a signed-in audit is written out, and the site still gets each one."""

import sqlite3
from contextlib import closing
from itertools import count

import pytest
from harness.server import Page, anchors, links, redirect, sitemap
from harness.simulation import SITE
from hypothesis import given
from hypothesis import strategies as st

from linkspider.core import limits, urls
from linkspider.core.masks import Masks
from linkspider.core.records import Fault
from linkspider.core.zstd import zstd

KEY, OTHER = "5c1e9a07b3d24f68a1c07e5b9d3f2a6c", "8e4b7d10aa31c6f2b95d04e7c8a1f3b6"
SIGNED_IN = {"cookie": "s=1"}


def written(folder):
    """Return all that the audits have written, with the stored links unpacked."""
    texts = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    for store in folder.rglob("*.db"):
        with closing(sqlite3.connect(store)) as db:
            texts += [zstd.decompress(data) for (data,) in db.execute("SELECT links FROM contents")]
    return b"".join(texts).decode("latin-1") + str(list(folder.rglob("*")))


@pytest.mark.parametrize(
    ("seed", "options", "href", "shown"),
    [
        ("/", {"cookie": f"board={KEY}"}, f"/gone?x={KEY}", "/gone?x=***"),
        ("/", {"header": f"Authorization: Bearer {KEY}"}, f"/u/{KEY}/gone", "/u/***/gone"),
        ("/", {"header": f"Cookie: a=1; b={KEY}"}, f"/gone;jsessionid={KEY}", "/gone;jsessionid=***"),
        (f"/?token={KEY}", {}, f"/gone?t={KEY}", "/gone?t=***"),
        (f"/?preview_token={KEY}", {}, "/gone", "/gone"),
        ("/", {"cookie": f"s={KEY}+/x="}, f"/gone?x={KEY}%2b/x%3D", "/gone?x=***"),
        ("/", SIGNED_IN, f"/gone?calendarKey={KEY}&access_code={OTHER}", "/gone?calendarKey=***&access_code=***"),
        (f"/?code={KEY}", {}, "/gone", "/gone"),
        (f"/invite/{KEY}/", {}, "gone", "/invite/***/gone"),
        ("/", SIGNED_IN, f"/activity.atom?key={KEY}&page=2", "/activity.atom?key=***&page=2"),
        ("/", SIGNED_IN, f"/calendar/{KEY}.ics", "/calendar/***.ics"),
        ("/", SIGNED_IN, f"/add?url=%2Fa%3Fapi_key%3D{KEY}%26b", "/add?url=%2Fa%3Fapi_key%3D***%26b"),
    ],
)  # fmt: skip
def test_secret_is_sent_and_never_written(simulate, seed, options, href, shown):
    padding = "x" * (limits.TEXT_LENGTH - 13)  # This cuts the key off part-way.
    simulate.site.pages = {seed: anchors((href, href), (href, f"{padding} {KEY}" if href[-4:] != "gone" else ""))}  # fmt: skip
    result = simulate(seed=SITE + seed, **options)
    assert list(result.broken) == [shown]
    assert urls.target(urls.resolve(SITE + seed, href)) in simulate.site.asked
    assert KEY[:10] not in written(simulate.folder)


def test_session_that_the_site_opens_and_repeats_in_redirects(simulate):
    simulate.site.pages = {
        "/": Page(links("/old"), headers={"Set-Cookie": f"shop_session={KEY}"}),
        "/old": redirect(f"/new/{KEY}/#access_token={OTHER}", 301),
        f"/new/{KEY}/": links("gone"),
    }
    result = simulate(auth="a:b")
    assert result.sources("/new/***/gone") == ["/new/***/"]
    assert result.finding("/old")["suggestion"] is None
    assert not any(secret in written(simulate.folder) for secret in (KEY, OTHER))


@pytest.mark.parametrize(
    "href", [f"/commit?hash={KEY}", f"/item/{KEY}", "/issue?key=PROJ-123", f"/list?pageToken={KEY}", "/f?key=2024/IMG_1234x9.jpg"]
)  # fmt: skip
def test_what_only_looks_like_a_secret_stays(simulate, href):
    simulate.site.pages = {"/": Page(links(href), headers={"Set-Cookie": f"last_viewed={KEY}"})}
    assert list(simulate(**SIGNED_IN).broken) == [href]


def test_a_strangers_audit_has_nothing_to_mask(simulate):
    simulate.site.pages = {"/": links(f"/a?key={KEY}")}
    assert list(simulate().broken) == [f"/a?key={KEY}"]


@pytest.mark.parametrize("in_seed", [False, True])
def test_finding_keeps_its_identity_when_the_key_changes(simulate, in_seed):
    def night(key, **more):
        seed = f"/?token={key}" if in_seed else "/"
        simulate.site.pages = {seed: links(f"/a.atom?key={key}"), **more}
        return simulate(seed=SITE + seed, **({} if in_seed else SIGNED_IN))

    (first,), second = night(KEY).findings, night(OTHER)
    assert [(f["id"], f["change"]) for f in second.findings] == [(first["id"], "known")]
    assert second.fixed == []
    assert night(KEY, **{f"/a.atom?key={KEY}": ""}).fixed == ["/a.atom?key=***"]


def test_site_that_puts_the_seeds_token_into_every_link_is_read(simulate):
    about, forged = f"/about?token={KEY}", f"/a?token={OTHER}"
    simulate.site.pages = {f"/?token={KEY}": links(about, forged), about: links("/gone")}
    result = simulate(seed=f"{SITE}/?token={KEY}")
    assert list(result.broken) == ["/gone"]
    assert result.skipped == {"/a?token=***": "unsafe"}


@pytest.mark.parametrize("link", ["/report.pdf?key={}", "/gone?sid={}"])
def test_key_that_is_new_on_every_page_load(simulate, link):
    keys = (f"{n:03}{KEY}" for n in count())
    simulate.site.pages = dict.fromkeys(("/", "/a"), lambda _: links("/a", link.format(next(keys))))
    simulate(**SIGNED_IN)
    result = simulate(**SIGNED_IN)
    assert result.sources(link.format("***")) == ["/", "/a"]
    assert result.fixed == []


def test_option_that_holds_a_key(simulate):
    simulate.site.pages = {"/": "", f"/map.xml?key={KEY}": sitemap(f"{SITE}/gone")}
    assert list(simulate(sitemap=f"{SITE}/map.xml?key={KEY}", **SIGNED_IN).broken) == ["/gone"]
    assert KEY not in written(simulate.folder)


def files(simulate):
    """Each of six pages links a file by its own key, and only the first file exists."""
    keys = [f"{n}{KEY[1:]}" for n in range(6)]
    simulate.site.pages = {f"/p/{n}": links(f"/file?key={key}") for n, key in enumerate(keys)}
    simulate.site.pages |= {"/": links("/p/0"), f"/file?key={keys[0]}": ""}
    for n in range(5):
        simulate.site.pages[f"/p/{n}"] = Page(simulate.site.pages[f"/p/{n}"] + links(f"/p/{n + 1}"), delay=1)  # fmt: skip


@pytest.mark.parametrize("kill_after", [None, *range(3, 14)])
def test_keys_that_name_records_are_each_checked_whenever_the_run_is_killed(simulate, kill_after):
    files(simulate)
    result = simulate(kill_after, **SIGNED_IN) or simulate(**SIGNED_IN)
    pages = [result.short(source["page"]) for f in result.findings for source in f["sources"]]
    assert sorted(pages) == [f"/p/{n}" for n in range(1, 6)]
    assert set(result.broken.values()) == {"http_error"}
    assert not [target for target in simulate.site.asked if "*" in target]


def test_run_resumes_with_a_new_session_in_every_link(simulate):
    def board(key):
        pages = {f"/t{n}?sid={key}": Page(links(f"/t{n + 1}?sid={key}"), delay=1) for n in range(6)}
        simulate.site.pages = {"/": links(f"/t0?sid={key}"), **pages}
        return {"cookie": f"board={key}"}

    first = simulate(max_time=3, **board(KEY))
    result = simulate(**board(OTHER))
    assert result.run["id"] == first.run["id"]
    assert result.sources("/t6?sid=***") == ["/t5?sid=***"]
    assert result.unverified == {}


def test_secret_that_cannot_be_had_again_is_no_false_alarm(simulate):
    hub = links("/slow", f"/a?key={KEY}")
    simulate.site.pages = {"/": links("/hub"), "/hub": hub, "/slow": Fault.TIMEOUT}
    simulate(per_host=1, max_time=1, **SIGNED_IN)
    simulate.site.pages = {"/": links("/hub"), "/hub": "", "/slow": ""}
    assert simulate(**SIGNED_IN).unverified == {"/a?key=***": "auth_required"}


def test_page_cannot_get_a_secret_by_writing_a_mask(simulate):
    simulate.site.pages = {f"/?token={KEY}": links("http://other.test/?token=***")}
    simulate(seed=f"{SITE}/?token={KEY}")
    assert [r.target for r in simulate.site.requests("other.test")] == ["http://other.test/?token=***"]  # fmt: skip


def test_patterns_see_the_real_url(simulate):
    simulate.site.pages = {"/": links(f"/a?key={KEY}")}
    assert simulate(exclude=r"key=\w+", **SIGNED_IN).skipped == {"/a?key=***": "excluded"}


def test_no_output_of_the_commands_has_it(serve, audit, webhook):
    site = serve({f"/?token={KEY}": links(f"/a?key={OTHER}"), f"/a?key={OTHER}": links("/gone")})
    seed, reports = f"{site.url}/?token={KEY}", "r.html,r.csv,r.sarif,r.graphml"
    results = [audit(seed, db=None, report=reports, notify=webhook.url, extra=["-vv"])]
    results.append(
        audit(seed, settings={"LOG_LEVEL": "DEBUG"}, extra=["-O", audit.folder / "items.jsonl"])
    )
    refused = audit.command("linkspider", "recheck")
    assert "needs seed again" in refused.err
    site.pages["/gone"] = ""
    results += [audit.command("linkspider", *words) for words in (["recheck", seed], ["why", f"/a?key={OTHER}"])]  # fmt: skip
    assert [result.code for result in results] == [1, 1, 0, 0]
    said = str([(result.out, result.err) for result in results]) + str(webhook.take())
    assert "/a?key=***> (referer" in said
    assert not any(secret in said + written(audit.folder) for secret in (KEY, OTHER))


def test_spiders_own_rules_select_masked_links(serve, project):
    site = serve({"/": links(f"/a?key={KEY}"), f"/a?key={KEY}": links("/gone")})
    project.spider("rules = (Rule(LinkExtractor(allow='key='), follow=True),)")
    result = project(site.url, **SIGNED_IN)
    assert result.sources("/gone") == ["/a?key=***"]
    assert site.asked[f"/a?key={KEY}"] == 1


def test_server_saves_no_token_and_asks_for_it(serve, audit, dashboard):
    site, client = serve({f"/?token={KEY}": ""}), dashboard().client
    seed = f"{site.url}/?token={KEY}"
    saved = client.post("/api/settings", json={"seed": seed, "site": "kit"}).json()
    assert saved["secrets"] == ["seed"]
    assert client.post("/api/sites/kit/runs", json={}).status_code == 422
    assert client.post("/api/sites/kit/runs", json={"seed": seed}).status_code == 201
    site.wait_for(1)
    assert (
        KEY not in client.get("/api/settings").text + (audit.folder / "home/sites.json").read_text()
    )


PIECES = ["/", "?", "&", "=", ";", "key", "token", "feed", "a", "***", "%3D", KEY, OTHER]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), max_size=8))
def test_a_given_secret_never_stays_and_no_two_urls_become_one(targets):
    masks = Masks([KEY])
    real = {f"{SITE}/{target}" for target in targets if "***" not in target}
    masked = {url: masks.hide(url) for url in real}
    assert KEY not in str(list(masked.values()))
    assert {url: masks.reveal(each) for url, each in masked.items()} == {url: url for url in real}
