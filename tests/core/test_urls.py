"""How a URL is shown."""

import pytest

from linkspider.core import urls


@pytest.mark.parametrize(
    ("text", "shown"),
    [("sc://te@s:t@/", "sc://@/"), ("http://me:secret@", "http://@"), ("//a:b@c:d/", "//c:d/")],
)
def test_url_stays_invalid_without_its_password(text, shown):
    assert urls.without_userinfo(text) == shown
    assert urls.flaw(shown) == "not a valid URL"
