"""One tree, several and none, which must read a page alike, and the positions that they give."""

from itertools import combinations

import pytest
from harness.markup import awkward_page
from harness.reading import found, read
from harness.server import links

from linkspider.core import limits
from linkspider.core.records import NOFOLLOW, Truncation
from linkspider.platforms.markup import LAZY_ATTRIBUTES

ASSORTED = """<link rel="icon" href="i" id="l" style="x:url(s)" /><script async src="j"></script>
<img alt="A &amp; B" srcset="m 1x, n 2x"><a id="p" class="c"></a><a class="confirm" href="u">U</a>
<a accesskey="n"\nhref="q">Next <b>page</b></a><a href="r" title="T &amp; U"> </a><a rel=nofollow href=v>V</a>
<style\nmedia=all>p{x:url(t)}\n q{x:url(w)}</style><a href=x><img src=y alt=Y></a><p style="x:\n url(z)"></p>"""


LIMITS = {
    "tree": {},
    "pieces": {"WHOLE_LENGTH": 20, "PIECE_LENGTH": 20},
    "stream": {"WHOLE_LENGTH": 20, "PIECE_LENGTH": 20, "TREE_TAGS": -1},
}


@pytest.fixture(params=LIMITS)
def reader(request, monkeypatch):
    for name, value in LIMITS[request.param].items():
        monkeypatch.setattr(limits, name, value)
    return request.param


@pytest.fixture(scope="module")
def trees():
    pages = [ASSORTED * (seed % 2) + awkward_page(seed) for seed in range(300)]
    return {page: read(page).document for page in pages}


@pytest.mark.parametrize("reader", ["pieces", "stream"], indirect=True)
def test_large_page_is_read_as_a_small_one_is(trees, reader):
    for page, tree in trees.items():
        document = read(page).document
        assert (document.links, set(document.anchors)) == (tree.links, set(tree.anchors)), page


def test_table_keeps_its_rows_ids_across_pieces(reader):
    rows = "".join(f"<tr id=r{n}><td id=d{n}>x" for n in range(30))
    assert len(read(f"<table>{rows}").document.anchors) == 60


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_positions_count_characters_from_one(reader, newline):
    page = "<p>é😀<a href=a>x</a><img\nsrc=b>\n\t<noscript><img src=c>\n <img src=d></noscript>"
    page += "<style\n>p{x:url(e)}\nq{y:z;x:url(f)}</style><b style='x:url(g)'><iframe srcdoc='\n<a href=h>'>"
    links = read(page.replace("\n", newline)).document.links
    assert {link.href: (link.line, link.column) for link in links} == {
        "a": (1, 6), "b": (1, 21), "c": (3, 12), "d": (4, 2), "e": (5, 6), "f": (6, 9), "g": (6, 24), "h": (6, 44),
    }  # fmt: skip


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "shift_jis"])
@pytest.mark.parametrize(
    "attributes", ["", " title='a>b'", ' a=b="c', "\n\nmedia = all\n", f" title='{'本>' * 900}'"], ids=range(5)
)  # fmt: skip
def test_position_in_code_follows_any_start_tag(reader, encoding, attributes):
    page = f"""<meta charset=shift_jis>日本<style{attributes}>p{{x:url(one)}}</style>
<table><tr><td>本<style>p{{x:url(two)}}</style></td>
<svg><style{attributes}>p{{x:url(three)}}</style></svg></table>"""
    content_type = "text/html; charset=utf-8" if encoding == "utf-8" else "text/html"
    links = read(page.encode(encoding), content_type).document.links
    lines = page.split("\n")
    shown = [lines[link.line - 1][link.column - 1 :].partition(")")[0] for link in links]
    assert shown == ["url(one", "url(two", "url(three"]


@pytest.mark.parametrize("name", sorted(LAZY_ATTRIBUTES))
def test_each_lazy_attribute_is_found_when_it_is_the_only_one(reader, name):
    assert found(f"<div {name}=i/a.png></div><div x{name}=i/b.png></div>") == ["i/a.png"]


def test_positions_in_a_minified_stylesheet():
    links = read("p{x:url(a)}q{y:z;x:url('b')}\n  @import 'c';", "text/css").document.links
    assert [(link.line, link.column) for link in links] == [(1, 5), (1, 24), (2, 11)]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<a href=a><svg><style>g{fill:red}</style></svg> Home <script>x()</script></a>", "Home"),
        ("<a href=a title=T><img alt=' A  b '></a>", "A b"),
        ("<a href=a title=T aria-label=L><i></i></a>", "L"),
        (f"<a href=a>{'x' * 500}</a>", "x" * limits.TEXT_LENGTH),
    ],
)
def test_link_text(reader, markup, text):
    assert read(markup).document.links[0].text == text


def test_id_of_a_repeated_html_tag_is_an_anchor(reader):
    assert read("<frameset><html id=i></frameset>").document.anchors == ["i"]


def test_link_left_open_counts_once(reader):
    assert found("<p><a href=a>one<p>two<p>three<p><a href=b>") == ["a", "b"]


@pytest.mark.parametrize(("wrapper", "anchors"), [("{}", None), ("<noscript>{}</noscript>", ["i"])])
def test_refresh_for_visitors_without_scripts_keeps_the_anchors(reader, wrapper, anchors):
    document = read(wrapper.format("<meta http-equiv=refresh content=0;a>") + "<p id=i>").document
    assert ([link.href for link in document.links], document.anchors) == (["a"], anchors)


def test_robots_meta_marks_the_links_before_it(reader):
    (link,) = read("<a href=a>x</a><meta name=robots content=nofollow>").document.links
    assert link.flags == NOFOLLOW


@pytest.mark.parametrize("tag", ["<a href=/>x</a>", '<img srcset="a ,b ,c">'])
def test_reading_stops_near_the_link_limit(reader, monkeypatch, tag):
    monkeypatch.setattr(limits, "LINKS", 1_000)
    document = read(tag * 5_000).document
    assert (document.truncation, len(document.links)) == (Truncation.LINKS, 1_000)


@pytest.mark.parametrize(
    ("inside", "hrefs", "truncation"),
    [
        ("a " * 2_200_000, ["a"], Truncation.SIZE),
        ("src='data:image/png;base64," + "abcdefg/" * 600_000 + "'", ["a", "b"], None),
    ],
    ids=["attributes", "inline image"],
)
def test_huge_tag_ends_the_page_only_if_its_attributes_could_fill_memory(inside, hrefs, truncation):
    document = read(f"<a href=a>x</a><img {inside}><a href=b>y</a>").document
    assert [link.href for link in document.links if link.element == "a[href]"] == hrefs
    assert document.truncation is truncation


def test_hyperlink_is_read_alike_whichever_attributes_it_has(monkeypatch):
    attributes = (
        "href=a", "class=plain", "class=confirm", "class=wikilink2", f"class='{'x ' * 300}confirm'",
        "title=T", "title", "name=n{0}", "rel=nofollow", "onclick=confirm()", "data-method=post",
    )  # fmt: skip
    sets = [each for size in (1, 2, 3, 4) for each in combinations(attributes, size)]
    page = "".join(f"<a {' '.join(each)}></a>".format(n) for n, each in enumerate(sets))
    tree = read(page).document
    for name, value in LIMITS["stream"].items():
        monkeypatch.setattr(limits, name, value)
    stream = read(page).document
    assert (tree.links, set(tree.anchors)) == (stream.links, set(stream.anchors))
    assert len({link.flags for link in tree.links}) > 4


def test_link_with_a_long_inline_image_keeps_its_text_in_a_large_page():
    card = '<a href="/c{0}"><div><svg><path d="' + "M0 " * 2_000 + '"/></svg><h3>Title {0}</h3></div></a>'  # fmt: skip
    page = "".join(map(card.format, range(200)))
    assert len(page) > 3 * limits.WHOLE_LENGTH
    assert [link.text for link in read(page).document.links] == [f"Title {n}" for n in range(200)]


@pytest.mark.parametrize(
    ("middle", "expected"),
    [
        ("<img src=a><a href=b></a><img srcset='c 1x, d 2x'>", "a b c d"),
        ("<table><tr><td><a href=a></a></td><a href=b></a></table>", "a b"),
        ("<a href=a style='x:\nurl(b)'></a>", "a b"),
    ],
    ids=["images", "moved out of a table", "style on a later line"],
)
def test_links_are_in_the_order_of_the_source_among_many_hyperlinks(middle, expected):
    names = [f"n{number}" for number in range(60)]
    page = links(*names[:30]) + middle + links(*names[30:])
    assert found(page) == [*names[:30], *expected.split(), *names[30:]]
