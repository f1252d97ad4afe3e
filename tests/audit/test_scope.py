import pytest
from harness.server import Page, links, redirect, status

from linkspider.core.scope import Scope


@pytest.mark.parametrize("seed", ["/docs", "/docs/", "/docs/index.html"])
def test_path_scope_goes_by_whole_segments(serve, audit, seed):
    start = links("/docs/a", "/docs-old/b", "/top#lost")
    site = serve({seed: start, "/docs/a": links("/gone"), "/docs-old/b": links("/no"), "/top": ""})
    result = audit(site.url + seed)
    assert result.broken == {"/gone": "http_error", "/top#lost": "missing_fragment"}
    assert result.rows["/docs-old/b"]["internal"] is True
    assert f"Scope: {site.host}/docs/\n" in result.out


@pytest.mark.parametrize(
    ("options", "followed"),
    [
        ({"scope": "host"}, {"www.site.test"}),
        ({"scope": "domain"}, {"www.site.test", "blog.site.test"}),
        ({"scope": "host", "allow_domains": "cdn.test"}, {"www.site.test", "a.cdn.test"}),
    ],
)
def test_hosts_in_scope(serve, audit, options, followed):
    hosts = ["www.site.test", "blog.site.test", "a.cdn.test", "notsite.test", "site.test.evil.test"]
    site = serve({"/page": links("/deeper"), "/deeper": ""})
    site.pages["/x/"] = links(*(f"http://{host}:{site.port}/page" for host in hosts))
    audit.dns = {"*": "127.0.0.1"}
    audit(f"http://site.test:{site.port}/x/", **options)
    assert {r.headers["host"].split(":")[0] for r in site.requests("/deeper")} == followed


@pytest.mark.parametrize(
    ("seed", "domain", "inside", "outside"),
    [
        ("www.shop.co.uk", "shop.co.uk", "shop.co.uk blog.shop.co.uk", "other.co.uk"),
        ("www.gov.uk", "www.gov.uk", "gov.uk assets.www.gov.uk", "leeds.gov.uk"),
        ("www.github.io:81", "www.github.io:81", "a.www.github.io:81", "ann.github.io:81"),
        ("gov.uk", "gov.uk", "leeds.gov.uk", "other.uk"),
        ("www.intranet", "intranet", "wiki.intranet", "other"),
    ],
)
def test_domain_scope_never_widens_to_a_public_suffix(seed, domain, inside, outside):
    scope = Scope("domain", [f"https://{seed}/"])
    assert all(map(scope.is_internal, [seed, *inside.split()]))
    assert not scope.is_internal(outside)
    assert scope.describe() == [f"{domain} and subdomains"]


def test_another_port_is_external(serve, audit):
    other = serve({"/": links("/no")})
    result = audit(serve({"/": links(other.url)}).url)
    assert result.rows[other.url + "/"]["internal"] is False
    assert [request.target for request in other.log] == ["/"]


def test_external_skip_asks_no_other_host(serve, elsewhere, audit):
    other = elsewhere()
    site = serve({"/": links(other.url, "/out"), "/out": redirect(f"{other.url}/x")})
    site.pages["/robots.txt"] = f"Sitemap: {other.url}/map.xml"
    result = audit(site.url, external="skip")
    assert set(result.skipped.values()) == {"external"}
    assert "/out" in result.skipped
    assert other.log == []


def test_exclude_no_crawl_and_include(serve, audit):
    site = serve({name: links(f"{name}/deeper") for name in ("/in/a", "/in/stop", "/out")})
    site.pages["/"] = links("/in/a", "/in/stop", "/in/secret", "/out")
    result = audit(site.url, include="/in/", no_crawl="stop$", exclude="nothing secret")
    assert set(site.asked) == {"/", "/in/a", "/in/a/deeper", "/in/stop", "/out"}
    assert result.skipped == {"/in/secret": "excluded"}


def test_other_schemes_are_never_opened_and_mistyped_ones_are_broken(serve, audit):
    skipped = [
        "mailto:a@b.test",
        "file:///etc/passwd",
        "ftp://x.test/",
        "javascript:go()",
        "sftp://x",
    ]
    mistyped = ["htp://x.test/", "httpss://x.test/", "ttps://x.test/", "http://a b/", "http://:80"]
    result = audit(serve({"/": links(*skipped, *mistyped)}).url)
    assert result.skipped == dict.fromkeys(skipped, "scheme")
    assert result.broken == dict.fromkeys(mistyped, "invalid_url")


@pytest.mark.parametrize(
    "page",
    [
        '<a rel="noopener NOFOLLOW" href="/a">a</a>',
        '<meta name="robots" content="noindex, nofollow">' + links("/a"),
        Page(links("/a"), headers={"X-Robots-Tag": "none"}),
    ],
)
def test_nofollow_links_are_checked_and_not_crawled(serve, audit, page):
    site = serve({"/": page, "/a": links("/gone")})
    result = audit(site.url, nofollow="respect")
    assert (set(result.rows), result.broken) == ({"/", "/a"}, {})
    assert audit(site.url).broken == {"/gone": "http_error"}


def test_one_plain_link_outweighs_nofollow(serve, audit):
    site = serve({"/": '<a rel=nofollow href="/a">a</a>' + links("/b"), "/a": links("/gone")})
    site.pages |= {
        "/b": Page(links("/c"), headers={"X-Robots-Tag": "otherbot: nofollow"}),
        "/c": links("/a"),
    }
    assert audit(site.url, nofollow="respect").broken == {"/gone": "http_error"}
    assert site.asked["/a"] == 1


def test_seed_that_moves_for_good_brings_its_target_into_scope(serve, elsewhere, audit):
    new = elsewhere({"/home/": links("a"), "/home/a": links("gone")})
    old = serve({"/": redirect(f"{new.url}/home/", 301)})
    result = audit(old.url, external="skip")
    assert result.broken == {f"{new.url}/home/gone": "http_error"}
    assert result.lineage[f"{new.url}/home/"] == (0, None)
    assert set(new.asked.values()) == {1}


def test_seed_may_move_for_now_on_its_own_host(serve, audit):
    site = serve({"/latest/": redirect("/v2/"), "/v2/": links("gone", "/v1/"), "/v1/": links("no")})
    assert audit(site.url + "/latest/").broken == {"/v2/gone": "http_error"}


def test_seed_that_is_sent_to_another_host_for_now_has_failed(serve, elsewhere, audit):
    other = elsewhere({"/start": links("/no")})
    result = audit(serve({"/": redirect(f"{other.url}/start")}).url)
    assert (result.code, result.run["reason"]) == (3, "seed_failed")
    assert f"{other.url}/start" in result.out
    assert "/no" not in other.asked


def test_one_dead_seed_does_not_stop_the_others(serve, audit):
    site = serve({"/a": links("/gone"), "/b": status(410)})
    result = audit(f"{site.url}/a {site.url}/b")
    assert (result.code, result.run["reason"]) == (3, "seed_failed")
    assert (result.sources("/gone"), result.sources("/b")) == (["/a"], [])


def test_too_few_pages_is_incomplete(serve, audit):
    result = audit(serve({"/": "<form>Please sign in</form>"}).url, min_pages=2)
    assert (result.code, result.run["reason"]) == (3, "too_few_pages")


def test_host_scope_covers_the_twin_and_both_schemes():
    scope = Scope("auto", ["https://www.a.test/"])
    assert all(map(scope.covers, ["http://a.test/x", "https://www.a.test/"]))
    assert not any(
        map(scope.covers, ["https://a.test:8443/", "https://b.a.test/", "https://wwwa.test/"])
    )
