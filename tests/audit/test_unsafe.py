"""An audit changes nothing: asserted at the server."""

import pytest
from harness.server import Page, links, redirect, sitemap

from linkspider.core.records import Fault

SIGNED_IN = {"cookie": "s=1"}
DELETE, PUBLISH, VOTE = "/items/17/delete", "/items/17/publish", "/polls/3/vote"


def asked(site):
    return {request.target for request in site.log}


@pytest.mark.parametrize("credential", [SIGNED_IN, {"header": "X-Key: 1"}, {"auth": "a:b"}])
def test_every_credential_makes_the_rule_strict_where_it_goes(serve, elsewhere, audit, credential):
    other = elsewhere({DELETE: ""})
    site = serve({"/": links(DELETE, "/logout", "/gone", other.url + DELETE, other.url + VOTE)})
    result = audit(site.url, **credential)
    assert result.skipped == {DELETE: "unsafe", "/logout": "excluded", other.url + VOTE: "unsafe"}
    assert (set(site.asked), set(other.asked), result.code) == ({"/", "/gone"}, {DELETE}, 1)
    assert f"Left 2 links unrequested as unsafe, such as {site.url}{DELETE} (" in result.out
    assert "allow_unsafe" in result.out


def test_a_hosts_header_is_a_credential_for_that_host_alone(serve, elsewhere, audit):
    other = elsewhere()
    site = serve({"/": links(PUBLISH, other.url + PUBLISH), PUBLISH: ""})
    (audit.folder / "linkspider.toml").write_text('[hosts."127.0.0.2"]\nheader = "X-Key: 1"')
    assert audit(site.url).skipped == {other.url + PUBLISH: "unsafe"}
    assert (other.log, site.asked[PUBLISH]) == ([], 1)


def test_session_cookie_that_reaches_another_port(serve, audit):
    port = serve()
    site = serve({"/": Page(links(port.url + DELETE), headers={"Set-Cookie": "session=1"})})
    assert (audit(site.url, auth="a:b").skipped, port.log) == ({port.url + DELETE: "unsafe"}, [])


@pytest.mark.parametrize("on_workers", [False, True])
def test_no_way_leads_around_the_rule(serve, audit, request, on_workers):
    def action(name):
        return f"/{name}/1/delete"

    script = f"""<script>fetch("{action("fetch")}"); fetch("/hop"); new Image().src = "{action("image")}";
    fetch("/things/1", {{headers: {{"X-HTTP-Method-Override": "DELETE"}}}}).catch(() => {{}})</script>"""
    site = serve(
        {"/": links("/go", "/replayed") + script, "/go": redirect(action("redirect"))},
        lambda _: redirect(action("probe")),
    )
    site.pages |= {
        "/hop": redirect(action("tab")),
        "/replayed": redirect(action("replayed"), cookie="k=1"),
        "/robots.txt": redirect(action("robots")),
        "/sitemap.xml": sitemap(site.url + action("sitemap")),
    }
    cluster = {"redis": request.getfixturevalue("redis").url} if on_workers else {}
    result = audit(site.url, render="yes", **SIGNED_IN, **cluster)
    assert [target for target in asked(site) if "/1" in target] == []
    assert (result.code, result.findings) == (0, [])
    assert {"/go", "/hop", "/replayed", action("sitemap"), action("fetch")} <= result.skipped.keys()


def test_links_that_only_their_markup_reveals(serve, elsewhere, audit):
    other = elsewhere({"/": ""})
    site = serve(
        {
            "/": f"""<a href="/a" data-confirm="Sure?">A</a><a href="/b" data-method="delete">B</a>
            <a href="/c" data-method="delete">C</a><a href="/c">Show</a><a href="/to-a">x</a>
            <a href="{other.url}" onclick="return confirm('Leave?')">Out</a>""",
            "/to-a": redirect("/a"),
        }
    )
    result = audit(site.url, **SIGNED_IN)
    assert (set(site.asked), set(other.asked)) == ({"/", "/c", "/to-a"}, {"/"})
    assert (result.skipped, "/b" in result.rows) == ({"/a": "unsafe", "/to-a": "unsafe"}, False)


def test_resumed_run_remembers_a_confirmation(simulate):
    home = links("/hang") + '<a href="/a" data-confirm="Sure?">A</a>'
    simulate.site.pages = {"/": home, "/hang": Fault.TIMEOUT}
    first = simulate(per_host=1, max_time=1, **SIGNED_IN)
    assert ("/" in first.rows, "/a" in first.rows) == (True, False)
    simulate.site.pages["/hang"] = ""
    result = simulate(**SIGNED_IN)
    assert (result.run["id"], result.skipped) == (first.run["id"], {"/a": "unsafe"})


def test_back_end_is_entered_only_from_a_seed_inside_it(serve, audit):
    inside = ["/admin/", "/admin/list", "/admin/list?action=trash&id=1"]
    site = serve({"/": links(*inside, "/docs/admin/"), "/admin/": links(*inside)}, "")
    assert audit(site.url, **SIGNED_IN).skipped == dict.fromkeys(inside, "unsafe")
    assert set(site.asked) == {"/", "/docs/admin/"}
    assert audit(f"{site.url}/admin/", **SIGNED_IN).skipped == {inside[2]: "unsafe"}
    assert audit(site.url).skipped == {inside[2]: "unsafe"}


def test_owner_allows_it_and_a_typed_seed_is_requested(serve, audit):
    site = serve({"/": links(DELETE, VOTE), DELETE: "", VOTE: ""})
    assert audit(site.url, allow_unsafe="/delete$", **SIGNED_IN).skipped == {VOTE: "unsafe"}
    (audit.folder / "list.txt").write_text(f"{site.url}{VOTE}\n{site.url}/")
    listed = audit("@list.txt")
    assert (listed.code, "allow_unsafe" in listed.out, site.asked[VOTE]) == (0, True, 0)
    assert (audit(site.url + VOTE).code, site.asked[VOTE]) == (0, 1)


def test_checking_the_session_requests_no_action(serve, audit):
    form = "<form method=post><input name=u><input type=password name=p></form>"
    action = "/comments/7/approve?_wpnonce=0123456789"
    site = serve({"/": redirect(action), "/home": ""})
    site.pages["/enter"] = lambda r: redirect("/home") if r.method == "POST" else form
    result = audit(site.url, login_url=f"{site.url}/enter", login_fields="u=a,p=b")
    assert (action in asked(site), result.run["reason"]) == (False, "seed_failed")
    assert "allow_unsafe" in result.run["detail"]


def test_form_and_pages_on_one_script(serve, audit):
    form = '<form method=post action="/index.php?title=Enter"><input name=u><input type=password name=p></form>'
    sessions = []

    def answer(request):
        if request.method == "POST":
            sessions.append(3)
            return redirect("/index.php?title=Main", cookie="s=1")
        if "title=Enter" in request.target:
            return form
        if "cookie" not in request.headers or not sessions[-1]:
            return redirect("/index.php?title=Enter&returnto=Main")
        sessions[-1] -= "title=P" in request.target
        if request.target == "/":
            return redirect("/index.php?title=Main", 301)
        return links("/gone", *(f"?title=P{n}" for n in range(5)))

    site = serve(
        {"/gone": Page(status=404)}, lambda r: Page(status=404) if r.is_ours else answer(r)
    )
    login = {"login_url": f"{site.url}/index.php?title=Enter", "login_fields": "u=a,p=b"}
    result = audit(site.url, per_host=1, **login)
    assert (result.code, len(result.sources("/gone")), len(sessions)) == (1, 6, 2)


def test_fix_never_offers_a_harmful_target(elsewhere, audit):
    targets = {"/a": "/404.html", "/b": "/login", "/latest/c": "/2.1/c", "/d": "/docs/d"}
    targets |= dict.fromkeys(("/e", "/f", "/g", "/old/welcome"), "/welcome")
    site = elsewhere({old: redirect(new, 301) for old, new in targets.items()}, "")
    page = audit.folder / "a.md"
    page.write_text("".join(f"<{site.url}{old}>\n" for old in targets))
    result = audit("a.md", private="check")
    offered = {f["url"]: f["suggestion"] for f in result.findings if f["suggestion"]}
    assert offered == {site.url + old: site.url + targets[old] for old in ("/d", "/old/welcome")}
    assert f"to an error page [permanent_redirect]: {site.url}/404.html" in result.out
    audit.command("linkspider", "fix", "a.md", "--private=check", "--write")
    assert page.read_text().replace(site.url, "").split() == [
        "</a>", "</b>", "</latest/c>", "</docs/d>", "</e>", "</f>", "</g>", "</welcome>",
    ]  # fmt: skip
