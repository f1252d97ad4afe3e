"""Resolved hrefs are cached for each folder, which must never change what a link becomes."""

import random
from html import escape

from harness.reading import read

from linkspider.core import urls

HEADS = ["", " ", "a", "a ", " a", "a?q", "?q", "../b", "http:", "//u:p@h.test/", "http://[", "/é"]
FRAGMENTS = ["", "#", "#x", "#x ", "#x y", "#é", "#x@y", "#x#y", "#%41"]


def test_link_resolves_as_it_would_alone_in_any_order_and_on_any_page():
    hrefs, rng = [head + fragment for head in HEADS for fragment in FRAGMENTS], random.Random(1)
    for name in ("one", "two?page=2", "", "one"):
        page = f"http://site.test/cached/{name}"
        rng.shuffle(hrefs)
        markup = "".join(f'<a href="{escape(href)}">x</a>' for href in hrefs)
        for href, link in zip(hrefs, read(markup, url=page).document.links, strict=True):
            url = urls.resolve(page, href)
            expected = url.partition("#")[::2] if url else (href, "")
            assert (link.url, link.fragment) == expected, (page, href)
            assert "u:p@" not in link.href


def test_long_data_url_is_shortened_every_time_although_it_has_a_fragment():
    href = f"data:image/svg+xml,<svg fill='#fff'>{'<g/>' * 500}</svg>"
    links = read(f'<img src="{href}">' * 2).document.links
    assert [link.href for link in links] == ["data:image/svg+xml,"] * 2
