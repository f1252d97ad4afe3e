"""Lets a CrawlSpider's rules decide which pages are crawled.

Scrapy's own code applies the rules to a page, and the Requests that they make come back through
the scheduler. Each is kept as the template for its URL, which has its callback, headers and meta.
The page's links are then stored with the rule that selected them, or as unselected. The audit
checks them all, and crawls only those that were selected.
"""

from scrapy import Request
from scrapy.http import HtmlResponse, Response
from scrapy.link import Link as ScrapyLink
from scrapy.spiders import CrawlSpider

from linkspider.audit.audit import Audit
from linkspider.audit.jobs import SettledLink
from linkspider.core import packing, urls
from linkspider.core.records import (
    EMBEDDED,
    RULE_SHIFT,
    SITEMAP_FORMATS,
    UNSELECTED,
)
from linkspider.core.verdicts import Verdict
from linkspider.crawl import requests, scrapy_api
from linkspider.crawl.extending import callbacks
from linkspider.crawl.extending.rule_page import Page
from linkspider.crawl.extending.rules import catch_all_rule
from linkspider.crawl.link_extractor import LINKS

PAGE = "linkspider_page"  # in the meta of a response to which the rules are applied
FROM_PAGE = "linkspider_from_page"  # in the meta of a rule's Request
_AS_SEED = -1  # This stands for a rule's number, where parse_start_url is the callback.


class RuleSelection:
    """Knows which URLs the rules have selected, and prepares the calls of their callbacks."""

    def __init__(self, spider: CrawlSpider, audit: Audit) -> None:
        self._spider, self._audit = spider, audit
        self._url_rules, self._seen = audit.context.rules, audit.controller.frontier.seen
        self.applies_rules = self._url_rules.spider_rules is not None
        self._catch_all_rule = catch_all_rule(spider)
        self._selected: set[str] = set()
        self._templates: dict[str, Request] = {}  # of selected URLs that have no answer yet
        self._pages: dict[str, Page] = {}
        if self.applies_rules:
            self._restore()

    def template(self, url: str) -> Request | None:
        """Return the Request as which this link is crawled, or None if it is only checked."""
        if url in self._templates or not self.applies_rules:
            return self._templates.get(url)
        lineage = self._seen.ref(url).lineage
        if lineage is None or lineage.nofollow:
            return None
        # Seeds, frames and pages that only a sitemap names have no Request from a rule.
        rule = _AS_SEED if lineage.depth == 0 else self._catch_all_rule
        return None if rule is None else self._request(url, rule)

    def select(self, url: str, template: Request) -> bool:
        """Keep the first template for a URL, and return whether this is it."""
        if url in self._selected:
            return False
        ref = self._seen.ref(url)
        has_answer = ref.lineage and not self._audit.store.results.queued_url(ref.id)
        if ref.lineage and has_answer:
            if not ref.lineage.nofollow or not self._is_crawled(url):
                return False
            if self._audit.store.results.was_requested(ref.id):
                self._audit.controller.take_back([ref.id])  # It was checked, with no callback.
        self._selected.add(url)
        self._templates[url] = template
        return True

    def select_on(self, page: Page, request: Request) -> bool:
        """Take a Request that a rule made of one of the page's links."""
        spelled = request.url.partition("#")[0]
        parsed = self._url_rules.identity(urls.parse(spelled) or spelled)
        url = page.link_url(spelled) or page.link_url(parsed)
        if url is None:
            masking = self._url_rules.masking
            if not urls.is_web(parsed) or page.has_href(masking.real(parsed)):
                return False  # The audit left it out on purpose, as it does a link that posts.
            url = parsed
            text = str(request.meta.get("link_text", ""))
            page.add_link(url, masking.hide_in_text(spelled), masking.hide_in_text(text))
        elif self._url_rules.options.nofollow == "respect" and url not in page.followable:
            return False
        page.selected.setdefault(url, request.meta.get("rule", _AS_SEED))
        return self.select(url, request)

    def call_for(self, settled: SettledLink) -> callbacks.Call | None:
        """Return what to give the link's callback or errback. Its callback applies the rules."""
        url, answer = settled.job.url, settled.answer
        template = self.template(url) if self.applies_rules else None
        if template is None:
            return None
        if answer.outcome.verdict is Verdict.REDIRECT:
            self._pass_on(template, self._url_rules.location(answer.result))
            return None
        request = template.replace(url=url, meta={**template.meta, "verbatim_url": True})
        outcome = callbacks.response_for(request, answer)
        outcome = callbacks.check_status(outcome, self._spider.crawler)
        if isinstance(outcome, Response):
            if not self._is_crawled(url):
                return None
            request.meta["depth"] = self._depth(url)
            if document := answer.result.document:
                page = self._pages[url] = Page(document, outcome)
                request.meta.update({LINKS: page.document.links[:], PAGE: page})
                self._select_without_rules(page, template)
        return callbacks.Call(request, outcome)

    def finish(self, settled: SettledLink) -> None:
        """Mark each link of the answer's page as selected or not, before it is stored."""
        url, result = settled.job.url, settled.answer.result
        if settled.answer.outcome.verdict is not Verdict.REDIRECT:  # Its chain may come back.
            self._templates.pop(url, None)
        if not self.applies_rules or result.document is None:
            return
        page = self._pages.pop(url, None)
        document = page.document if page else packing.unpack(result.document)
        selected = page.selected if page else {}
        embedded = {link.url for link in document.links if link.flags & EMBEDDED}

        def flags(url: str) -> int:
            if url in selected:
                return _as_flags(selected[url])
            return 0 if url in embedded else UNSELECTED

        for link in document.links:
            link.flags |= flags(link.url)
        result.document = packing.pack(url, document)
        if page:
            page.accepts_selections = False
            del page.response.meta[PAGE]  # The page and its response must not keep each other.

    def _select_without_rules(self, page: Page, template: Request) -> None:
        """Select the links that Scrapy's rules never see: refreshes, and those outside HTML."""
        is_html, rule = isinstance(page.response, HtmlResponse), template.meta.get("rule", _AS_SEED)
        lists_seeds = page.document.format in SITEMAP_FORMATS and rule == _AS_SEED
        follows = rule == _AS_SEED or scrapy_api.rules_of(self._spider)[rule].follow
        for link in page.document.links:
            if link.element.endswith("[refresh]") or lists_seeds:
                number = rule
            elif is_html or link.flags & EMBEDDED or self._catch_all_rule is None or not follows:
                continue
            else:
                number = self._catch_all_rule
            if link.url.startswith((*urls.WEB, urls.FILE)):
                page.selected.setdefault(link.url, number)
                self.select(link.url, self._request(link.url, number, link.text))

    def _pass_on(self, template: Request, target: str) -> None:
        """Give a redirect's target the template of the link, less its headers on another host."""
        if target.startswith((*urls.WEB, urls.FILE)):
            is_same = urls.parse(template.url) and urls.origin(target) == urls.origin(template.url)
            kept = {} if is_same else {"headers": None, "cookies": None}
            self.select(target, template.replace(meta=requests.users_meta(template), **kept))

    def _restore(self) -> None:
        """Make again the templates of a resumed run, from the rules that its stored links name."""
        store = self._audit.store
        for _, content_id in list(store.results.documents()):
            for link in store.contents.links(content_id):
                rule, url = _rule_in(link.flags), link.url
                while (
                    _AS_SEED <= rule < len(scrapy_api.rules_of(self._spider))
                    and url not in self._selected
                ):
                    self._selected.add(url)
                    self._templates[url] = self._request(url, rule, link.text)
                    ref = self._seen.ref(url)
                    state = store.results.follow_state(ref.id) if ref.lineage else None
                    if state and state.content_id:
                        del self._templates[url]
                    url = (state and state.location) or url

    def _request(self, url: str, rule: int, text: str = "") -> Request:
        if rule == _AS_SEED:
            return Request(url)
        return scrapy_api.request_of_rule(self._spider, rule, ScrapyLink(url, text))

    def _depth(self, url: str) -> int:
        lineage = self._seen.ref(url).lineage
        assert lineage is not None
        return lineage.depth

    def _is_crawled(self, url: str) -> bool:
        """Return whether the options let the audit crawl this URL, which the rules cannot widen."""
        depth, most = self._depth(url), self._url_rules.options.max_depth
        is_followable = self._url_rules.classify(url, is_seed=depth == 0).followable
        is_out_of_pages = self._audit.controller.follower.is_out_of_pages
        return is_followable and (most is None or depth <= most) and not is_out_of_pages


def _as_flags(rule: int) -> int:
    """Return a link's flags for its rule, in which 0 is no rule, 1 a seed, and n + 2 rule n."""
    return (rule + 2) << RULE_SHIFT


def _rule_in(flags: int) -> int:
    return (flags >> RULE_SHIFT) - 2
