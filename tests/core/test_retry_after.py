"""How long a server asks us to wait."""

import pytest

from linkspider.core import retry_after


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("7", 7),
        ("1.5", 2),
        ("Thu, 01 Jan 1970 00:02:00 GMT", 20),
        ("Thu Jan  1 00:00:00 1970", 0),
        ("-1", None),
        ("²", None),
    ],
)
def test_retry_after(text, seconds):
    assert retry_after.seconds_to_wait(text, None, now=100) == seconds
