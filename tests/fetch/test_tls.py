import asyncio
import ssl
import time

import pytest
import trustme
import uvloop
from harness.client import outcomes
from harness.legacy_tls import LegacyContext
from harness.server import links
from harness.tls import context_for

from linkspider.core.records import AddressPolicy
from linkspider.fetch.http.dialer import Dialer


def test_certificate_faults_are_told_apart(serve, elsewhere, audit, authority):
    chainless = authority.ca.create_child_ca().issue_cert("127.0.0.2")
    del chainless.cert_chain_pems[1:]
    stranger = trustme.CA()
    with_root = stranger.issue_cert("127.0.0.2")
    with_root.cert_chain_pems.append(stranger.cert_pem)
    for certificate in (chainless, with_root):
        pems = [certificate.private_key_pem, *certificate.cert_chain_pems]
        certificate.private_key_and_cert_chain_pem = trustme.Blob(b"".join(p.bytes() for p in pems))
    contexts = {
        "good": authority.context(days=3),
        "expired": authority.context(days=-1),
        "another address": authority.context("other.test"),
        "self-signed": authority.unusual_context("other.test", self_signed=True),
        "not trusted": context_for(with_root),
        "intermediate": context_for(chainless),
    }
    urls = {name: elsewhere({"/": ""}, tls=tls).url + "/" for name, tls in contexts.items()}
    urls["does not speak https"] = f"https://{elsewhere().host}/"
    result = audit(serve({"/": links(*urls.values())}).url, ca_file=authority.file)
    assert result.rows[urls.pop("good")]["verdict"] == "ok"
    assert all(cause in result.finding(url)["detail"] for cause, url in urls.items())
    unknown_issuers = [urls.pop("intermediate"), urls.pop("not trusted")]
    assert result.unverified == dict.fromkeys(unknown_issuers, "tls_chain")
    assert result.broken == dict.fromkeys(urls.values(), "tls")
    assert result.warnings == {}


def test_certificates_are_verified_unless_insecure(serve, audit, authority):
    site = serve({"/": ""}, tls=authority.context())
    result = audit(site.url)
    assert (result.code, site.log) == (3, [])
    assert "ca_file" in result.out
    assert audit(site.url, insecure="yes").code == 0


def test_internal_certificate_warns_once_in_its_last_fortnight(serve, audit, authority):
    for days, expected in ((13, {"/": "certificate_expiring"}), (15, {})):
        site = serve({"/": links("/a"), "/a": ""}, tls=authority.context(days=days))
        assert audit(site.url, ca_file=authority.file).warnings == expected


def test_mixed_content_is_what_a_page_loads_and_not_what_it_links(
    serve, elsewhere, audit, authority
):
    plain = elsewhere(otherwise="")
    page = f'<a href="{plain.url}/i">i</a>\n<img src="{plain.url}/i"><link rel=canonical href="{plain.url}/c">'
    site = serve({"/": page + links("/b"), "/b": links(f"{plain.url}/i")}, tls=authority.context())
    result = audit(site.url, ca_file=authority.file)
    assert result.warnings == {f"{plain.url}/i": "mixed_content"}
    assert [(s["element"], s["line"]) for s in result.findings[0]["sources"]] == [("img[src]", 2)]


@pytest.mark.parametrize("is_tunnelled", [False, True])
def test_names_with_an_underscore(serve, authority, proxy, is_tunnelled):
    cases = {
        ("a_b.site.localhost", "*.SITE.localhost"): "ok",
        ("a.b_c.localhost", "*.b_c.localhost"): "ok",
        ("a_b.site.localhost", "a_b.site.localhost"): "ok",
        ("a_b.site.localhost", "*.other.localhost"): "broken",
        ("a_b.c.site.localhost", "*.site.localhost"): "broken",
        ("a_b.localhost", "*.localhost"): "broken",
        ("ab.site.localhost", "*.other.localhost"): "broken",
    }
    tried = [
        (name, authority.unusual_context(listed), want) for (name, listed), want in cases.items()
    ]
    name, parent = "a_b.site.localhost", "*.site.localhost"
    tried += [
        (name, authority.unusual_context(common_name=name), "ok"),
        (name, authority.unusual_context("other.test", common_name=name), "broken"),
        (name, authority.unusual_context(parent, self_signed=True), "broken"),
        (name, authority.context(parent, days=-1), "broken"),
        (name, context_for(trustme.CA().issue_cert(parent)), "unverified"),
    ]
    servers = [(name, serve({"/": ""}, tls=tls), want) for name, tls, want in tried]
    urls = [f"https://{name}:{server.port}/" for name, server, _ in servers]
    found = outcomes(*urls, ca_file=authority.file, proxy=proxy.url if is_tunnelled else None)
    for (name, server, want), (verdict, _, detail) in zip(servers, found, strict=True):
        assert (verdict, len(server.log)) == (want, int(want == "ok")), (name, detail)
        assert want == "ok" or (proxy.url in detail) == is_tunnelled
    assert {outcome.verdict for outcome in outcomes(*urls, insecure=True)} == {"ok"}


def test_server_without_secure_renegotiation_is_reached_and_still_verified(serve, authority):
    site = serve({"/": ""}, tls=LegacyContext(*authority.issue("old.localhost")))
    urls = [f"https://{name}.localhost:{site.port}/" for name in ("old", "other")]
    assert [each.verdict for each in outcomes(*urls, ca_file=authority.file)] == ["ok", "broken"]


def test_each_store_of_authorities_adds_to_the_others(serve, tmp_path, monkeypatch):
    urls = []
    for store in ("system", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "ca_file", "nowhere"):
        ca = trustme.CA(organization_name=store)
        ca.cert_pem.write_to_path(tmp_path / store)
        urls.append(serve({"/": ""}, tls=context_for(ca.issue_cert("127.0.0.1"))).url + "/")
    for variable in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"):
        monkeypatch.setenv(variable, str(tmp_path / variable))
    paths = ssl.get_default_verify_paths()._replace(openssl_cafile=str(tmp_path / "system"))
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    found = outcomes(*urls, ca_file=tmp_path / "ca_file")
    assert [outcome.verdict for outcome in found] == ["ok"] * 4 + ["unverified"]
    (tmp_path / "REQUESTS_CA_BUNDLE").write_text("no certificate")
    assert [outcome.verdict for outcome in outcomes(*urls[:3])] == ["ok", "ok", "unverified"]


def test_timeout_at_any_moment_of_a_handshake_logs_nothing(serve, authority):
    site, logged = serve(tls=authority.context()), []
    dialer = Dialer(authority.file.read_text(), insecure=False)

    async def cancel_after(turns):
        dials = [asyncio.create_task(dialer.dial(site.url, AddressPolicy.ANY, None)) for _ in range(4)]  # fmt: skip
        for _ in range(turns):
            await asyncio.sleep(0)
        for dial in dials:
            dial.cancel()
        time.sleep(0.05)  # The server answers before the loop has acted on the cancellation.
        for outcome in await asyncio.gather(*dials, return_exceptions=True):
            if not isinstance(outcome, asyncio.CancelledError):
                outcome.abort()

    async def at_every_turn():
        asyncio.get_running_loop().set_exception_handler(lambda _, error: logged.append(error))
        for turns in range(16):
            await cancel_after(turns)
        await asyncio.sleep(0.01)

    uvloop.run(at_every_turn())
    assert logged == []
