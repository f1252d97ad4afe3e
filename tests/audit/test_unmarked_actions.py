"""Actions that only their answers give away, and the pages that answer much alike."""

import pytest
from harness.server import MISSING, Page, anchors, links, peak, redirect
from harness.simulation import SITE

SIGNED_IN = {"cookie": "s=1"}
MESSAGE = "message=done; Path=/"
NAMES = "ann bob cat dan eve fay gus hal ida jon kim lee".split()


def shop(answer, shape="/lists/k3v9x2/with/{}/", keys=range(12)):
    """Each item links one URL of the shape, which gives `answer(item)`."""
    pages = {"/": links(*(f"/item/{key}" for key in keys))}
    for key in keys:
        pages[f"/item/{key}"] = anchors((shape.format(key), "Birthday"))
        pages[shape.format(key)] = answer(f"/item/{key}")
    return pages


def sent(site, word="/with/"):
    return [request.target for request in site.log if word in request.target]


def test_first_link_goes_alone_and_once_and_the_owner_is_told(serve, audit, webhook):
    site = serve(shop(lambda item: redirect(item, cookie=MESSAGE, delay=0.2)))
    result = audit(site.url, notify=webhook.url, **SIGNED_IN)
    (first,) = sent(site)
    assert result.note_counts == {"action_sent": 1, "unsafe": 11}
    assert f"may have changed something: {site.url}{first}." in result.out
    assert "1 request may have changed something" in str(webhook.take())
    later = audit(site.url, **SIGNED_IN)
    assert sent(site) == [first]
    assert later.note_counts == {"unsafe": 12}


@pytest.mark.parametrize(
    ("answer", "most"),
    [
        (redirect, 1),
        (lambda item: redirect(f"{item}?done=yes", 303), 1),
        (lambda item: redirect(f"{item}#top", cookie=MESSAGE), 1),
        (lambda item: redirect(""), 1),
        (lambda item: redirect(item, 301, MESSAGE), 1),
        (lambda item: f'<meta http-equiv=refresh content="3; url={item}">Done', 1),
        (lambda item: redirect(f"{item}#lists"), 3),
        (lambda item: redirect(f"{item}/copy", cookie=MESSAGE), 3),
        (lambda item: redirect("/", cookie=MESSAGE), 3),
        (lambda item: redirect("/"), 3),
    ],
)
def test_ways_of_sending_us_back(simulate, answer, most):
    simulate.site.pages = shop(answer) | {f"/item/{n}?done=yes": "" for n in range(12)}
    assert simulate(**SIGNED_IN).note_counts["action_sent"] == most
    assert len(sent(simulate.site)) == most


@pytest.mark.parametrize(("shape", "most"), [("/r/{}/?with=1", 1), ("/r/{}/with/", 3)])
def test_action_that_leads_to_its_own_record(simulate, shape, most):
    acts = {shape.format(n): redirect(f"/r/{n}/") for n in range(12)}
    simulate.site.pages = {"/": links(*acts), **acts}
    assert simulate(**SIGNED_IN).note_counts["action_sent"] == most
    assert len(sent(simulate.site, "with")) == most


@pytest.mark.parametrize("shape", ["/?page={}", "/page/{}/"])
def test_first_page_of_a_list_that_drops_its_number(simulate, shape):
    pages = {shape.format(n): links(f"/gone{n}") for n in (2, 3)}
    simulate.site.pages = {
        "/": links(shape.format(1), *pages),
        shape.format(1): redirect("/"),
        **pages,
    }
    assert list(simulate(**SIGNED_IN).broken) == ["/gone2", "/gone3"]


def test_names_in_place_of_ids(simulate):
    simulate.site.pages = shop(redirect, "/u/{}/with/", NAMES)
    simulate(per_host=1, **SIGNED_IN)
    simulate(**SIGNED_IN)
    assert len(sent(simulate.site)) == 2


def test_action_that_leads_to_a_new_page_is_not_sent_twice(simulate):
    simulate.site.pages = shop(lambda item: redirect(f"{item}/copy", cookie=MESSAGE))
    simulate.site.otherwise = lambda request: MISSING if request.is_ours else ""
    simulate(**SIGNED_IN)
    assert max(simulate.site.asked.values()) == 1


def test_action_that_returns_by_way_of_another_page(simulate):
    simulate.site.pages = shop(lambda _: redirect("/lists", cookie=MESSAGE)) | {
        "/lists": redirect("/")
    }
    simulate(**SIGNED_IN)
    assert len(sent(simulate.site)) == 3


def test_two_actions_beside_each_other_hide_no_page(simulate):
    home = anchors(("/shop/grid", "Grid"), ("/shop/rows", "Rows"), ("/about", "About"))
    simulate.site.pages = {"/": home, "/about": links("/shop/teapots", "/shop/12")}
    simulate.site.pages |= dict.fromkeys(("/shop/grid", "/shop/rows"), redirect("/"))
    assert list(simulate(**SIGNED_IN).broken) == ["/shop/12", "/shop/teapots"]


def test_resumed_run_leaves_the_shape_too(simulate):
    simulate.site.pages = shop(lambda item: redirect(item, delay=5))
    simulate(max_time=4, **SIGNED_IN)
    simulate(max_time=5.1, **SIGNED_IN)
    before = len(sent(simulate.site))
    assert simulate(**SIGNED_IN).run["state"] == "complete"
    assert len(sent(simulate.site)) == before


def test_the_owner_can_have_a_shape_tried_again(simulate):
    simulate.site.pages = shop(redirect)
    simulate(**SIGNED_IN)
    simulate.site.pages = shop(lambda _: "")
    assert simulate(allow_unsafe="/with/", **SIGNED_IN).skipped == {}
    assert simulate(**SIGNED_IN).skipped == {}


def test_pages_go_together_once_the_first_has_answered(simulate):
    simulate.site.pages = shop(lambda _: Page(delay=1))
    simulate(**SIGNED_IN)
    first, *rest = (request for request in simulate.site.log if "/with/" in request.target)
    assert rest[0].began >= first.ended
    assert peak(rest) == 4


@pytest.mark.parametrize(
    "answer",
    [
        lambda item: redirect(item, 301),
        lambda item: redirect(f"{item}#comment-{item[6:]}"),
        lambda item: redirect(f"/login?next={item}"),
        lambda item: redirect(f"/item/{(int(item[6:]) + 1) % 12}"),
    ],
    ids=["moved", "permalink", "sign-in", "short link"],
)
def test_redirects_that_are_no_actions(simulate, answer):
    simulate.site.pages = shop(answer)
    assert "action_sent" not in simulate(**SIGNED_IN).note_counts
    assert len(set(sent(simulate.site))) == 12


def test_a_stranger_requests_them_all(simulate):
    simulate.site.pages = shop(redirect)
    assert simulate().skipped == {}


def offers(simulate, texts):
    """The first offer has ended, and leads back to the home page. The last links a dead page."""
    simulate.site.pages = {f"/offer/{n}": "" for n in range(len(texts))} | {
        "/": anchors(*((f"/offer/{n}", text) for n, text in enumerate(texts))),
        "/offer/0": redirect("/"),
        f"/offer/{len(texts) - 1}": links("/gone"),
        "/gone": MISSING,
    }


def test_article_that_has_gone_does_not_hide_its_siblings(simulate):
    offers(simulate, ["Spring sale", "Two for one", "Free delivery", "Gift cards"])
    assert list(simulate(**SIGNED_IN).broken) == ["/gone"]


def test_session_that_every_answer_renews_is_no_message(simulate):
    offers(simulate, ["Mugs", "Pots", "Pans", "Jugs"])
    simulate.site.pages["/"] = Page(simulate.site.pages["/"], headers={"Set-Cookie": "app=1"})
    simulate.site.pages["/offer/0"] = redirect("/", cookie="app=2")
    assert list(simulate(**SIGNED_IN).broken) == ["/gone"]


def test_site_that_sends_every_missing_page_home(simulate):
    offers(simulate, ["More"] * 4)
    simulate.site.otherwise = redirect("/")
    assert list(simulate(**SIGNED_IN).broken) == ["/gone"]


def test_shape_that_had_pages_last_time(simulate):
    offers(simulate, ["More"] * 4)
    ended, simulate.site.pages["/offer/0"] = simulate.site.pages["/offer/0"], ""
    simulate(**SIGNED_IN)
    simulate.site.pages["/offer/0"] = ended
    assert list(simulate(**SIGNED_IN).broken) == ["/gone"]


def test_what_a_stranger_was_shown_clears_no_shape(simulate):
    simulate.site.pages = shop(
        lambda item: lambda r: redirect(item) if "cookie" in r.headers else ""
    )
    simulate(seed=SITE)
    simulate.site.log.clear()
    simulate(**SIGNED_IN)
    assert len(sent(simulate.site)) == 1
