import os
import re

import pytest

from linkspider.core.errors import UsageError
from linkspider.options import load

SEED = {"seed": "example.com"}


@pytest.fixture(autouse=True)
def bare(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("LINKSPIDER_")]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("typed", "url", "site"),
    [
        ("example.com", "https://example.com/", "example.com"),
        ("localhost:8000", "http://localhost:8000/", "localhost-8000"),
        ("127.0.0.1/docs#top", "http://127.0.0.1/docs", "127.0.0.1-docs"),
        (" HTTP://u:p@Example.com:80/a/b.html ", "http://example.com/a/b.html", "example.com-a"),
        ("[::1]:81", "http://[::1]:81/", "1-81"),
    ],
)
def test_seeds(typed, url, site):
    options = load({"seed": typed})
    assert (options.seed_urls, options.site, options.db.name) == ([url], site, f"{site}.db")


@pytest.mark.parametrize(
    "typed",
    [
        "http://",
        "not a url",
        "ftp://x.test",
        "htp://x.test",
        "./public",
        "http://u:p4ss@[",
        "mailto:a@b.test",
    ],
)
def test_malformed_seeds(typed):
    with pytest.raises(UsageError, match=r"^seed: ") as caught:
        load({"seed": typed})
    assert "p4ss" not in str(caught.value)


def test_arguments_beat_the_environment_which_beats_settings(monkeypatch):
    monkeypatch.setenv("LINKSPIDER_RETRIES", "5")
    monkeypatch.setenv("LINKSPIDER_MAX_DEPTH", "5")
    monkeypatch.setenv("LINKSPIDER_SERVICE_HOST", "not ours")
    options = load(SEED | {"max_depth": "none"}, [("retries", "R", 9), ("per_host", "P", 9)])
    assert (options.max_depth, options.retries, options.per_host) == (None, 5, 9)
    monkeypatch.setenv("LINKSPIDER_MAX_DEPHT", "5")
    with pytest.raises(UsageError, match="did you mean LINKSPIDER_MAX_DEPTH"):
        load(SEED)


def test_each_list_fits_in_one_string():
    options = load(
        {
            "seed": "a.test b.test",
            "exclude": "a{1,2} b",
            "header": "A: 1, 2\nB: 3",
            "report": "a b.json, c.json",
            "cookie": "a=1,2; b=3,c=4",
        }
    )
    assert (len(options.seed), len(options.report)) == (2, 2)
    assert [pattern.pattern for pattern in options.exclude] == ["a{1,2}", "b"]
    assert options.header == (("A", "1, 2"), ("B", "3"))
    assert options.cookie == (("a", "1,2"), ("b", "3"), ("c", "4"))


def test_durations():
    assert [
        load(SEED | {"max_time": text}).max_time for text in ("90", "90s", "1.5m", "2h", "7d")
    ] == [90, 90, 90, 7200, 604800]


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("scope", "hots", "did you mean host?"),
        ("per_host", "0", "from 1"),
        ("max_depth", "-1", "whole number"),
        ("timeout", "0", "above 0"),
        ("timeout", "nan", "duration"),
        ("insecure", "maybe", "yes or no"),
        ("site", "../x", "a name"),
        ("fail_on", "never,broken", "cannot stand"),
        ("allow_domains", "a.test/path", "host name"),
        ("user_agent", "a\r\nX: y", "line break"),
        ("header", "p4ss", "Name: value"),
        ("header", "A: p4ss\rB", "line break"),
        ("auth", "p4ss", "user:password"),
        ("cookie", "env:NOT_SET", "NOT_SET is not set"),
        ("proxy", "socks5://u:p4ss@x", "only http and https"),
    ],
)
def test_bad_values(name, value, message):
    with pytest.raises(UsageError, match=f"^{name}: .*{re.escape(message)}") as caught:
        load(SEED | {name: value})
    assert "p4ss" not in str(caught.value)
