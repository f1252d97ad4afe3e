from itertools import count

import pytest
from harness.server import MISSING, Page, Raw, links, redirect, status


def test_redirect_takes_the_verdict_of_its_end_and_lists_its_hops(serve, audit):
    site = serve({"/": links("/a"), "/a": redirect("/b", 301), "/b": redirect("/gone", 307)})
    result = audit(site.url)
    assert result.broken == {"/a": "http_error"}
    assert result.finding("/a")["status"] == 404
    assert result.finding("/a")["redirects"] == [
        {"url": f"{site.url}/b", "status": 307},
        {"url": f"{site.url}/gone", "status": 404},
    ]
    row = result.rows["/a"]
    assert (row["status"], row["location"], row["verdict"]) == (301, f"{site.url}/b", "broken")


def test_twenty_hops_pass_and_more_do_not(serve, audit):
    site = serve({"/": links("/ok/20", "/far/21", "/far/5"), "/ok/0": "", "/far/0": ""})
    for n in range(1, 22):
        site.pages |= {f"/{name}/{n}": redirect(f"/{name}/{n - 1}") for name in ("ok", "far")}
    assert audit(site.url).broken == {"/far/21": "redirect_loop"}


def test_endless_chain_and_loops(serve, audit):
    numbers = count()
    site = serve({"/": links("/e", "/self", "/ping"), "/self": redirect("/self", 301)})
    site.pages |= {"/ping": redirect("/pong"), "/pong": redirect("/ping")}
    site.otherwise = lambda r: MISSING if r.is_ours else redirect(f"/e{next(numbers)}")
    result = audit(site.url)
    assert result.broken == dict.fromkeys(["/e", "/self", "/ping"], "redirect_loop")
    assert next(numbers) == 21
    assert result.run["state"] == "complete"


def test_pages_that_share_a_sign_in_hop_reach_their_own_ends(serve, elsewhere, audit):
    site, hop = serve({"/": links("/a", "/b", "/c")}), elsewhere()

    def guarded(name, page):
        def answer(request):
            if f"seen{name}=1" in request.headers.get("cookie", ""):
                return page
            return redirect(f"{hop.url}/sso", cookie=f"back={name}")

        return answer

    def come_back(request):
        name = request.headers["cookie"].partition("back=")[2][0]
        return redirect(f"/{name}", cookie=f"seen{name}=1")

    hop.pages["/sso"] = redirect(f"{site.url}/back")
    site.pages |= {
        "/a": guarded("a", links("/gone")),
        "/b": guarded("b", MISSING),
        "/back": come_back,
    }
    site.pages["/c"] = guarded("c", redirect("/end"))
    site.pages["/end"] = links("/lost")
    result = audit(site.url)
    assert set(result.broken) == {"/gone", "/b", "/lost"}
    assert result.sources("/gone") == ["/a"]


def test_seed_behind_a_cookie_gate_and_cookies_last_for_the_run(serve, audit):
    def gated(page):
        return lambda r: (
            page if "k=1" in r.headers.get("cookie", "") else redirect("/", cookie="k=1")
        )

    site = serve({"/": gated(links("/a")), "/a": gated(links("/gone"))})
    assert audit(site.url).broken == {"/gone": "http_error"}
    assert site.asked["/a"] == 1


def test_cookie_stays_with_the_host_that_set_it(serve, elsewhere, audit):
    other = elsewhere({"/": ""})
    audit(serve({"/": Page(links(other.url), headers={"Set-Cookie": "k=1"})}).url)
    assert "cookie" not in other.log[0].headers


def test_permanent_redirect_suggests_the_last_permanent_target(serve, audit):
    site = serve({"/": links("/old", "/now"), "/old": redirect("/mid", 308), "/end": ""})
    site.pages |= {"/mid": redirect("/now", 301), "/now": redirect("/end")}
    result = audit(site.url)
    assert (result.code, result.warnings) == (0, {"/old": "permanent_redirect"})
    assert result.finding("/old")["suggestion"] == f"{site.url}/now"


def test_odd_locations(serve, audit):
    def raw(location):
        return Raw(b"HTTP/1.1 302 Found\r\nLocation: " + location + b"\r\n\r\n")

    odd = {
        "/none": status(302),
        "/empty": raw(b""),
        "/bad": raw(b"http://[x/"),
        "/mail": raw(b"mailto:a@b"),
    }
    odd |= {"/utf8": raw("/é ü".encode()), "/latin": raw(b"/caf\xe9"), "/choice": status(300)}
    site = serve({"/": links(*odd), "/%C3%A9%20%C3%BC": "", "/caf%E9": "", **odd})
    result = audit(site.url)
    assert result.warnings == {"/none": "no_location", "/empty": "no_location"}
    assert result.broken == {"/bad": "invalid_url"}
    assert result.skipped["/mail"] == "scheme"


def test_redirect_to_a_sign_in_page_is_unverified(serve, elsewhere, audit):
    other = elsewhere({"/doc": redirect("/users/sign_in?to=doc"), "/users/sign_in?to=doc": ""})
    site = serve({"/": links(f"{other.url}/doc#part", "/signin", "/login"), "/login": ""})
    site.pages["/signin"] = redirect("/login")
    result = audit(site.url, fragments="all")
    assert (result.unverified, result.broken) == ({f"{other.url}/doc": "auth_required"}, {})


@pytest.mark.parametrize("attributes", ["Domain=localhost", "Secure", "Max-Age=" + "9" * 400])
def test_cookies_that_a_browser_would_keep(serve, audit, attributes):
    site = serve(
        {"/": lambda r: "" if "cookie" in r.headers else redirect("/", cookie=f"k=1; {attributes}")}
    )
    result = audit(f"http://localhost:{site.port}/")
    assert (result.code, result.err) == (0, "")


def test_names_that_only_resemble_home_or_sign_in_pages(serve, audit):
    moves = {"/en": "/en/", "/go": "/go/", "/team": "/my-team"}
    pages = {old: redirect(new, 301) for old, new in moves.items()}
    pages |= {
        "/blog-intro": redirect("/login"),
        "/design-inspiration": redirect("/"),
        "/guide": redirect("/docs/sso/"),
    }
    site = serve(
        {"/": links(*pages), **pages} | dict.fromkeys([*moves.values(), "/login", "/docs/sso/"], "")
    )
    result = audit(site.url)
    assert result.warnings == dict.fromkeys(moves, "permanent_redirect") | {
        "/design-inspiration": "soft_404"
    }
    assert result.unverified == {"/blog-intro": "auth_required"}
