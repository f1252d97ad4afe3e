"""Scrapy's other commands beside a subclass, and our commands on someone else's spider."""

import csv
import re

import pytest
from harness.server import links

PAGES = {"/": links("/one", "/two", "/gone"), "/one": "<title>One</title>", "/two": ""}


@pytest.fixture
def site(serve, project):
    site = serve(PAGES)
    project.spider(
        f"""
        start_urls, allowed_domains = [{site.url!r}], ["127.0.0.1"]
        rules = (Rule(linkspider.LinkExtractor(), callback="parse_page", follow=True),)

        def parse_page(self, response):
            '''
            @url {site.url.rstrip("/")}/one
            @returns items 1 1
            '''
            yield {{"title": response.css("title::text").get("None")}}
        """
    )
    return site


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("shell {} -c response.css('title::text').get()", "One"),
        ("fetch {}", "<title>One</title>"),
        ("parse {} --spider=mine -c parse_page", "One"),
        ("check mine", "OK"),
    ],
    ids=["shell", "fetch", "parse", "check"],
)
def test_command_requests_one_page_and_stores_no_run(site, audit, words, shown):
    result = audit.command("scrapy", *words.format(site.url.rstrip("/") + "/one").split())
    assert result.code == 0
    assert shown in result.out + (result.err if words.startswith("check") else "")
    assert set(site.asked) == {"/one"}
    assert not list(audit.folder.rglob("*.db"))


def test_crawl_outside_a_project_says_that_it_needs_one(audit):
    result = audit.command("scrapy", "crawl", "anything")
    assert result.code == 2
    assert "project" in result.out + result.err


def test_another_spider_is_loaded_once_and_runs_as_under_scrapy(serve, audit):
    site = serve(PAGES)
    (audit.folder / "other.py").write_text(
        "import scrapy\nprint('loaded')\n"
        f"class Other(scrapy.Spider):\n    name, start_urls = 'other', [{site.url!r}]\n"
        "    def parse(self, response):\n        raise ValueError\n"
    )
    result = audit.command("scrapy", "runspider", "other.py", "--nolog")
    assert result.out == "loaded\n"
    assert result.code == 0


def test_csv_feed_has_the_columns_of_both_kinds_of_item(site, audit):
    audit.command("scrapy", "crawl", "mine", "-O", "items.csv")
    with (audit.folder / "items.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert sorted(row["title"] for row in rows if not row["url"]) == ["None", "One"]
    assert sorted(row["status"] for row in rows if row["url"]) == ["200", "200", "200", "404"]


def test_usual_stats_are_kept_and_nothing_is_deprecated(site, audit):
    audit.env["PYTHONWARNINGS"] = "always"
    log = audit.command("scrapy", "crawl", "mine", "-L", "INFO", "-s", "STATS_DUMP=1").err
    (requests,) = re.findall(r"'downloader/request_count': (\d+)", log)
    assert int(requests) == len(site.log)
    assert "'downloader/response_status_count/200': 3" in log
    assert "ScrapyDeprecationWarning" not in log


def test_rule_may_apply_only_to_the_pages_of_another(serve, project):
    project.spider(
        """
        rules = (
            Rule(LinkExtractor(allow="/list"), name="lists", follow=True),
            Rule(LinkExtractor(allow="/item"), callback="parse_item", from_rules="lists"),
        )

        def parse_item(self, response):
            yield {"item": response.url[-1]}
        """
    )
    pages = {"/": links("/list", "/item1"), "/list": links("/item2"), "/item1": "", "/item2": ""}
    assert project(serve(pages).url).items == [{"item": "2"}]
