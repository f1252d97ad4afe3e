import base64

import pytest
from harness.server import Page, links, redirect, status

SECRET = "s3cr3t-value"


def carries_secret(request):
    basic = base64.b64encode(f"u:{SECRET}".encode()).decode()
    return any(SECRET in value or basic in value for value in request.headers.values())


@pytest.mark.parametrize(
    "option",
    [
        {"header": f"X-One: 1\nX-Key: {SECRET}"},
        {"header": "X-Key: env:KEY"},
        {"cookie": f"a=1; k={SECRET}"},
        {"auth": "file:login.txt"},
        {},
    ],
    ids=["header", "variable", "cookie", "file", "seed"],
)
def test_secrets_reach_only_the_named_hosts_and_are_written_nowhere(serve, audit, option):
    site = serve({"/x": ""})
    hosts = ["www.site.test", "cdn.test", "blog.site.test", "other.test"]
    outside = [f"http://{host}:{site.port}/x" for host in hosts]
    other_port = serve({"/": ""})
    site.pages["/"] = links(*outside, "/out", f"http://site.test:{other_port.port}/")
    site.pages["/out"] = redirect(f"http://u:{SECRET}@hop.test:{site.port}/x")
    audit.dns, audit.env = {"*": "127.0.0.1"}, {"KEY": SECRET}
    (audit.folder / "login.txt").write_text(f"u:{SECRET}\n")
    seed = f"http://{'' if option else f'u:{SECRET}@'}site.test:{site.port}/"
    result = audit(seed, scope="domain", allow_domains="cdn.test", extra=["-vv"], **option)
    trusted = {r.headers["host"].split(":")[0] for r in site.log if carries_secret(r)}
    assert trusted == {"site.test", "www.site.test"} | ({"cdn.test"} if option else set())
    assert (other_port.asked["/"], any(map(carries_secret, other_port.log))) == (1, False)
    assert result.code == 0
    assert SECRET not in result.out + result.err + result.text + str(result.rows)
    assert SECRET.encode() not in audit.db.read_bytes()


def test_secrets_of_an_https_seed_never_go_over_http(serve, audit, authority):
    plain = serve({"/": ""})
    site = serve({"/": links(f"http://cdn.test:{plain.port}/")}, tls=authority.context())
    audit.dns = {"cdn.test": "127.0.0.1"}
    audit(site.url, auth=f"u:{SECRET}", allow_domains="cdn.test", ca_file=authority.file)
    assert all(map(carries_secret, site.log))
    assert plain.asked["/"] == 1
    assert not any(map(carries_secret, plain.log))


def test_secrets_do_not_follow_a_seed_to_another_host(serve, elsewhere, audit):
    new = elsewhere({"/": links("/a"), "/a": ""})
    audit(serve({"/": redirect(new.url, 301)}).url, cookie=f"k={SECRET}")
    assert new.asked["/a"] == 1
    assert not any(map(carries_secret, new.log))


def test_seed_that_asks_for_a_password_says_how_to_give_one(serve, audit):
    result = audit(serve(otherwise=status(401)).url)
    assert (result.code, result.unverified) == (3, {"/": "auth_required"})
    assert "pass auth" in result.out


def test_proxy_carries_http_and_https(serve, audit, authority, proxy):
    secure = serve({"/": ""}, tls=authority.context("secure.test"))
    site = serve({"/": links(f"https://secure.test:{secure.port}/", "/gone")})
    result = audit(
        f"http://site.test:{site.port}/",
        proxy=f"http://u:{SECRET}@{proxy.host}",
        ca_file=authority.file,
    )
    assert (list(result.broken), result.unverified) == (["/gone"], {})
    assert any(head.startswith(f"CONNECT secure.test:{secure.port} ") for head in proxy.log)
    assert all("Proxy-Authorization: Basic" in head for head in proxy.log)
    assert not any(map(carries_secret, secure.log))
    assert SECRET not in result.text


def test_proxy_variables(serve, audit, proxy):
    other = serve({"/": ""})
    hosts = [f"{name}:{other.port}" for name in ("far.test", "a.x.test", "localhost")]
    audit.env = {"http_proxy": proxy.url, "NO_PROXY": "y.test,*.x.test"}
    audit.dns = {"a.x.test": "127.0.0.1"}
    assert audit(serve({"/": links(*(f"http://{host}/" for host in hosts))}).url).code == 0
    assert other.asked["/"] == 3
    assert [head.split()[1] for head in proxy.log] == [f"http://{hosts[0]}/"]


def test_dead_proxy_makes_no_link_broken(serve, audit, proxy):
    proxy.stop()
    audit.env = {"https_proxy": proxy.url}
    result = audit(serve({"/": links("https://other.test/")}).url, retries=0)
    assert result.unverified == {"https://other.test/": "connection"}
    assert "the proxy failed" in result.findings[0]["detail"]
    assert proxy.url in result.findings[0]["detail"]


def test_private_guard_judges_the_address_on_every_hop(serve, elsewhere, audit):
    inner = elsewhere(otherwise="")
    disguises = [
        f"http://{host}:{inner.port}/" for host in ("inner.test", "0x7f.2", "[::ffff:7f00:2]")
    ]
    site = serve({"/": links(*disguises, "/out"), "/out": redirect(f"{inner.url}/hop")})
    audit.dns = {"inner.test": "127.0.0.2"}
    result = audit(site.url, private="skip")
    assert inner.log == []
    assert len(result.skipped) == 5
    assert set(result.skipped.values()) == {"private"}
    assert audit(site.url).skipped == {}  # the seed is itself on loopback


def test_secret_cookie_that_the_site_sets_again_goes_no_further(serve, audit):
    other_port = serve({"/": ""})
    site = serve({"/": Page(links(other_port.url), headers={"Set-Cookie": f"k={SECRET}"})})
    audit(site.url, cookie=f"k={SECRET}")
    assert [carries_secret(request) for request in other_port.log] == [False]


@pytest.mark.parametrize(("receiver", "is_sent"), [("id.shop.co.uk", True), ("other.co.uk", False)])
def test_sign_in_form_is_sent_only_within_its_site(simulate, receiver, is_sent):
    form = f'<form method=post action="http://{receiver}/in"><input type=password name=p></form>'
    simulate.site.pages, simulate.site.otherwise = {"http://shop.co.uk/login": form}, ""
    simulate(
        seed="http://shop.co.uk/",
        allow_domains=receiver,
        login_url="http://shop.co.uk/login",
        login_fields=f"p={SECRET}",
    )
    assert (f"http://{receiver}/in" in simulate.site.asked) == is_sent
