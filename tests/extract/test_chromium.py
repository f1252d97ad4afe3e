"""Our links and anchors against those of a real browser."""

import pytest
from harness.markup import awkward_page
from harness.reading import read
from harness.server import Page

from linkspider.core import urls

IN_THE_BROWSER = """() => {
    const html = e => e instanceof HTMLElement;
    const links = [...document.querySelectorAll("a[href], area[href], img[src]")].map(e => {
        const url = html(e) ? e.href ?? e.src : URL.parse(e.getAttribute("href"), e.baseURI)?.href;
        return URL.canParse(url) ? url.split("#")[0] : null;
    });
    const named = [...document.querySelectorAll("a[name]")].filter(html).map(e => e.name);
    return [links, [...document.querySelectorAll("[id]")].map(e => e.id).concat(named)];
}"""


@pytest.fixture
def tab(browser):
    # With no scripts, <noscript> is live, as it is for us.
    with browser.new_context(java_script_enabled=False) as context:
        context.route(
            "**/*", lambda r: r.continue_() if r.request.is_navigation_request() else r.abort()
        )
        yield context.new_page()


def compare(tab, site, body, type):
    site.otherwise = Page(body, type=type)
    url = f"{site.url}/dir/page?query"
    tab.goto(url, wait_until="domcontentloaded")
    links, anchors = tab.evaluate(IN_THE_BROWSER)
    document = read(body, type, url).document
    ours = {urls.parse(link.url) for link in document.links}
    assert (ours, set(document.anchors)) == (set(links), set(anchors)), body


def test_generated_markup(tab, serve):
    site = serve()
    for seed in range(120):
        compare(tab, site, awkward_page(seed), "text/html; charset=utf-8")


@pytest.mark.parametrize(
    ("codec", "start", "type"),
    [
        ("cp1252", "", "text/html; charset=ISO-8859-1"),
        ("cp1251", '<meta charset="windows-1251">', "text/html"),
        ("cp1251", '<meta charset="utf-8">', 'text/html;charset="cp1251"'),
        (
            "cp932",
            '<meta http-equiv=content-type content="text/html; charset=Shift_JIS">',
            "text/html",
        ),
        ("gbk", "<meta charset=gb2312>", "text/html; charset=nonsense"),
        ("euc_jp", "<meta charset=euc-jp>", "text/html"),
        ("big5", "<meta charset=big5>", "text/html"),
        ("cp949", "<meta charset=euc-kr>", "text/html"),
        ("cp1251", f"<!--{' ' * 2000}--><meta charset=windows-1251>", "text/html"),
        ("utf-8", "\ufeff<meta charset=koi8-r>", "text/html; charset=latin1"),
        ("utf-16-le", "\ufeff", "text/html"),
        ("utf-8", "<meta charset=utf-16>", "text/html"),
        ("utf-8", "<!doctype html><meta charset=utf-8>", None),
    ],
)
def test_encodings(tab, serve, codec, start, type):
    # Python's codecs for these languages differ from the standard's in a few rare characters.
    query = "ж表☃" if codec in ("gbk", "big5", "cp932", "euc_jp") else "é€ж表☃&#x141;&#x43f0;"
    page = start + f'<a id="é€ж表" href="/é€ж表☃?{query}">x</a>'
    compare(tab, serve(), page.encode(codec, "xmlcharrefreplace"), type)
