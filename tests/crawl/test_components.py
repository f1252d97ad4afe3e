"""A user's middlewares, handlers, pipelines, dupefilter and settings, in a project of their own."""

import gzip

import pytest
from harness.inboxes import free_port
from harness.server import Page, links, peak, status, text

STOCK_HANDLER = "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"


def test_middleware_sees_real_requests_and_responses(serve, project):
    project.component(
        "DOWNLOADER_MIDDLEWARES",
        """
        def process_request(self, request):
            assert request.headers["Authorization"].startswith(b"Basic")
            del request.headers["Accept-Language"]
            request.cookies["added"] = "1"
        def process_response(self, request, response):
            if request.url.endswith("/"):
                return response.replace(body=response.css("main").get())
            return response.replace(status=200) if request.url.endswith("/pardoned") else response
        """,
    )
    site = serve({"/": f"<main>{links('/gone', '/pardoned')}</main>{links('/cut')}"})
    assert list(project(site.url, auth="me:pw").broken) == ["/gone"]
    assert {(r.headers["cookie"], "accept-language" in r.headers) for r in site.log} == {
        ("added=1", False)
    }


def test_ignored_request_is_a_skipped_link(serve, project):
    project.component(
        "DOWNLOADER_MIDDLEWARES",
        """
        def process_request(self, request):
            if request.url.endswith(("/early", "/robots.txt")):
                raise IgnoreRequest
        def process_response(self, request, response):
            if request.url.endswith("/late"):
                raise IgnoreRequest("too late")
            return response
        """,
    )
    site = serve({"/": links("/early", "/late", "/gone")})
    result = project(site.url)
    assert (result.run["state"], list(result.broken)) == ("complete", ["/gone"])
    assert result.skipped == {"/early": "excluded", "/late": "excluded"}
    assert "robots.txt was not read, as a middleware ignored its request" in result.out


def test_replaced_request_settles_its_link_under_every_rule(serve, elsewhere, project):
    other = elsewhere({"/there": ""})
    project.component(
        "DOWNLOADER_MIDDLEWARES",
        f"""
        def process_request(self, request):
            home, _, name = request.url.rpartition("/")
            if name == "new":
                return Request(home + "/dir/page", headers={{"X-Mine": "1"}})
            to = {{
                "moved": home + "/gone",
                "away": "{other.url}/there",
                "acts": home + "/?action=delete",
                "hidden": home + "/secret",
                "file": "file:///etc/hostname",
            }}
            if name in to:
                return request.replace(url=to[name], headers={{**request.headers, b"X-Mine": "1"}})
        def process_response(self, request, response):
            is_first = response.status == 418 and not request.meta.get("again")
            return request.replace(meta={{"again": True}}) if is_first else response
        """,
    )
    site = serve(
        {
            "/": links("/new", "/moved", "/away", "/acts", "/hidden", "/file", "/teapot"),
            "/dir/page": Page(links("beside"), delay=0.05),
            "/dir/beside": "",
            "/teapot": lambda request: "" if request.repeat else status(418),
            "/robots.txt": text("User-agent: *\nDisallow: /secret"),
        }
    )
    result = project(site.url, auth="me:pw", cookie="id=7", per_host=1)
    assert (list(result.broken), result.sources("/moved")) == (["/moved"], ["/"])
    assert result.skipped == {"/acts": "unsafe", "/hidden": "robots", "/file": "excluded"}
    assert set(site.asked) == {"/", "/dir/page", "/dir/beside", "/gone", "/teapot"}
    assert {"authorization", "cookie", "x-mine"} <= set(site.requests("/dir/page")[0].headers)
    (sent,) = other.log
    assert {"authorization", "cookie", "x-mine"} & set(sent.headers) == {"x-mine"}
    assert peak(site.log) == 1


def test_replaced_request_may_not_reach_a_private_address(serve, elsewhere, project):
    inside = elsewhere()
    project.component(
        "DOWNLOADER_MIDDLEWARES",
        f"""
        def process_request(self, request):
            if request.url.endswith("/a"):
                return request.replace(url="{inside.url}/b")
        """,
    )
    result = project(serve({"/": links("/a")}).url, private="skip")
    assert (result.skipped, inside.log) == ({"/a": "private"}, [])


def test_endless_replacement_is_an_error_and_no_hang(serve, project):
    project.component(
        "DOWNLOADER_MIDDLEWARES", "def process_request(self, request): return request"
    )
    result = project(serve().url)
    assert (result.code, "replace the request for" in result.run["detail"]) == (3, True)


def test_middleware_may_download_while_its_host_is_full(serve, project):
    project.component(
        "DOWNLOADER_MIDDLEWARES",
        """
        @classmethod
        def from_crawler(cls, crawler):
            cls.crawler = crawler
            return cls()
        async def process_request(self, request):
            if request.url.endswith("/"):
                token = await self.crawler.engine.download_async(Request(request.url + "token"))
                request.headers["X-Token"] = token.text
        """,
    )
    site = serve({"/": "", "/token": text("t0k")})
    assert project(site.url, per_host=1).code == 0
    assert site.requests("/")[0].headers["x-token"] == "t0k"


def test_proxy_in_meta_is_used_for_that_request_alone(serve, project, proxy):
    project.component(
        "DOWNLOADER_MIDDLEWARES",
        f"""
        def process_request(self, request):
            if request.url.endswith("/by-proxy"):
                request.meta["proxy"] = "http://me:pw@{proxy.host}"
        """,
    )
    site = serve({"/": links("/by-proxy", "/direct")}, otherwise="")
    assert project(site.url, per_host=1).code == 0
    (seen,) = proxy.log
    assert seen.startswith(f"GET {site.url}/by-proxy ")
    assert "Proxy-Authorization: Basic bWU6cHc=" in seen


def test_another_download_handler(serve, project):
    project.set(DOWNLOAD_HANDLERS={"http": STOCK_HANDLER})
    refused = f"http://127.0.0.2:{free_port()}/"
    packed = gzip.compress(links("/gone", refused).encode())
    site = serve({"/": Page(packed, headers={"Content-Encoding": "gzip"})})
    result = project(site.url, auth="me:pw", retries=0)
    assert (result.run["state"], result.broken) == (
        "complete",
        {"/gone": "http_error", refused: "connection"},
    )
    assert all(
        "authorization" in r.headers and "linkspider" in r.headers["user-agent"] for r in site.log
    )
    assert "private addresses are not guarded" in result.err


def test_spider_middleware_may_drop_requests_and_items(serve, project):
    project.component(
        "SPIDER_MIDDLEWARES",
        """
        async def process_spider_output(self, response, result):
            async for each in result:
                if isinstance(each, Request) and not each.url.endswith("/b"):
                    yield each
        """,
    )
    site = serve({"/": links("/a", "/b"), "/a": links("/gone"), "/b": links("/unread")})
    result = project(site.url)
    assert (list(result.broken), set(site.asked)) == (["/gone"], {"/", "/a", "/b", "/gone"})


def test_pipeline_gets_each_url_once_and_may_drop_it(serve, project):
    project.component(
        "ITEM_PIPELINES",
        """
        def process_item(self, item):
            print("item", type(item).__name__, item["status"], item["depth"], item["attempts"])
            raise DropItem("mine", log_level="DEBUG")
        """,
    )
    site = serve({"/": links("/flaky", "/bad"), "/bad": status(400)})
    site.pages["/flaky"] = lambda request: "" if request.repeat else status(500)
    result = project(site.url)
    assert sorted(line for line in result.out.splitlines() if line.startswith("item")) == [
        "item UrlItem 200 0 1",
        "item UrlItem 200 1 2",
        "item UrlItem 400 1 1",
    ]
    assert list(result.broken) == ["/bad"]


@pytest.mark.parametrize("base", ["BaseDupeFilter", "BloomDupeFilter"])
def test_every_url_passes_the_dupefilter_once(serve, project, base):
    project.write(
        "mysite/filters.py",
        f"""
        from scrapy.dupefilters import BaseDupeFilter
        from linkspider.crawl.dupefilter import BloomDupeFilter
        class Mine({base}):
            def request_seen(self, request):
                print("asked", request.url.rpartition("/")[2])
                return request.url.endswith("/known") or super().request_seen(request)
        """,
    )
    project.set(DUPEFILTER_CLASS="mysite.filters.Mine")
    site = serve({"/": links("/a", "/known"), "/a": links("/", "/known", "/gone")})
    result = project(site.url)
    asked = sorted(line[6:] for line in result.out.splitlines() if line.startswith("asked"))
    assert (asked, result.skipped) == (["", "a", "gone", "known"], {"/known": "excluded"})
    assert set(site.asked) == {"/", "/a", "/gone"}
    assert "Links that the dupefilter had seen were not checked." in result.out


def test_default_dupefilter_answers_for_every_link(serve, project):
    project.set(LOG_LEVEL="INFO", LINKSPIDER_SEEN_CACHE_SIZE=0)
    site = serve({"/": links("/a", "/b"), "/a": links("/b"), "/b": links("/a")})
    result = project(site.url)
    assert set(site.asked.values()) == {1}
    assert int(result.err.partition("bloom/look_ups': ")[2].partition(",")[0]) >= 2


def test_scrapys_own_dupefilter_works(serve, project):
    project.set(DUPEFILTER_CLASS="scrapy.dupefilters.RFPDupeFilter")
    project.spider(
        """
        def parse_start_url(self, response):
            yield response.follow("/gone", self.parse, errback=lambda _: [{"failed": 1}])
        """
    )
    result = project(serve({"/": links("/gone")}).url)
    assert (list(result.broken), result.items) == (["/gone"], [{"failed": 1}])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DUPEFILTER_CLASS", "mysite.absent.Filter"),
        ("DUPEFILTER_CLASS", "collections.Counter"),
        ("SCHEDULER", "scrapy.core.scheduler.Scheduler"),
        ("ITEM_PIPELINES", {"linkspider.crawl.pipelines.StatusPipeline": None}),
        ("DEPTH_LIMIT", "deep"),
    ],
    ids=str,
)
def test_setting_that_cannot_work_is_refused_in_one_line(serve, project, name, value):
    project.set(LOG_LEVEL="WARNING", **{name: value})
    site = serve()
    result = project(site.url)
    assert (result.code, result.err.count("\n"), site.log) == (2, 1, [])
    assert result.err.startswith(f"linkspider: {name}: ")


@pytest.mark.parametrize(("limit", "deepest"), [(0, "/4"), (1, "/2")])
def test_settings_become_options_or_warnings(serve, project, limit, deepest):
    project.set(
        DEPTH_LIMIT=limit,
        RETRY_ENABLED=False,
        HTTPAUTH_USER="me",
        DEFAULT_REQUEST_HEADERS={"Accept-Language": "de", "Connection": "keep-alive"},
        ROBOTSTXT_OBEY=False,
        HTTPCACHE_ENABLED=True,
        COOKIES_ENABLED=True,
        LOG_LEVEL="WARNING",
    )
    site = serve({f"/{n or ''}": links(f"/{n + 1}") for n in range(4)})
    site.pages["/"] += links("/secret", "/-down")
    site.pages |= {"/robots.txt": text("User-agent: *\nDisallow: /secret"), "/-down": status(500)}
    result = project(site.url)
    # With no retries, the failing link has one try and a second look.
    assert (max(site.asked), site.asked["/-down"]) == (deepest, 2)
    assert {(r.headers["accept-language"], r.headers["authorization"]) for r in site.log} == {
        ("de", "Basic bWU6")
    }
    warned = [line.split()[2] for line in result.err.splitlines() if "has no effect" in line]
    assert warned == ["HTTPCACHE_ENABLED", "ROBOTSTXT_OBEY"]


def test_spider_middleware_may_copy_our_request_or_skip_our_output(serve, elsewhere, project):
    other = elsewhere({"/copy": ""})
    project.component(
        "SPIDER_MIDDLEWARES",
        f"""
        async def process_spider_output(self, response, result):
            if response.url.endswith("/a"):
                yield response.request.replace(url="{other.url}/copy")
                yield response.request.replace(dont_filter=True)
                return
            async for each in result:
                yield each
        """,
    )
    site = serve({"/": links("/a"), "/a": links("/gone")})
    result = project(site.url, auth="me:pw", header="X-Key: secret")
    assert (list(result.broken), site.asked["/a"]) == (["/gone"], 1)
    assert not {"authorization", "x-key"} & set(other.requests("/copy")[0].headers)
    assert "/a> is not requested again" in result.err


def test_stock_cookie_middleware_leaves_our_cookies_alone(serve, project):
    project.set(
        DOWNLOADER_MIDDLEWARES={"scrapy.downloadermiddlewares.cookies.CookiesMiddleware": 1}
    )
    site = serve({"/": ""})
    result = project(site.url, cookie="id=7")
    assert {request.headers["cookie"] for request in site.log} == {"id=7"}
    assert "CookiesMiddleware has no effect" in result.err


@pytest.mark.parametrize(("domain", "is_sent"), [("127.0.0.1", True), ("127.0.0.2", False)])
def test_http_auth_keeps_to_its_domain(serve, project, domain, is_sent):
    project.set(HTTPAUTH_USER="me", HTTPAUTH_PASS="pw", HTTPAUTH_DOMAIN=domain)
    site = serve({"/": ""})
    result = project(site.url)
    assert {"authorization" in request.headers for request in site.log} == {is_sent}
    assert ("does not cover the seed" in result.err) != is_sent
