"""What a spider's rules ask of the audit, which is known before the crawl starts."""

from scrapy.spiders import CrawlSpider, Rule

from linkspider.audit.url_rules import SpiderRules
from linkspider.core.errors import UsageError
from linkspider.crawl.link_extractor import takes_every_link
from linkspider.crawl.scrapy_api import rules_of

_NO_HOOKS = (Rule().process_links, Rule().process_request)


def check(spider: CrawlSpider) -> None:
    """Raise UsageError if a rule names a method that the spider lacks, which Scrapy passes over."""
    for rule in spider.rules:
        for name in (rule.callback, rule.errback, rule.process_links, rule.process_request):
            if isinstance(name, str) and not hasattr(spider, name):
                raise UsageError(f"rules: {type(spider).__name__} has no method {name}")


def selection_needed(spider: CrawlSpider, has_spider_middleware: bool) -> SpiderRules | None:
    """Return None if no Request need be made for each link, as all are taken and none is seen."""
    hooks = ("parse_start_url", "process_results", "parse_with_rules")
    has_hooks = any(getattr(type(spider), name) != getattr(CrawlSpider, name) for name in hooks)
    rules, catch_all = rules_of(spider), catch_all_rule(spider)
    is_plain = catch_all == 0 and rules[0].follow and not (rules[0].callback or rules[0].errback)
    if is_plain and len(rules) == 1 and not has_hooks:
        return SpiderRules("", crawl_unlinked=True) if has_spider_middleware else None
    return SpiderRules(spider.name, crawl_unlinked=catch_all is not None)


def catch_all_rule(spider: CrawlSpider) -> int | None:
    """Return the number of the first rule that takes every link, whatever page holds it."""
    for number, rule in enumerate(rules_of(spider)):
        hooks = (rule.process_links, rule.process_request)
        if takes_every_link(rule.link_extractor) and hooks == _NO_HOOKS and rule.from_rules is None:
            return number
    return None
