"""A link checker as Scrapy's own documentation would lead one to write it."""

from urllib.parse import urlsplit

from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class StockSpider(CrawlSpider):
    name = "stock"

    def __init__(self, seed):
        self.start_urls = [seed]
        self.allowed_domains = [urlsplit(seed).hostname]
        extractor = LinkExtractor(
            allow=f"^{seed}",
            tags=("a", "area", "img", "script", "iframe", "link"),
            attrs=("href", "src"),
            deny_extensions=(),
        )
        self.rules = (Rule(extractor, callback="record", follow=True),)
        super().__init__()

    def record(self, response):
        yield {"url": response.url, "status": response.status}
