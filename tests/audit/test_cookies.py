import sys
from datetime import UTC, datetime
from email.utils import format_datetime

import pytest
from harness.server import Page, links, status
from hypothesis import given
from hypothesis import strategies as st

from linkspider.audit.request_headers import RequestHeaders
from linkspider.audit.session import set_cookie
from linkspider.audit.session.cookies import Cookies
from linkspider.core.public_suffixes import site_of
from linkspider.fetch.http import http1
from linkspider.options import load

SHOP = "https://www.shop.co.uk"
PAST, FUTURE = "Sun, 06 Nov 1994 08:49:37 GMT", "Fri, 01 Jan 2100 00:00:00 GMT"


def jar_with(url, *headers):
    jar = Cookies()
    jar.accept(url, list(headers))
    return jar


def test_odd_attributes_lose_no_cookie():
    kept = [
        "Domain=",
        "Max-Age=3600.0",
        "Max-Age=0.5",
        "Max-Age=",
        "Version=2",
        'Path="/"',
        "Port=1",
    ]
    kept += ["Expires=Sun, 06 Foo 1994 08:49:37 GMT", "Expires=31 Feb 1994 08:49:37", "Expires=0"]
    kept += [f"Max-Age=60; Expires={PAST}", f"Expires={FUTURE}", "Max-Age=" + "9" * 5000]
    lost = ["Max-Age=0", "max-age = -1", f"Expires={PAST}", "Expires=Sunday, 06-Nov-94 08:49:37"]
    lost += [f"Max-Age=0; Expires={FUTURE}", f"Expires={PAST}; Max-Age=3600.0"]
    for attributes in kept:
        assert jar_with(f"{SHOP}/gate", f"k=1; {attributes}").pairs(f"{SHOP}/in"), attributes
    for attributes in lost:
        assert not jar_with(f"{SHOP}/", "k=0", f"k=1; {attributes}").pairs(f"{SHOP}/"), attributes


def test_names_and_values_go_back_as_they_came():
    pairs = ['a="x y"', "b=1,2", "c==", "d=", "$e=1", "path=/", "bare", "f=caf\xc3\xa0"]
    refused = ["", "=", "g=a\0b", "h=a\rb", "i=" + "x" * 4096]
    assert jar_with(f"{SHOP}/", *pairs, *refused, " j = 1 ;").pairs(f"{SHOP}/") == [*pairs, "j=1"]


@pytest.mark.parametrize(
    ("setter", "domain", "reached", "not_reached"),
    [
        ("www.shop.co.uk", "", "www.shop.co.uk:8443", "shop.co.uk a.www.shop.co.uk"),
        ("www.shop.co.uk", ".SHOP.co.uk", "shop.co.uk a.b.shop.co.uk", "myshop.co.uk co.uk"),
        ("www.shop.co.uk", "cdn.shop.co.uk", "", "www.shop.co.uk cdn.shop.co.uk"),
        ("www.shop.co.uk", "co.uk", "", "www.shop.co.uk other.co.uk co.uk"),
        ("www.co.de", "co.de", "www.co.de co.de", "other.de"),
        ("ann.github.io", "github.io", "", "ann.github.io bob.github.io"),
        ("github.io", "github.io", "github.io", "ann.github.io"),
        ("www.amazonaws.com", "amazonaws.com", "amazonaws.com", "ann.s3.amazonaws.com"),
        ("www.corp.internal", "corp.internal", "wiki.corp.internal", "other.internal"),
        ("www.corp.internal", "internal", "", "www.corp.internal internal"),
        ("intranet", "", "intranet", "intranet.local"),
        ("10.0.0.1", "10.0.0.1", "10.0.0.1", "11.0.0.1"),
        ("10.0.0.1", "0.0.1", "", "10.0.0.1 11.0.0.1"),
        ("[::1]", "", "[::1]:8443", "[::2]"),
    ],
)
def test_which_hosts_a_cookie_reaches(setter, domain, reached, not_reached):
    jar = jar_with(f"https://{setter}/", f"k=1; Domain={domain}")
    hosts = f"{reached} {not_reached}".split()
    assert [host for host in hosts if jar.pairs(f"https://{host}/")] == reached.split()


def test_sites():
    sites = {"a.b.shop.co.uk": "shop.co.uk", "a.shop.com.": "shop.com.", "a.b.c.ck": "b.c.ck"}
    sites |= {"a.www.ck": "www.ck", "a.b.xn--55qx5d.cn": "b.xn--55qx5d.cn", "10.0.0.1": "10.0.0.1"}
    assert {name: site_of(name) for name in sites} == sites


def test_paths_match_by_segment_and_the_longest_goes_first():
    jar = jar_with(f"{SHOP}/a/b?c/d", "one=0; Path=/", "two=2; Path=/", "a=1", "s=1; Path=/a/")
    jar.accept(f"{SHOP}/", ["one=1"])
    assert jar.pairs(f"{SHOP}/a/x") == ["s=1", "a=1", "one=1", "two=2"]
    assert jar.pairs(f"{SHOP}/a?/") == ["a=1", "one=1", "two=2"]
    assert jar.pairs(f"{SHOP}/ab") == ["one=1", "two=2"]


def test_secure_cookie_goes_over_http_only_to_this_machine():
    hosts = ["localhost", "127.0.0.2", "[::1]", "shop.test", "127.shop.test"]
    jars = {host: jar_with(f"https://{host}/", "k=1; Secure") for host in hosts}
    assert all(jar.pairs(f"https://{host}/") for host, jar in jars.items())
    assert [host for host, jar in jars.items() if jar.pairs(f"http://{host}/")] == hosts[:3]


def test_cookie_expires_during_the_run(monkeypatch):
    jar = jar_with(f"{SHOP}/", "short=1; Max-Age=60", "long=1; Max-Age=6000")
    later = datetime.now(UTC).timestamp() + 600
    monkeypatch.setattr("time.time", lambda: later)
    assert jar.pairs(f"{SHOP}/") == ["long=1"]


def test_full_jar_drops_the_cookie_that_is_least_used():
    jar = jar_with(f"{SHOP}/", "session=1")
    for n in range(200):
        assert jar.pairs(f"{SHOP}/{n}/") == ["session=1"]
        jar.accept(f"{SHOP}/{n}/", ["seen=1"])
    assert [n for n in range(200) if "seen=1" in jar.pairs(f"{SHOP}/{n}/")] == [*range(21, 200)]


def test_only_external_jars_are_dropped():
    jar = Cookies(is_internal=lambda host: host == "www.shop.co.uk")
    jar.accept(f"{SHOP}/", ["session=1; Domain=shop.co.uk"])
    for n in range(2001):
        jar.accept(f"https://user{n}.shop.co.uk/", ["own=1"])
    assert jar.pairs("https://user0.shop.co.uk/") == ["session=1"]
    assert jar.pairs("https://user2000.shop.co.uk/") == ["session=1", "own=1"]


def test_copy_adds_to_the_shared_cookies_and_sees_no_later_change():
    shared = jar_with(f"{SHOP}/", "a=1")
    copy = Cookies(shared)
    copy.accept(f"{SHOP}/", ["b=1"])
    shared.accept(f"{SHOP}/", ["a=2", "c=1"])
    assert copy.pairs(f"{SHOP}/") == ["a=1", "b=1"]
    assert shared.pairs(f"{SHOP}/") == ["a=2", "b=1", "c=1"]


def test_external_hosts_under_the_same_suffix_leave_the_session_alone(simulate):
    shop, others = "http://shop.co.uk", [f"http://other{n}.co.uk/" for n in range(4)]
    many = Page(headers={"Set-Cookie": "\n".join(f"track{n}=1" for n in range(60))})
    simulate.site.pages = dict.fromkeys(others, many) | {
        f"{shop}/": Page(links("/a", *others), headers={"Set-Cookie": "session=1"}),
        f"{shop}/a": Page(links("/b"), delay=5),
        f"{shop}/b": lambda r: "" if r.headers.get("cookie") == "session=1" else status(403),
    }
    result = simulate(seed=shop)
    assert (result.code, result.rows[f"{shop}/b"]["verdict"]) == (0, "ok")


@pytest.mark.parametrize(
    ("options", "setter", "untrusted"),
    [
        ({"seed": SHOP}, "shop.co.uk", "https://blog.shop.co.uk/"),
        ({"seed": "https://www.gov.uk"}, "gov.uk", "https://gov.uk:8443/"),
        ({"seed": "https://gov.uk"}, "www.gov.uk", "http://www.gov.uk/"),
        ({"seed": SHOP, "allow_domains": "github.io"}, "ann.github.io", "http://ann.github.io/"),
        ({"seed": SHOP, "allow_domains": "a.cdn.com:81"}, "cdn.com", "https://b.cdn.com/"),
    ],
)
def test_users_cookie_that_is_set_again_reaches_no_new_host(options, setter, untrusted):
    headers = RequestHeaders(load({"cookie": "k=secret", **options}))
    jar = jar_with(f"https://{setter}/", f"k=secret; Domain={setter}", f"o=1; Domain={setter}")
    assert dict(headers.of(untrusted, jar))["Cookie"] == "o=1"
    assert headers.shares_session(untrusted, jar)


def test_another_site_under_the_same_suffix_keeps_a_cookie_of_the_same_name():
    headers = RequestHeaders(load({"seed": SHOP, "cookie": "k=secret"}))
    jar = jar_with("https://other.co.uk/", "k=theirs")
    assert dict(headers.of("https://other.co.uk/", jar))["Cookie"] == "k=theirs"
    assert not headers.shares_session("https://other.co.uk/", jar)


def test_suffix_list_is_loaded_late_with_no_network_and_no_cache(audit):
    script = f"""
import sys
from linkspider.audit.session.cookies import Cookies
from linkspider.audit.request_headers import RequestHeaders
from linkspider.options import load

headers, jar = RequestHeaders(load({{"seed": "{SHOP}", "cookie": "k=1"}})), Cookies()
jar.accept("{SHOP}/", ["own=1"])
headers.of("{SHOP}/", jar)
assert "tldextract" not in sys.modules

def refuse(event, _):
    if event in ("socket.getaddrinfo", "socket.connect"):
        raise SystemExit(event)

sys.addaudithook(refuse)
jar.accept("{SHOP}/", ["wide=1; Domain=shop.co.uk"])
assert "tldextract" in sys.modules
"""
    result = audit.command(sys.executable, "-c", script)
    assert (result.code, result.err, list(audit.folder.iterdir())) == (0, "", [])


@given(st.datetimes(datetime(1970, 1, 1), datetime(2069, 12, 31), timezones=st.just(UTC)))
def test_every_usual_form_of_a_date_is_read(moment):
    forms = [format_datetime(moment, True), moment.ctime(), f"{moment:%A, %d-%b-%y %H:%M:%S} GMT"]
    assert set(map(set_cookie.parse_date, forms)) == {moment.replace(microsecond=0).timestamp()}


WORDS = ["; Expires=", "; Max-Age=", "; Domain=", "; Path=", "=", "k", "99", "1:2:3 ", "Feb ", "\xb2"]  # fmt: skip


@given(st.lists(st.sampled_from(WORDS) | st.text(st.characters(max_codepoint=255), max_size=2)))
def test_any_header_gives_a_request_that_can_be_sent(words):
    pairs = jar_with(f"{SHOP}/", "".join(words)).pairs(f"{SHOP}/")
    assert http1.request("GET", "/", [("Cookie", "; ".join(pairs))]).count(b"\n") == 3
