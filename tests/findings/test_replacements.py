"""Which URLs may replace a link. The expected answers are model-labelled."""

import pytest
from harness.server import Page, links

from linkspider.core import urls
from linkspider.findings import replacements

SITE = "https://site.test"
SIGNED, SESSION = "a signed or expiring address", "an address that is tied to a session"
LOCALE, HOME = "a page for one language or country", "another site's home page"


@pytest.mark.parametrize(
    ("link", "target", "objection"),
    [
        ("/a", "/404.html", "an error page"),
        ("/a", "/errors/page-not-found/?from=a", "an error page"),
        ("/a", "/login?next=/a", "a sign-in page"),
        ("/wiki/A", "/index.php?title=Special:UserLogin&returnto=A", "a sign-in page"),
        ("/en/latest/api.html", "/en/2.3/api.html", "a fixed version"),
        ("/releases/stable/", "/releases/bookworm/", "a fixed version"),
        ("/app-latest.zip", "/app-1.2.zip", "a fixed version"),
        ("/docs/main/a", "/docs/v4/a", "a fixed version"),
        ("/docs/stable/", "/docs/3.2/release-notes.html", "a fixed version"),
        ("/download/latest", "/download/app-3.2-stable.zip", "a fixed version"),
        ("/a", "/Error/Index", "an error page"),
        ("/a", "/customer-login", "a sign-in page"),
        ("/m", "/store/m.pdf?X-Amz-Expires=300&X-Amz-Signature=0a1b2c", SIGNED),
        ("/m.pdf", "https://cdn.test/m.pdf?sv=2020&se=2027-01-01&sig=abc", SIGNED),
        ("/m.pdf", "/exp=1900000000~hmac=0a1b2c/m.pdf", SIGNED),
        ("/m", "/m?token=Zk3m9QpL2a", SIGNED),
        ("/m", "/m?s=0f9c1a7be4d2483c9a55e6f70b1d8c23", SIGNED),
        ("/m.pdf", "/1893456000/0f9c1a7be4d2483c/m.pdf", SIGNED),
        ("/m", "/m.de.html", LOCALE),
        ("/news", "https://consent.site.test/news", "a consent page"),
        ("/news", "/choices?continue=/news", "a page that stands before the real one"),
        ("/berlin-wall", "/history/wall", None),
        ("/informed", "/ethics/consent", None),
        ("/browse?id=4", "/view?key=PROJ-4", None),
        ("/m", "/doc?id=3fa85f64-5717-4562-b3fc-2c963f66afa6", None),
        ("/post", "/post;jsessionid=5F2A9C1E7B3D4A6F", SESSION),
        ("/post", "/post?PHPSESSID=5f2a9c1e", SESSION),
        ("/post.aspx", "/(S(lit3py55t21z5v55vlm25s55))/post.aspx", SESSION),
        ("/manual", "/en-us/manual", LOCALE),
        ("/manual", "/de/manual/", LOCALE),
        ("/kb/12", "/en-gb/help/12", LOCALE),
        ("/manual", "/manual?hl=en", LOCALE),
        ("https://shop.com/a", "https://us.shop.com/a", LOCALE),
        ("https://shop.com/a", "https://shop.co.uk/a", LOCALE),
        ("/watch", "https://consent.video.test/m?gl=DE", "a consent page"),
        ("/news/1", "/cookie-consent/", "a consent page"),
        (
            "/news/1",
            "/x/ask?u=https%3A%2F%2Fsite.test%2Fnews%2F1",
            "a page that stands before the real one",
        ),
        ("/docs/install", "https://bigcorp.test/", HOME),
        ("/docs/install", "https://bigcorp.test/en/index.html?utm_source=old", HOME),
        ("/?p=12", "https://bigcorp.test/", HOME),
        ("/", "https://bigcorp.test/", None),
        ("/docs/", "https://docs.site.test/", None),
        ("/my-tool", "https://mytool.test/", None),
        ("/post", "https://blog.test/?p=12", None),
        ("/m?token=Zk3m9QpL2a", "/files/m?token=Zk3m9QpL2a", None),
        ("/talk", "/talks?design=2&monkey=1", None),
        ("/de/manual", "/de-de/manual", None),
        ("/computing/help", "/it/desk", None),
        ("/ethics", "/research/informed-consent", None),
        ("https://tool.org/a", "https://tool.io/a", None),
        ("/ticket.php?id=500", "/tickets/500", None),
        ("/press-release/foo", "/news/2020/foo", None),
        ("/status/404", "/reference/status/404", None),
        ("/a", "/docs/error-handling", None),
        ("/a", "/docs/login/overview", None),
        ("/signin", "/account/login", None),
        ("/en/latest/a", "/en/latest/b", None),
        ("/blob/master/v2.md", "/blob/main/v2.md", None),
        ("/news/latest-offers", "/offers", None),
        ("/1.0/a", "/2.0/a", None),
    ],
)
def test_target_that_must_not_replace_a_link(link, target, objection):
    assert replacements.objection(urls.resolve(SITE, link), urls.resolve(SITE, target)) == objection


@pytest.mark.parametrize(
    ("target", "headers", "objection"),
    [
        ("/handbook", {"Vary": "Accept-Language"}, LOCALE),
        ("/handbook", {"Vary": "Accept-Encoding, CloudFront-Viewer-Country"}, LOCALE),
        ("/v/5f2a9c1e7b3d/manual", {"Set-Cookie": "visit=5f2a9c1e7b3d; Path=/"}, SESSION),
        ("/manual/", {"Vary": "Accept-Language"}, None),
        ("/handbook", {"Vary": "Accept-Encoding", "Set-Cookie": "visit=5f2a9c1e7b3d"}, None),
    ],
)
def test_redirect_shows_that_it_chose_for_us(simulate, target, headers, objection):
    other = "http://other.test"
    moved = Page(status=301, headers={"Location": target, **headers})
    simulate.site.pages = {
        "/": links(f"{other}/manual"),
        f"{other}/manual": moved,
        other + target: "",
    }
    for _ in range(2):  # A cached answer must not lose the evidence.
        (finding,) = simulate(external_cache="1d").findings
        assert finding["detail"].partition(", to ")[2] == (objection or "")
        assert finding["suggestion"] == (None if objection else other + target)


def test_other_advice_suggests_no_session_either(simulate):
    canonical = "<title>A</title><link rel=canonical href='/a?sid=5f2a9c1e7b3d'>"
    simulate.site.pages = {"/": links("/a"), "/a": canonical, "/a?sid=5f2a9c1e7b3d": canonical}
    finding = simulate(checks="canonical").finding("/a")
    assert finding["reason"] == "not_canonical"
    assert finding["suggestion"] is None


def test_many_spellings_of_one_page_are_no_catch_all():
    spellings = ["http://site.test/a", f"{SITE}/a/", f"{SITE}/A.html", f"{SITE}/old/a?x=1"]
    assert not replacements.is_catch_all(f"{SITE}/a", spellings)
    assert replacements.is_catch_all(f"{SITE}/a", [f"{SITE}/b", f"{SITE}/c", f"{SITE}/d"])
    assert replacements.is_catch_all(f"{SITE}/", [f"{SITE}/?p={n}" for n in range(3)])
    assert replacements.is_catch_all(f"{SITE}/shop", [f"{SITE}/p/{n}/x" for n in range(3)])
    aliases = [f"{SITE}/?p=1", f"{SITE}/hello", f"{SITE}/archives/1"]
    assert not replacements.is_catch_all(f"{SITE}/hello-world", aliases)
