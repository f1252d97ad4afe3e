import pytest
from harness.client import outcomes
from harness.server import HANG, Raw, links, status

from linkspider.core.errors import UsageError
from linkspider.fetch.http import proxies
from linkspider.fetch.http.faults import FetchFailed
from linkspider.fetch.http.proxies import Proxies

PASSWORD = "s3cr3t"
SOCKS = f"socks5://u:{PASSWORD}@127.0.0.1:1"


@pytest.mark.parametrize(
    ("no_proxy", "direct", "proxied"),
    [
        ("", "localhost:81 a.localhost 127.0.0.1 127.9.9.9 [::1]", "127.a.test localhost.test 10.0.0.1"),
        ("*.corp.test", "a.corp.test a.b.corp.test:81 a.corp.test.", "corp.test acorp.test a.corp.test.b"),
        ("corp.test, .B.test", "corp.test a.corp.test:81 b.test a.b.test", "acorp.test"),
        ("a.test b.test", "a.test b.test", "c.test"),
        ("a.test:81,*.b.test:443", "a.test:81 x.b.test", "a.test a.test:8181 x.b.test:81"),
        ("10.0.0.0/8,192.168.*,1.1", "10.1.2.3:81 192.168.0.1", "11.0.0.1 192.169.0.1 1.1.1.1"),
        ("fd00::/64,fd01::1:81,[fd02::1]:81", "[fd00::1] [fd01::1:81] [fd02::1]:81", "[fd01::1]:81 [fd02::1]"),
        ("a.test,*", "b.test 10.0.0.1", ""),
        (".,,", "", "a.test a.test."),
    ],
)  # fmt: skip
def test_hosts_that_bypass_the_variables(no_proxy, direct, proxied):
    chooser = Proxies(None, {"all": "proxy.test:3128", "no": no_proxy})
    hosts = f"{direct} {proxied}".split()
    assert [host for host in hosts if not chooser.choose(f"https://{host}/")] == direct.split()


def test_option_takes_every_request_whatever_the_variables_say():
    chooser = Proxies("proxy.test:3128", {"all": SOCKS, "no": "*"})
    chooser.check(["http://a.test/"])
    assert chooser.choose("http://localhost/").origin == "http://proxy.test:3128"


def test_unusable_variable_fails_only_the_urls_that_need_it():
    chooser = Proxies(None, {"all": SOCKS, "http": "proxy.test:3128", "no": "near.test"})
    chooser.check(["http://far.test/", "https://near.test/", "https://localhost/"])
    with pytest.raises(FetchFailed, match=r"all_proxy: only http and https .* not socks5$"):
        chooser.choose("https://far.test/")
    with pytest.raises(UsageError, match="all_proxy"):
        chooser.check(["https://far.test/"])


def test_socks_variable_stops_only_an_audit_whose_seed_needs_it(serve, audit):
    other = serve({"/": ""})
    far = f"http://far.test:{other.port}/"
    audit.env, audit.dns = {"ALL_PROXY": SOCKS}, {"far.test": "127.0.0.1"}
    result = audit(serve({"/": links(far)}).url, retries=0)
    assert (result.code, result.unverified) == (0, {far: "connection"})
    assert "not socks5" in result.finding(far)["detail"]
    refused = audit(far)
    assert (refused.code, "not socks5" in refused.err, other.log) == (2, True, [])
    assert PASSWORD not in result.out + result.text + refused.err


@pytest.mark.parametrize("mark", "/?#")
def test_password_is_never_taken_for_the_proxys_port(mark):
    with pytest.raises(ValueError, match="escaped"):
        proxies.parse(f"http://user:1234{mark}x@proxy.test")
    assert proxies.parse("http://user:12@34%2F@proxy.test/").origin == "http://proxy.test"


def test_what_may_be_the_proxys_failure_names_it_and_is_unverified(serve):
    doubted = {f"http://a.test/{code}": status(code) for code in (407, 502, 503, 504)}
    doubted["http://a.test/denied"] = status(403, X_Squid_Error="ERR_ACCESS_DENIED 0")
    doubted["http://a.test/reset"] = Raw()
    tunnels = {"denied.test:443": status(403), "reset.test:443": Raw()}
    sites_own = {f"http://a.test/{code}": status(code) for code in (403, 404, 500)}
    sites_own["http://a.test/later"] = status(503, Retry_After=5)
    proxy = serve(doubted | tunnels | sites_own | {"slow.test:443": HANG})
    chosen = f"http://u:{PASSWORD}@{proxy.host}"
    assert {each.verdict for each in outcomes(*sites_own, proxy=chosen)} == {"broken"}
    found = outcomes(*doubted, "https://denied.test/", "https://reset.test/", proxy=chosen)
    found += outcomes("https://slow.test/", proxy=chosen, timeout=0.1)
    proxy.stop()
    found += outcomes("http://a.test/", proxy=chosen)
    for verdict, reason, detail in found:
        assert (verdict, reason) == ("unverified", "connection"), detail
        assert detail.endswith(f"(proxy: {proxy.url})") and PASSWORD not in detail


def test_gateway_error_with_no_proxy_or_inside_a_tunnel_is_the_sites(serve, authority, proxy):
    plain, secure = serve(otherwise=status(502)), serve({}, status(502), tls=authority.context())
    found = outcomes(f"{secure.url}/", proxy=proxy.url, ca_file=authority.file)
    assert found + outcomes(f"{plain.url}/") == [("broken", "server_error", "502 Bad Gateway")] * 2
