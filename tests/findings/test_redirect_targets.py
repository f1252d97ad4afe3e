"""Which redirects may replace a link. The expected answers are model-labelled."""

import pytest

from linkspider.core.redirects import Hop
from linkspider.findings import redirect_targets

SITE = "https://site.test"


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
    chain = [Hop(SITE + link, 301), Hop(SITE + target, 200)]
    assert redirect_targets.objection(chain, SITE + target, None, False) == objection


def test_many_spellings_of_one_page_are_no_catch_all():
    spellings = ["http://site.test/a", f"{SITE}/a/", f"{SITE}/A.html", f"{SITE}/old/a?x=1"]
    assert not redirect_targets.is_catch_all(f"{SITE}/a", spellings)
    assert redirect_targets.is_catch_all(f"{SITE}/a", [f"{SITE}/b", f"{SITE}/c", f"{SITE}/d"])
    assert redirect_targets.is_catch_all(f"{SITE}/", [f"{SITE}/?p={n}" for n in range(3)])
    assert redirect_targets.is_catch_all(f"{SITE}/shop", [f"{SITE}/p/{n}/x" for n in range(3)])
    aliases = [f"{SITE}/?p=1", f"{SITE}/hello", f"{SITE}/archives/1"]
    assert not redirect_targets.is_catch_all(f"{SITE}/hello-world", aliases)
