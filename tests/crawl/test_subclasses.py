"""A subclass of LinksSpider in a project of its own: its rules, callbacks and requests."""

import signal

import pytest
from harness.graphs import Graph, answers_of
from harness.server import HANG, Page, links, peak, redirect, sitemap, status, text


def main(*hrefs):
    return f"<main>{links(*hrefs)}</main>"


def test_the_manuals_examples(serve, project):
    project.copy_the_manual()
    site = serve(
        {
            "/": f"<title>Home</title>{main('/a', '/archive/1')}<nav>{links('/b', '/gone')}</nav>",
            "/a": f"<title>Ä</title>{links('/gone-too')}",
            "/b": f"<title>B</title>{links('/unread')}",
        }
    )
    docs = project(site.url, "docs")
    assert (docs.code, set(docs.broken)) == (1, {"/gone", "/gone-too"})
    assert docs.skipped == {"/archive/1": "excluded"}
    assert f"dead: {site.url}/gone-too on {site.url}/a\n" in docs.out
    assert set(site.asked) == {"/", "/a", "/b", "/gone", "/gone-too"}
    assert {request.headers["x-audit"] for request in site.log} == {"nightly"}
    titles = project(site.url, "titles")
    assert sorted(item["title"] for item in titles.items) == ["B", "Home", "Ä"]
    assert set(titles.broken) == {"/gone", "/gone-too", "/unread"}


def test_other_spiders_of_the_project_are_left_alone(serve, project):
    project.set(ADDONS={"linkspider.crawl.Addon": 0})
    project.write(
        "mysite/spiders/plain.py",
        """
        import scrapy
        class Plain(scrapy.Spider):
            name = "plain"
            async def start(self):
                yield scrapy.Request(self.seed)
            def parse(self, response):
                yield {"url": response.url}
        """,
    )
    site = serve({"/": redirect("/a"), "/a": links("/gone")})
    result = project(site.url, "plain")
    assert (result.code, result.items) == (0, [{"url": f"{site.url}/a"}])
    assert site.log[0].headers["user-agent"].startswith("Scrapy/")


@pytest.mark.parametrize("extractor", ["LinkExtractor()", "linkspider.LinkExtractor(allow='.')"])
def test_rule_that_selects_everything_gives_the_default_rules_answers(serve, project, extractor):
    project.spider(f"rules = (Rule({extractor}),)")
    graph = Graph(4, size=60)
    site = serve(otherwise=graph.answer)
    assert answers_of(project(site.url)) == graph.solve()
    assert set(site.asked.values()) == {1}


def test_every_argument_of_rule(serve, project):
    project.spider(
        """
        rules = (
            Rule(LinkExtractor(allow="/leaf"), "leaf", {"kind": "leaf"}, errback="failed"),
            Rule(LinkExtractor(), process_links="rewrite", process_request="stamp"),
        )
        def leaf(self, response, kind):
            yield {kind: response.meta["link_text"], "text": "below" in response.text}
        def failed(self, failure):
            yield {"failed": failure.value.response.status}
        def rewrite(self, found):
            for link in found:
                link.url = link.url.replace("/old", "/new")
            return [link for link in found if "/dropped" not in link.url]
        def stamp(self, request, response):
            request.headers["X-From"] = response.url
            return None if "/refused" in request.url else request
        """
    )
    onward = {f"/{name}": links(f"/below-{name}") for name in ("leaf", "dropped", "refused", "old")}
    site = serve(
        {
            "/": links("/to-leaf", "/leaf-gone", "/dropped", "/refused", "/old"),
            "/to-leaf": links("/leaf"),
            "/below-leaf": links("/unread"),
            "/new": links("/below-new"),
            **onward,
        }
    )
    result = project(site.url)
    assert sorted(result.items, key=str) == [{"failed": 404}, {"leaf": "to 0", "text": True}]
    assert set(result.broken) == {"/leaf-gone", "/below-new"}
    assert {url for url in site.asked if "below" in url or "unread" in url} == {
        "/below-leaf",
        "/below-new",
    }
    assert site.requests("/new")[0].headers["x-from"] == f"{site.url}/"
    assert "x-from" not in site.requests("/dropped")[0].headers


def test_rules_hold_through_redirects_refreshes_and_late_selection(serve, elsewhere, project):
    project.spider(
        """
        rules = (Rule(LinkExtractor(restrict_css="main"), "page", follow=True),)
        def page(self, response):
            yield {"page": response.url.rpartition("/")[2], "depth": response.meta["depth"]}
        """
    )
    other = elsewhere({"/x": main("/never")})
    site = serve(
        {
            "/": '<meta http-equiv="refresh" content="0; url=/home">',
            "/home": main("/go", f"{other.url}/x", "/a|b")
            + links("/late", "/menu")
            + '<link rel=stylesheet href="/s.css"><main><a href="/post" data-method="post">x</a>',
            "/go": redirect("/a"),
            "/a": main("/b"),
            "/a|b": "",
            "/b": main("/late"),
            "/late": main("/gone"),
            "/menu": main("/unread"),
            "/s.css": Page("a { background: url(/gone.png) }", type="text/css"),
            "/sitemap.xml": lambda _: sitemap(f"{site.url}/listed"),
            "/listed": main("/unread"),
        }
    )
    result = project(site.url)
    assert sorted(item["page"] for item in result.items) == ["a", "a|b", "b", "late"]
    assert set(result.broken) == {"/gone", "/gone.png"}
    assert ("/listed" in site.asked, set(other.asked)) == (True, {"/x"})
    assert not {"/unread", "/post", "/a%7Cb"} & set(site.asked)


def test_stopped_run_resumes_under_its_rules(serve, project, audit):
    project.spider(
        """
        rules = (Rule(LinkExtractor(restrict_css="main"), "page", follow=True),)
        def page(self, response):
            yield {"page": response.url.rpartition("/")[2]}
        """
    )
    site = serve(
        {
            "/": main("/a") + links("/menu"),
            "/a": main("/go"),
            "/go": redirect("/hang"),
            "/hang": HANG,
            "/menu": main("/unread"),
        }
    )
    process = project.start(site.url, timeout="10m")
    site.wait_for(7)
    process.send_signal(signal.SIGTERM)
    assert audit.finish(process).code == 3
    site.pages["/hang"] = main("/gone") + links("/menu")
    result = project(site.url)
    assert (result.items, list(result.broken)) == ([{"page": "hang"}], ["/gone"])
    assert (site.asked["/a"], site.asked["/unread"]) == (1, 0)


def test_second_run_calls_back_again_and_links_is_not_narrowed(serve, project, audit):
    project.spider(
        """
        rules = ()
        def parse_start_url(self, response):
            yield {"links": len(linkspider.LinkExtractor().extract_links(response))}
        """
    )

    def home(request):
        is_unchanged = "if-none-match" in request.headers
        return status(304) if is_unchanged else Page(links("/a", "/a#x"), headers={"ETag": '"1"'})

    site = serve({"/": home, "/a": '<i id="x"></i>' + links("/gone")})
    assert [project(site.url).items for _ in range(2)] == [[{"links": 1}]] * 2
    assert list(audit(site.url).broken) == ["/gone"]


def test_rules_see_the_rendered_page(serve, project):
    project.spider('rules = (Rule(LinkExtractor(restrict_css="main")),)')
    script = f"<body><script>document.body.innerHTML = `{main('/a')}{links('/b')}`</script>"
    site = serve({"/": script, "/a": links("/gone"), "/b": links("/unread")})
    assert list(project(site.url, render="yes").broken) == ["/gone"]


def test_own_arguments_and_start_urls(serve, project):
    site = serve({"/docs/": links("/docs/gone")})
    project.spider(
        f"""
        def __init__(self, section, **arguments):
            super().__init__(**arguments)
            self.start_urls = [f"{site.url}/{{section}}/"]
        def parse_start_url(self, response):
            yield {{"colour": self.colour}}
        """
    )
    result = project("", section="docs", colour="red", max_dept=1)
    assert (result.code, result.items) == (1, [{"colour": "red"}])
    assert "The argument max_dept is not an option; did you mean max_depth?" in result.err
    assert "colour" not in result.err


def test_links_refuses_an_unknown_argument(serve, audit):
    result = audit(serve().url, settings={}, colour="red")
    assert (result.code, "unknown option 'colour'" in result.err) == (2, True)


def test_runspider_gives_the_exit_code(serve, project, audit):
    seed = serve({"/": links("/gone")}).url
    result = audit.command("scrapy", "runspider", "mysite/spiders/mine.py", "-a", f"seed={seed}")
    assert (result.code, result.out.endswith("1 broken link.\n")) == (1, True)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("def parse_start_url(self, response): 1 / 0", "Mine.parse_start_url failed (Zero"),
        ("def __init__(self, **arguments): 1 / 0", "ZeroDivisionError"),
        ("def parse_start_url(self, response): raise CloseSpider", "stopped before the end"),
    ],
    ids=["callback", "start-up", "closed"],
)
def test_crash_exits_3(serve, project, body, cause):
    project.spider(body)
    result = project(serve({"/": ""}).url, allow_traceback=True)
    assert (result.code, cause in result.out + result.err) == (3, True)


def test_own_requests_keep_to_the_limits_and_stay_out_of_the_report(serve, project):
    project.spider(
        """
        @classmethod
        def from_crawler(cls, crawler, **arguments):
            spider = super().from_crawler(crawler, **arguments)
            crawler.signals.connect(spider.idle, signals.spider_idle)
            return spider
        async def parse_start_url(self, response):
            self.home = self.__dict__.get("home", response)
            for n in [*range(6), 0]:
                yield response.follow(f"/api?{n}", self.data, cb_kwargs={"n": n})
            yield response.follow("/a", self.data, cb_kwargs={"n": "link"})
            yield response.follow("/form", self.data, method="POST", body="x=1", cb_kwargs={"n": 9})
            for path in ("/missing", "/secret", "/a?action=delete"):
                yield response.follow(path, self.data, errback=self.failed)
            fetched = await self.crawler.engine.download_async(response.follow("/direct"))
            yield {"direct": fetched.json()}
        def data(self, response, n):
            yield {"n": n, "json": response.json()}
        def failed(self, failure):
            yield {"failed": failure.type.__name__}
        def idle(self):
            self.crawler.engine.crawl(self.home.follow("/idle", self.data, cb_kwargs={"n": -1}))
            self.crawler.engine.crawl(self.home.follow("/orphan"))
        """
    )
    data = Page("[1]", type="application/json", delay=0.03)
    pages = {"/": links("/a"), "/missing": status(404), "/form": redirect("/done", 303)}
    pages |= {"/robots.txt": text("User-agent: *\nDisallow: /secret"), "/orphan": status(404)}
    site = serve(pages, otherwise=data)
    result = project(site.url, per_host=2, auth="me:pw", sitemap="off")
    answered = sorted(str(item["n"]) for item in result.items if item.get("json") == [1])
    assert answered == ["-1", "0", "1", "2", "3", "4", "5", "9", "link"]
    failed = sorted(item["failed"] for item in result.items if "failed" in item)
    assert failed == ["HttpError", "IgnoreRequest", "IgnoreRequest"]
    assert {"direct": [1]} in result.items
    assert (set(result.rows), peak(site.log)) == ({"/", "/a", "/orphan"}, 2)
    assert [(r.method, r.body) for r in site.requests("/form")] == [("POST", b"x=1")]
    assert all("authorization" in request.headers for request in site.log)
    assert not {"/secret", "/a?action=delete"} & set(site.asked)


def test_callbacks_that_wait_for_downloads_cannot_stall_a_full_engine(serve, project):
    project.set(SCRAPER_SLOT_MAX_ACTIVE_SIZE=1)
    project.spider(
        """
        async def parse_start_url(self, response):
            head = await self.crawler.engine.download_async(response.follow("/a", method="HEAD"))
            yield {"status": head.status}
        """
    )
    result = project(serve({"/": "", "/a": ""}).url)
    assert (result.code, result.items) == (0, [{"status": 200}])


@pytest.mark.parametrize(
    ("body", "options", "cause"),
    [
        ("rules = ()", {"redis": "redis://127.0.0.1:1"}, "workers cannot run a spider's own rules"),
        ("rules = (Rule(callback='parse_pgae'),)", {}, "Mine has no method parse_pgae"),
    ],
    ids=["workers", "typo"],
)
def test_what_cannot_work_is_refused(serve, project, body, options, cause):
    project.spider(body)
    site = serve()
    result = project(site.url, **options)
    assert (result.code, cause in result.err.splitlines()[-1], site.log) == (2, True, [])


def test_rules_request_is_a_link_whatever_its_callback_or_spelling(serve, project):
    project.spider(
        """
        rules = (Rule(LinkExtractor(canonicalize=True), process_request="divert"),)
        def divert(self, request, response):
            return request.replace(callback=self.page)
        def page(self, response):
            yield response.follow("/extra", self.extra, meta=response.meta)
        def extra(self, response):
            yield {"links": [k.url[-2:] for k in linkspider.LinkExtractor().extract_links(response)]}
        """
    )
    site = serve({"/": links("/w?x"), "/w?x": links("/gone"), "/extra": links("/z")})
    result = project(site.url)
    assert (list(result.broken), result.items) == (["/gone"], [{"links": ["/z"]}])
    assert site.asked == {"/": 1, "/w?x": 1, "/gone": 1, "/extra": 1}


def test_copy_of_a_rules_request_is_the_users_own(serve, project):
    project.spider(
        """
        rules = (Rule(LinkExtractor(), "page"),)
        def page(self, response):
            yield response.request.replace(url=response.url + "?page=2")
        """
    )
    site = serve({"/": links("/a"), "/a": ""})
    assert (project(site.url).findings, site.asked["/a?page=2"]) == ([], 1)


def test_rules_on_a_folder_get_a_warning(project):
    project.spider("rules = (Rule(LinkExtractor(allow='none')),)")
    project.write("site/index.html", links("gone.html"))
    result = project(str(project.folder / "site"))
    assert (result.code, "Every file of a folder is a seed" in result.err) == (1, True)
