"""What a link's text and its siblings show. The expected answers are model-labelled."""

import pytest
from harness.server import MISSING, Page, anchors, links, redirect
from harness.simulation import SITE
from hypothesis import given, settings
from hypothesis import strategies as st

from linkspider.core.records import Fault

SIGNED_IN = {"cookie": "s=1"}
TITLES = [
    "Boiler is loud",
    "Confirm email",
    "Drain smells",
    "Delete account",
    "Logout",
    "Tap drips",
]


def left_alone(simulate, home, **options):
    """Return the links of the home page that were never requested."""
    simulate.site.pages, simulate.site.otherwise = {"/": home, **simulate.site.pages}, ""
    result = simulate(**options)
    assert result.skipped.keys().isdisjoint(simulate.site.asked)
    return set(result.skipped)


def test_open_tool_is_not_harmed(simulate):
    harmful = ["/tasks/17/delete", "/a.php?action=approve&csrf_token=9f8e7d6c5b4a"]
    home = links(*harmful, "/tasks/17", "/logout", "http://other.test/tasks/17/delete")
    home += '<a href="/t/17/x" onclick="return confirm(\'Sure?\')">x</a>'
    assert left_alone(simulate, home) == {*harmful, "/t/17/x"}


def test_confirmation_counts_on_an_unchanged_page_and_after_a_kill(simulate):
    def home(request):
        page = Page('<a href="/slow">a</a><a href="/x" data-confirm="Sure?">b</a>', headers={"ETag": '"1"'})  # fmt: skip
        return Page(status=304) if "if-none-match" in request.headers else page

    simulate.site.pages = {"/": home, "/slow": Fault.TIMEOUT}
    assert "/x" not in simulate(per_host=1, max_time=1).rows
    simulate.site.pages["/slow"] = ""
    assert [simulate().skipped for _ in range(2)] == [{"/x": "unsafe"}] * 2


@pytest.mark.parametrize("seed", ["/?token=letmein", "/l/Zk3m9QpL2aB7xx91"])
def test_session_that_a_seed_opens_is_a_credential(simulate, seed):
    simulate.site.pages = {seed: redirect("/", cookie="session=1; Path=/")}
    assert left_alone(simulate, links("/logout", "/a"), seed=SITE + seed) == {"/logout"}


def test_random_seed_that_opens_no_session_is_no_credential(simulate):
    seed = "/commit/0f9c1a7be4d2483c9a55e6f70b1d8c23"
    simulate.site.pages = {seed: Page(links("/logout"), headers={"Set-Cookie": "visit=1"})}
    assert left_alone(simulate, "", seed=SITE + seed) == set()


@pytest.mark.parametrize(
    ("href", "text"),
    [
        ("/addresses/2/shipping/", "Set as default shipping address"),
        ("/lines/1/b7q4m8/", "Move to Later"),
        ("/t.php?x=5", "Close ticket"),
        ("/n/seen", "Mark all as read"),
        ("/account/end", "Delete my account"),
        ("/w/drop/blue-china-mug", "Remove"),
        ("/e/4", "Eintrag löschen"),
        ("/e/4", "Définir par défaut"),
        ("/e/4", "Eliminar comentario"),
        ("/e/4", "Usuń"),
        ("/e/4", "Удалить запись"),
        ("/e/4", "Yorumu sil"),
        ("/e/4", "删除评论"),
        ("/e/4", "この投稿を削除する"),
        ("/e/4", "댓글 삭제"),
        ("/bye", "Wyloguj się"),
    ],
)
def test_text_that_gives_an_order(simulate, href, text):
    assert left_alone(simulate, anchors((href, text)), **SIGNED_IN) == {href}


@pytest.mark.parametrize(
    ("href", "text"),
    [
        ("/", "Log out"),
        ("/b/4", "Set theory"),
        ("/b/4", "Archive"),
        ("/b/4", "Add a review"),
        ("/b/4", "Delete it or keep it?"),
        ("/newsletter", "Subscribe"),
        ("/users/", "Cancel"),
        ("/premium", "Remove ads"),
        ("/4/paper.pdf", "Save as PDF"),
        ("/offer?src=qry542x", "Subscribe"),
        ("/guide/4.html", "Remove a stain"),
        ("/tips/red-wine-stains", "Remove stains at home"),
        ("/4/remove-old-paint", "Remove old paint"),
    ],
)
def test_text_that_only_looks_like_an_order(simulate, href, text):
    assert left_alone(simulate, anchors((href, text)), **SIGNED_IN) == set()


def test_a_strangers_links_are_not_judged_by_their_text(simulate):
    assert left_alone(simulate, anchors(("/b/4", "Move to Later"))) == set()


def test_order_among_headlines_is_a_headline_but_a_bare_verb_is_not(simulate):
    texts = ["Rain at last", "Remove the dam now", "Mayor steps down", "Delete"]
    home = anchors(*((f"/n/{n}", text) for n, text in enumerate(texts)))
    assert left_alone(simulate, home, **SIGNED_IN) == {"/n/3"}


def test_button_that_leads_to_its_products_page(simulate):
    home = anchors(("/p/1", "Blue mug"), ("/p/1", "Add to basket"), ("/q/1", "Add to basket"))
    assert left_alone(simulate, home, **SIGNED_IN) == {"/q/1"}


@pytest.mark.parametrize("options", [{}, SIGNED_IN])
@pytest.mark.parametrize("shape", ["/topic/{0}/{1}/", "/t/{1}/{0}"])
def test_siblings_show_that_a_word_is_a_title(simulate, shape, options):
    topics = {shape.format(n, text.lower().replace(" ", "-")): text for n, text in enumerate(TITLES, 101)}  # fmt: skip
    simulate.site.pages = {url: links("?page=2", "?page=2&action=delete") for url in topics}
    left = left_alone(simulate, anchors(*topics.items()), **options)
    assert left == {f"{url}?page=2&action=delete" for url in topics}
    assert {f"{url}?page=2" for url in topics} <= simulate.site.asked.keys()


@pytest.mark.parametrize(
    "row",
    [
        [("/o/1/delete", "Delete"), ("/o/1/full-history", "Full history"), ("/o/1/audit-log", "Audit log")],
        [("/o/1/delete", "Delete"), ("/o/2/packing-slip", "Packing slip"), ("/o/3/tracking-details", "Tracking details")],
        [("/o/1/delete", "Delete"), ("/o/2/view-invoice", "View invoice"), ("/o/3/tracking", "Tracking")],
        [("/o/1/delete", "Delete"), ("/o/1", "Mug"), ("/o/2/red-cup", "Red cup"), ("/o/3/tin-can", "Tin can")],
        [("/o/1/delete", "Delete"), ("/o/4/delete", "Delete"), ("/o/2/red-cup", "Red cup"), ("/o/3/tin-can", "Tin can")],
    ],
)  # fmt: skip
def test_a_row_of_actions_is_no_list_of_titles(simulate, row):
    assert left_alone(simulate, anchors(*row), **SIGNED_IN) == {
        url for url, _ in row if "delete" in url
    }


def test_what_a_page_loads_is_no_action(simulate):
    home = """<script src="/admin/17/delete"></script><link rel=stylesheet href="/a?action=skin&id=2">
    <img src="/a?action=mugshot&id=2"><img src="/posts/2/delete"><a href="/files/delete/17/app.js">x</a>"""
    assert left_alone(simulate, home, **SIGNED_IN) == {"/posts/2/delete", "/files/delete/17/app.js"}


PIECES = (
    "http: https: // / ? & = ; # % %2F [ ] @ : . .. \\ * *** site.test other.test 17 2024 delete"
    " action token key 5f2a9c1e7b3d4a6f8e0c logout admin é \t mailto: file: data: javascript:"
).split(" ")
ELEMENTS = [
    '<a href="{}">Delete</a>', '<a href="{}">Log out</a>', '<a href="{0}">{0}</a>',
    '<a href="{}" data-confirm="Sure?">Move to top</a>', '<img src="{}">', '<script src="{}"></script>',
    '<link rel=stylesheet href="{}">', '<link rel=canonical href="{}">', '<iframe src="{}"></iframe>',
    '<meta http-equiv=refresh content="0; url={}">', '<base href="{}">', '<area href="{}" alt="Remove">',
]  # fmt: skip
HREFS = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)


@settings(max_examples=150)
@given(st.lists(st.tuples(st.sampled_from(ELEMENTS), HREFS), max_size=25), HREFS, st.booleans())
def test_no_href_makes_a_policy_raise(simulate, elements, location, is_signed_in):
    (simulate.folder / "audit.db").unlink(missing_ok=True)
    markup = "".join(element.format(href) for element, href in elements)
    simulate.site.pages = {"/": links("/page", "/17", "http://"), "/page": markup}
    simulate.site.otherwise = lambda request: MISSING if request.is_ours else redirect(location)
    result = simulate(max_depth=2, **(SIGNED_IN if is_signed_in else {}))
    assert result.run["reason"] != "error"
    assert result.broken["http://"] == "invalid_url"
