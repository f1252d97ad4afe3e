"""Scrapy's private names are in one module, and they are still there."""

import ast
import inspect

import pytest
from harness.audits import ROOT
from scrapy.commands import BaseRunSpiderCommand
from scrapy.core.engine import ExecutionEngine
from scrapy.core.scraper import Scraper
from scrapy.extensions.throttle import AutoThrottle
from scrapy.spiders import CrawlSpider

METHODS = [
    (CrawlSpider, "_requests_to_follow", ["response"]),
    (CrawlSpider, "_build_request", ["rule_index", "link"]),
    (CrawlSpider, "_parse", ["response", "kwargs"]),
    (BaseRunSpiderCommand, "_run_crawler", ["spidercls", "opts"]),
    (AutoThrottle, "_spider_opened", ["spider"]),
    (AutoThrottle, "_response_downloaded", ["response", "request", "spider"]),
    (AutoThrottle, "_adjust_delay", ["slot", "latency", "response"]),
    (Scraper, "enqueue_scrape", ["result", "request"]),
    (Scraper, "start_itemproc_async", ["item", "response"]),
]


@pytest.mark.parametrize(("owner", "name", "parameters"), METHODS, ids=[m[1] for m in METHODS])
def test_scrapy_still_has_it(owner, name, parameters):
    found = list(inspect.signature(getattr(owner, name)).parameters)
    assert found[1 : len(parameters) + 1] == parameters


def private_names_in(path):
    """Gives each private name of Scrapy's classes that the file uses and does not define itself."""
    owners = [CrawlSpider, BaseRunSpiderCommand, AutoThrottle, ExecutionEngine, Scraper]
    theirs = {name for owner in owners for name in dir(owner)} | {"_rules", "_slot"}
    nodes = list(ast.walk(ast.parse(path.read_text())))
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)}
    own |= {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    used = {node.attr for node in attributes}
    private = {name for name in used & theirs if name[0] == "_" and name[1] != "_"} - own
    return private | used & {"scraper", "enqueue_scrape"}


def test_no_other_module_uses_one():
    paths = [*ROOT.glob("linkspider/crawl/**/*.py"), *ROOT.glob("linkspider/spiders/*.py")]
    users = {
        path.name for path in [*paths, ROOT / "linkspider/app/runner.py"] if private_names_in(path)
    }
    assert users == {"scrapy_api.py"}
