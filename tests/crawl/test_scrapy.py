"""It is a Scrapy project like any other."""

import json
import os
import re
import signal
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from harness.audits import ROOT
from harness.cluster import children_of
from harness.dashboard import until
from harness.graphs import Graph, answers_of
from harness.server import HANG, Page, links, redirect

COMPONENTS = """
from scrapy import signals

class Watch:
    @classmethod
    def from_crawler(cls, crawler):
        crawler.signals.connect(cls.idle, signals.spider_idle)
        crawler.signals.connect(cls.closed, signals.spider_closed)
        return cls()

    def idle():
        print("idle")

    def closed(reason):
        print("closed:", reason)

class Stamp:
    def process_request(self, request):
        request.headers["X-Stamp"] = "yes"

class Crash:
    def process_request(self, request):
        if request.url.endswith("/a"):
            raise KeyError("middleware")

class CrashingPipeline:
    def process_item(self, item):
        raise KeyError("pipeline")
"""


def test_feed_has_the_rows_of_the_jsonl_report(serve, audit):
    site = serve({"/": links("/a", "/go", "mailto:a"), "/a": "", "/go": redirect("/gone")})
    feed = audit.folder / "feed.json"
    result = audit(site.url, settings={}, extra=["-O", feed], _job="1", _version="2")
    assert sorted(json.loads(feed.read_text()), key=lambda row: row["url"]) == list(
        result.rows.values()
    )


def test_users_middleware_runs(serve, audit):
    (audit.folder / "mine.py").write_text(COMPONENTS)
    site = serve({"/": ""})
    audit(site.url, settings={"DOWNLOADER_MIDDLEWARES": '{"mine.Stamp": 1}', "USER_AGENT": "Mine"})
    assert {(r.headers["x-stamp"], r.headers["user-agent"]) for r in site.log} == {("yes", "Mine")}


@pytest.mark.parametrize(
    "settings",
    [
        {"DOWNLOADER_MIDDLEWARES": '{"mine.Crash": 1}'},
        {"ITEM_PIPELINES": '{"mine.CrashingPipeline": 9}'},
    ],
    ids=["middleware", "pipeline"],
)
def test_exception_makes_the_run_incomplete_and_no_link_dead(serve, audit, settings):
    (audit.folder / "mine.py").write_text(COMPONENTS)
    process = audit.start(serve({"/": links("/a"), "/a": ""}).url, settings=settings)
    result = audit.finish(process, allow_traceback=True)
    assert (result.code, result.run["reason"], result.findings) == (3, "error", [])
    assert "KeyError" in result.run["detail"]


@pytest.mark.parametrize(
    "settings",
    [{"TWISTED_REACTOR_ENABLED": True}, {"ASYNCIO_EVENT_LOOP": "asyncio.SelectorEventLoop"}],
    ids=str,
)
def test_other_event_loops(serve, audit, settings):
    result = audit(serve({"/": links("/gone")}).url, settings=settings)
    assert (result.code, list(result.broken), result.err) == (1, ["/gone"], "")


def test_closing_early_is_incomplete(serve, audit):
    site = serve({f"/{n or ''}": links(f"/{n + 1}") for n in range(50)})
    result = audit(site.url, settings={"CLOSESPIDER_PAGECOUNT": 5})
    assert (result.code, result.run["reason"]) == (3, "interrupted")


def test_it_closes_on_idle_and_ends_its_log_with_the_summary(serve, audit):
    (audit.folder / "mine.py").write_text(COMPONENTS)
    log = audit.folder / "job.log"
    result = audit(
        serve({"/": ""}).url, settings={"LOG_FILE": log, "EXTENSIONS": '{"mine.Watch": 1}'}
    )
    assert result.out.splitlines()[:2] == ["idle", "closed: finished"]
    assert log.read_text().endswith("No broken links.\n")


def test_it_listens_on_no_port(serve, audit):
    site = serve({"/": HANG})
    process = audit.start(site.url, settings={})
    site.wait_for(2)
    own = {os.readlink(path) for path in Path(f"/proc/{process.pid}/fd").iterdir()}
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    states = {row[3] for row in rows if f"socket:[{row[9]}]" in own}
    assert states == {"01"}  # Its one socket is a connection, and 0A would be a listener.


def test_spider_runs_in_a_plain_crawler_process(serve, audit):
    script = f"""
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.utils.project import get_project_settings
process = AsyncCrawlerProcess(get_project_settings())
process.crawl("links", seed="{serve({"/": links("/gone")}).url}", max_depth=2)
process.start()
"""
    result = audit.command(sys.executable, "-c", script, cwd=ROOT)
    assert (result.out.endswith("1 broken link.\n"), result.err) == (True, "")


def test_list_prints_only_the_spiders(audit):
    assert audit.command("scrapy", "list", cwd=ROOT).out == "links\nworker\n"


def test_added_middleware_changes_no_answer_and_no_count(serve, audit):
    (audit.folder / "mine.py").write_text(COMPONENTS)
    graph = Graph(9, size=30)
    site = serve(otherwise=graph.answer)
    for added in ({}, {"DOWNLOADER_MIDDLEWARES": '{"mine.Stamp": 1}'}):
        before = len(site.log)
        result = audit(site.url, settings={"LOG_LEVEL": "INFO", **added})
        assert answers_of(result) == graph.solve()
        counts = re.findall(r"'(?:item_scraped|response_received)_count': (\d+)", result.err)
        assert counts == [str(len(result.rows)), str(len(site.log) - before)]
        assert "item_dropped_count" not in result.err


def test_verbose_changes_only_the_log(serve, audit):
    site = serve(otherwise=Graph(11, size=40, flaky=3).answer)
    site.pages["/robots.txt"] = Page("User-agent: *\nDisallow: /z", headers={"Set-Cookie": "a=b"})
    seen = []
    for extra in ((), ("-vv",)):
        site.log.clear()
        result = audit(site.url, extra=extra, header="x-Key: 1", db=audit.folder / f"{len(extra)}")
        assert ("Crawled (200)" in result.err) == bool(extra)
        sent = {r.target: r.headers for r in site.log if not r.is_ours}
        seen.append((sent, result.lineage, result.broken, result.skipped))
    assert seen[0] == seen[1]


def test_script_that_listens_sees_whole_responses(serve, audit):
    script = f"""
from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.utils.project import get_project_settings
def show(response): print(response.headers["Content-Type"])
process = AsyncCrawlerProcess(get_project_settings())
crawler = process.create_crawler("links")
crawler.signals.connect(show, signals.response_downloaded)
process.crawl(crawler, seed="{serve({"/": ""}).url}")
process.start()
"""
    assert "text/html" in audit.command(sys.executable, "-c", script, cwd=ROOT).out


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="it starts only beside a second core")
@pytest.mark.parametrize(
    "settings", [None, {"TWISTED_REACTOR_ENABLED": True}], ids=["uvloop", "twisted"]
)
def test_parser_process_that_dies_changes_no_answer(serve, audit, settings):
    def answer(request):
        page = graph.answer(request)
        return replace(page, body=page.body + "<b id=x></b>" * 3_000)

    graph = Graph(10, size=250, delay=0.1)
    site = serve(otherwise=answer)
    process = audit.start(site.url, settings=settings, quiet="yes")
    parser, *_ = until(lambda: children_of(process.pid))
    until(lambda: int(Path(f"/proc/{parser}/io").read_text().split()[3]) > 2_000)  # it has answered
    os.kill(parser, signal.SIGKILL)
    result = audit.finish(process)
    assert (answers_of(result), result.err) == (graph.solve(), "")
