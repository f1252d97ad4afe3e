from itertools import count, cycle

from harness.server import links, redirect

NAVIGATION = "<nav>" + "Products Pricing About Careers Contact " * 30 + "</nav>"


def page(title, body=""):
    return f"<title>{title}</title>{NAVIGATION}<h1>{title}</h1>{body}"


def test_error_page_that_echoes_the_path(serve, audit):
    ids = count(100)
    site = serve(
        {"/": page("Home", links("/thin", "/errors", "/old/page.html#part")), "/thin": page("Thin")}
    )
    site.pages["/errors"] = page("What 404 Not Found means", "An article.")
    site.otherwise = lambda r: page("Sorry", f"Nothing at <b>{r.target}</b>. Request {next(ids)}.")
    result = audit(site.url)
    assert (result.broken, result.warnings) == ({"/old/page.html": "soft_404"}, {})
    assert set(result.rows) == {"/", "/thin", "/errors", "/old/page.html"}


def test_error_page_whose_body_varies_is_known_by_its_heading(serve, audit):
    words = cycle("apples pears plums figs limes".split())
    site = serve({"/": page("Home", links("/gone"))})
    site.otherwise = lambda r: page("Page not found", f"Try our {next(words)}")
    assert audit(site.url).broken == {"/gone": "soft_404"}


def test_site_that_redirects_unknown_paths_to_an_error_page(serve, audit):
    site = serve(
        {
            "/": links("/gone", "/oops", "/moved"),
            "/oops": "Oops",
            "/moved": redirect("/new"),
            "/new": "New",
        }
    )
    site.otherwise = redirect("/oops")
    assert audit(site.url).warnings == {"/gone": "soft_404"}


def test_deep_link_that_lands_on_the_home_page(serve, elsewhere, audit):
    homeward = ["/blog/old-post", "/index.html", "/en/", "/logout", "/?ref=1"]
    site = serve(dict.fromkeys(homeward, redirect("/", 301)))
    short = elsewhere({"/abc": redirect(site.url)})
    site.pages["/"] = links(*homeward, f"{short.url}/abc")
    warnings = audit(site.url).warnings
    assert [url for url, reason in warnings.items() if reason == "soft_404"] == ["/blog/old-post"]


def test_site_that_serves_its_home_page_for_unknown_paths(serve, audit):
    home = page("Home", links("/real", "/gone", "/index.html"))
    site = serve({"/real": page("Real")}, otherwise=home)
    assert audit(site.url).warnings == {"/gone": "soft_404"}


def test_script_shell_gets_one_warning(serve, audit):
    shell = '<div id="app"></div><script>start()</script>' + links(*(f"/r{n}" for n in range(9)))
    result = audit(serve(otherwise=shell).url)
    assert result.warnings == {"/": "soft_404"}
    assert "every path" in result.findings[0]["detail"]


def test_honest_site_gets_no_warning_for_pages_that_look_alike(serve, audit):
    article = "<h1>Not found</h1><p>" + "This is what the status means. " * 40
    site = serve({"/": links("/a", "/b", "/errors/1"), "/a": article, "/b": ""})
    site.pages["/errors/1"] = "<h1>Not found</h1>"
    assert audit(site.url).findings == []


def test_short_name_echoed_outside_the_scope(serve, audit):
    site = serve({"/docs/": page("Docs", links("/blog/faq"))})
    site.otherwise = lambda r: page("Sorry", f"Nothing here for {r.target.rpartition('/')[2]}.")
    assert audit(f"{site.url}/docs/").broken == {"/blog/faq": "soft_404"}
