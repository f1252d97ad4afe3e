"""Every way to start an audit runs the same Scrapy components."""

import os
from collections import Counter

import pytest
from harness.server import links

# Python loads this in every process, and it then logs the calls that it sees.
SPY = """
import sys
NAMES = {"extract_links", "request_seen", "download_request", "process_item", "_spider_idle"}
def spy(frame, event, _):
    code = frame.f_code
    if event == "call" and code.co_name in NAMES:
        subject = next(filter(None, map(frame.f_locals.get, ("response", "request", "item"))), "")
        url = subject["url"] if isinstance(subject, dict) else getattr(subject, "url", "")
        with open(%r, "a") as log:
            print(code.co_qualname, url, file=log)
sys.setprofile(spy)
"""
PAGES = {"/": links("/a", "/gone"), "/a": links("/", "/b"), "/b": links("/old")}


def by_command(audit, url, request):
    audit(url)


def by_scrapy(audit, url, request):
    audit(url, settings={})


def by_python(audit, url, request):
    audit.command("python", "-c", f"import linkspider; linkspider.check({url!r})")


def by_server(audit, url, request):
    request.getfixturevalue("dashboard")().audit(url)


def by_worker(audit, url, request):
    audit(url, redis=request.getfixturevalue("redis").url)


def by_many(audit, url, request):
    (audit.folder / "linkspider.toml").write_text(f'[sites.one]\nseed = "{url}"\n')
    audit.command("linkspider", "check", "--all")


@pytest.mark.parametrize("start", [by_command, by_scrapy, by_python, by_server, by_worker, by_many])
def test_no_component_is_bypassed(serve, audit, request, start):
    site, log = serve(PAGES), audit.folder / "calls.txt"
    (audit.folder / "sitecustomize.py").write_text(SPY % str(log))
    audit.env["PYTHONPATH"] = os.fspath(audit.folder)
    start(audit, site.url, request)
    calls = Counter(log.read_text().replace(site.url.rstrip("/"), "").splitlines())

    def given_to(name):
        return {call.partition(" ")[2] for call in calls if call.startswith(f"{name} ")}

    every = {"/", "/a", "/b", "/gone", "/old"}
    assert given_to("LinkExtractor.extract_links") == set(PAGES)
    assert given_to("BloomDupeFilter.request_seen") >= every
    assert given_to("Handler.download_request") == {each.target for each in site.log}
    assert given_to("StatusPipeline.process_item") == every
    assert given_to("LineagePipeline.process_item") == every
    assert given_to("ExecutionEngine._spider_idle")
