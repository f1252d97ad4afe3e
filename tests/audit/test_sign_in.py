"""A real sign-in form, whose sessions run out."""

import re
import secrets
import time
from threading import Lock
from urllib.parse import parse_qsl

import pytest
from harness.graphs import Graph, answers_of
from harness.server import Page, links, redirect, status, text

FIELDS = "user=admin,password=ses,ame&é"


class Members:
    """Wraps a site. A session lasts for `life` pages."""

    def __init__(self, serve, inner, life=1_000, refusal="redirect", action="/session"):
        self.inner, self.life, self.refusal, self.action = inner, life, refusal, action
        self.sessions, self.tokens, self.sign_ins, self._lock = {}, set(), 0, Lock()
        self.site = serve(
            {"/robots.txt": text("User-agent: *\nDisallow: /enter\nDisallow: /session$")},
            self.answer,
        )
        self.options = {"login_url": f"{self.site.url}/enter", "login_fields": FIELDS}

    def form(self):
        self.tokens.add(token := secrets.token_hex(4))
        search, sign_up = (
            "<form action=/find><input name=q></form>",
            "<form action=/join><input name=user><input type=password name=password><input type=password name=again></form>",
        )
        fields = f'<input type=hidden name=csrf value="{token}"><input name=user><input type=password name=password><input type=checkbox name=stay><button name=go value=1>In</button>'
        return Page(
            f"{search}{sign_up}<form method=post action={self.action}>{fields}</form>",
            headers={"Set-Cookie": f"csrf={token}"},
        )

    def answer(self, request):
        cookies = dict(re.findall(r"(\w+)=(\w+)", request.headers.get("cookie", "")))
        if request.target.startswith("/enter"):
            return self.form()
        if request.method == "POST":
            sent = dict(parse_qsl(request.body.decode()))
            if (
                sent
                != {
                    "csrf": cookies.get("csrf"),
                    "user": "admin",
                    "password": "ses,ame&é",
                    "go": "1",
                }
                or sent["csrf"] not in self.tokens
            ):
                return self.form()
            self.sign_ins += 1
            self.sessions[key := secrets.token_hex(4)] = self.life
            return redirect("/", 303, f"session={key}")
        with self._lock:
            left = self.sessions.get(cookies.get("session"), 0)
            self.sessions[cookies.get("session")] = (
                0 if request.target == "/innocent-looking" else left - 1
            )
        if left <= 0:
            return {"redirect": redirect(f"/enter?next={request.target}"), "form": self.form()}.get(
                self.refusal
            ) or status(self.refusal)
        return self.inner(request)


@pytest.mark.parametrize("refusal", ["redirect", "form", 401, 404])
def test_session_that_ends_part_way_spoils_nothing(serve, audit, refusal):
    graph = Graph(5, size=60)
    members = Members(serve, graph.answer, life=20, refusal=refusal)
    result = audit(members.site.url, **members.options)
    assert (answers_of(result), result.unverified, result.warnings) == (graph.solve(), {}, {})
    assert 4 <= members.sign_ins <= 8
    assert "ses,ame" not in result.text + result.out + result.err + audit.db.read_text("latin-1")


def test_on_workers(serve, audit, redis):
    graph = Graph(6, size=40)
    members = Members(serve, graph.answer, life=20)
    assert (
        answers_of(audit(members.site.url, redis=redis.url, workers=2, **members.options))
        == graph.solve()
    )


def test_sign_out_links_are_not_asked_and_a_real_403_costs_no_sign_in(serve, audit):
    outs = ["/logout", "/users/sign_out", "/a.php?action=logout&x=1"]
    pages = {
        "/": links(
            *outs,
            "/docs/logout-guide",
            "/staff",
            "/how-to-logout",
            "/sessions/endpoint",
            "/sign-off/42",
        )
        + '<a href="/bye">Sign out</a>',
        "/staff": status(403),
    }
    members = Members(
        serve,
        lambda request: pages.get(request.target, Page(status=404) if request.is_ours else ""),
    )
    result = audit(members.site.url, **members.options)
    assert result.skipped == dict.fromkeys(sorted([*outs, "/bye"]), "excluded")
    assert (set(members.site.asked) & {*outs, "/bye"}, members.sign_ins) == (set(), 1)
    assert (result.broken, result.rows["/docs/logout-guide"]["verdict"]) == (
        {"/staff": "http_error"},
        "ok",
    )


def test_link_that_secretly_ends_the_session(serve, audit):
    pages = {
        "/": links("/innocent-looking", *(f"/{n}" for n in range(20))),
        "/innocent-looking": redirect("/enter"),
    }
    members = Members(
        serve,
        lambda request: pages.get(request.target, Page(status=404) if request.is_ours else ""),
    )
    result = audit(members.site.url, **members.options)
    assert (result.run["state"], result.unverified, result.run["counts"]["pages"]) == (
        "complete",
        {"/innocent-looking": "auth_required"},
        21,
    )


def test_failed_sign_in_is_never_a_clean_report(serve, elsewhere, audit):
    other, members = elsewhere(), Members(serve, lambda request: links("/a"))
    for options, cause in [
        ({"login_fields": "user=admin,password=wrong"}, "showed the form again"),
        ({"login_fields": "name=admin"}, "its own are"),
        ({"login_url": f"{other.url}/none"}, "404"),
    ]:
        result = audit(members.site.url, **members.options | options)
        assert (result.code, result.run["reason"], cause in result.out) == (
            3,
            "login_failed",
            True,
        ), result.out
    members.action = f"{other.url}/collect"
    assert "would send the fields to" in audit(members.site.url, **members.options).out
    assert "/collect" not in other.asked
    assert audit(members.site.url, login_fields=FIELDS).code == 2


def test_sign_in_that_stops_working_part_way(serve, audit):
    def inner(request):
        members.action = "/enter" if request.target == "/3" else members.action
        return links(*(f"/{n}" for n in range(40)))

    members = Members(serve, inner, life=20)
    result = audit(members.site.url, **members.options)
    assert (result.run["reason"], result.broken, result.unverified) == ("login_failed", {}, {})


def test_cookies_txt(serve, audit):
    site = serve({"/": links("/app/a"), "/app/a": ""})
    rows = [
        "# Netscape HTTP Cookie File", "",
        "#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\ta=b, c", f"127.0.0.1\tFALSE\t/app\tTRUE\t{int(time.time()) + 999}\tapp\t1",
        "127.0.0.1\tFALSE\t/\tFALSE\t1\texpired\t1", ".bank.test\tTRUE\t/\tFALSE\t0\tother\t1", "127.0.0.1\tFALSE\t/\tFALSE\t0\tempty\t",
    ]  # fmt: skip
    (audit.folder / "cookies.txt").write_text("\r\n".join(rows))
    for value in ("cookies.txt", "file:cookies.txt"):
        audit(site.url, cookie=value)
        assert [site.requests(path)[-1].headers["cookie"] for path in site.pages] == [
            "session=a=b, c; empty=",
            "session=a=b, c; app=1; empty=",
        ]


def test_wrong_password_on_a_public_site(serve, audit):
    members = Members(serve, lambda request: "")
    members.site.pages |= {"/": links(*(f"/{n}" for n in range(6))), "/session": "Wrong password"}
    result = audit(members.site.url, **members.options)
    assert (result.run["reason"], members.site.asked["/session"]) == ("login_failed", 2)


def test_way_to_the_form_has_a_hop_of_its_own(serve, audit):
    graph = Graph(8, size=30)
    members = Members(serve, graph.answer, life=15)
    members.site.pages["/expired"] = redirect("/enter")

    def answer(request):
        page = members.answer(request)
        return redirect("/expired") if "/enter?" in str(page) else page

    members.site.otherwise = answer
    assert answers_of(audit(members.site.url, **members.options)) == graph.solve()


def test_session_ends_on_a_scripts_request(serve, audit):
    def inner(request):
        if request.target.startswith("/p"):
            return f"<body><script>fetch('/api{request.target}').then(r => r.text()).then(t => document.body.innerHTML = t)</script>"
        if request.target.startswith("/api"):
            return Page(links(f"/gone{request.target[-1]}"), type="text/plain")
        return links("/p1", "/p2", "/p3") if request.target == "/" else status(404)

    members = Members(serve, inner, life=9, refusal=401)
    result = audit(members.site.url, render="yes", **members.options)
    assert (list(result.broken), result.unverified) == (["/gone1", "/gone2", "/gone3"], {})


@pytest.mark.parametrize("seed", ["/", "/app/"])
def test_seed_behind_a_sign_in_page_on_its_own_host_has_failed(serve, audit, seed):
    site = serve({seed: redirect("/login?next=1"), "/login?next=1": links("/login/help")})
    site.pages["/login/help"] = ""
    result = audit(site.url + seed)
    assert (result.code, result.run["reason"]) == (3, "seed_failed")
    assert "sign-in page" in result.run["detail"]
    assert audit(site.url + seed, min_pages=5).run["reason"] == "too_few_pages"


@pytest.mark.parametrize("refusal", [redirect("/login"), status(401), status(403)])
@pytest.mark.parametrize("secret", [{"cookie": "a=1"}, {"header": "X-Token: 1"}])
def test_credentials_that_stop_working_part_way(serve, audit, refusal, secret):
    site = serve({"/login": "", "/members": refusal, "/a": links("/members")})
    site.pages["/"] = links("/a")
    assert audit(site.url, **secret).run["state"] == "complete"
    before = site.asked["/members"]
    site.pages["/"] = lambda _: refusal if site.asked["/members"] > before else links("/a")
    result = audit(site.url, **secret)
    assert (result.code, result.run["reason"]) == (3, "login_failed")
    assert f"{next(iter(secret))} stopped working" in result.run["detail"]


def members_only(serve, life):
    """/app/ and its pages, for a cookie that lasts `life` requests. /pub/ is open to all."""
    left = {"s=old": life, "s=new": 1_000}

    def guarded(page):
        def answer(request):
            cookie = request.headers.get("cookie")
            left[cookie] = left.get(cookie, 0) - 1
            return page if left[cookie] >= 0 else redirect("/login")

        return answer

    pages = {"/app/": links("a", "b"), "/app/a": "", "/app/b": links("gone")}
    return serve({"/login": "", "/pub/": "", **{path: guarded(pages[path]) for path in pages}})


@pytest.mark.parametrize("order", [1, -1])
def test_a_public_seed_hides_no_expired_session(serve, audit, order):
    site = members_only(serve, life=1)
    seeds = " ".join([f"{site.url}/app/", f"{site.url}/pub/"][::order])
    assert audit(seeds, cookie="s=old", scope="host").run["reason"] == "login_failed"


@pytest.mark.parametrize("life", [0, 1])
@pytest.mark.parametrize("cookie", ["s=old", "s=new"])
def test_resuming_after_being_turned_away(serve, elsewhere, audit, life, cookie):
    site, slow = members_only(serve, life), elsewhere({"/": Page(delay=600)})
    site.pages["/login"] = site.pages["/pub/"] = links(slow.url)
    seeds = f"{site.url}/app/ {site.url}/pub/"
    assert audit(seeds, cookie="s=old", max_time=3).run["reason"] == "max_time"
    slow.pages["/"] = ""
    result = audit(seeds, cookie=cookie)
    if cookie == "s=new":
        assert (result.code, list(result.broken), result.unverified) == (1, ["/app/gone"], {})
    else:
        assert result.run["reason"] == ("login_failed" if life else "seed_failed")


def test_what_only_resembles_a_refusal_fails_nothing(serve, audit):
    site = serve({"/docs/": redirect("/docs/login/intro"), "/docs/login/intro": ""})
    assert audit(f"{site.url}/docs/").code == 0
    site.pages |= {"/api/": status(401), "/": ""}
    (audit.folder / "linkspider.toml").write_text('[hosts."127.0.0.1"]\naccept = [401]')
    assert audit(f"{site.url}/api/ {site.url}/", header="X-A: 1").code == 0
