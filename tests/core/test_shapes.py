import pytest

from linkspider.core import shapes

SITE = "https://site.test"


@pytest.mark.parametrize(
    ("target", "shape"),
    [
        ("/lists/k3v9x2/with/17/", "/lists/*/with/*/"),
        ("/blog/my-first-post", "/blog/my-first-post"),
        ("/a.php?view=star&id=3&next=/b/", "/a.php?view=star&id=*&next=*"),
        ("/a.php?op=2&id=3&all", "/a.php?op=2&id=*&all"),
        ("/feed?key=***#/route", "/feed?key=*"),
    ],
)
def test_shape(target, shape):
    assert shapes.of(SITE + target) == SITE + shape


@pytest.mark.parametrize(
    ("one", "other", "common"),
    [
        ("/u/ann/poke", "/u/bob/poke", "/u/{name}/poke"),
        ("/a?poke=ann", "/a?poke=bob", "/a?poke={name}"),
        ("/ann", "/bob", None),
        ("/u/ann/poke", "/u/bob/wave", None),
        ("/u/ann", "/u/ann/poke", None),
    ],
)
def test_common_shape(one, other, common):
    wide = shapes.common(SITE + one, SITE + other)
    assert wide == (common and SITE + common)
    assert wide is None or shapes.covers(wide, SITE + one)


def test_a_star_covers_an_id_and_a_name_one_word():
    assert not shapes.covers(f"{SITE}/u/*", f"{SITE}/u/archive")
    assert not shapes.covers(f"{SITE}/u/{shapes.NAME}", f"{SITE}/u/ann/posts")
    assert not shapes.covers(f"{SITE}/u/{shapes.NAME}", f"{SITE}/u/")
