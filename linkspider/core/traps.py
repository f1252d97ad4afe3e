"""Rules that detect crawler traps, which are URL spaces that never end.

A rule names a family of URLs and how many of them to request. No rule bounds a plain numbered
path, so a site with a million /item/N pages is read whole. Every bound scales with
`max_variants`, the one option that lifts them.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from linkspider.core import parameters, urls

_TOKEN = r"(?=[\w-]*\d)(?=[\w-]*[a-zA-Z])[\w-]"
_SESSION = re.compile(
    r"(?<=[?&;])(?:(?P<sure>\w*sess(?:ion)?_?id|cftoken|oscsid|zenid)=[^&;/?]{6,}"
    rf"|(?P<likely>s|sid|sess|session)={_TOKEN}{{8,}})",
    re.IGNORECASE,
)
_PATH_TOKEN = re.compile(r"(?<=/)(?:[0-9a-f-]{16,}|\(S\(\w+\)\)|(?=\w*\d)[^\W_]{20,})(?=/)")
_MONTH = r"0?[1-9]|1[0-2]|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"(?<=[/=-])((?:19|20)\d\d)[/-](?:{_MONTH})(?![a-z0-9])|(?:year|yr|\by)=((?:19|20)\d\d)\b",
    re.IGNORECASE,
)
_WORDS = re.compile(r"%(?:25)*[0-9a-fA-F]{2}|([^\W\d]\w*)")
_NUMBER = re.compile(r"\d+")
_FIRST_YEAR, _YEARS_AHEAD = 1995, 3
_KINDS = 10  # All kinds of view of one script may have this many times the bound of one.


class Family(NamedTuple):
    """A group of URLs that may be a trap, and how many of them may be requested."""

    key: str  # what is counted
    allowance: int
    pattern: str  # what the warning names
    cause: str
    then: Family | None = None  # past the allowance, the URL counts towards this one instead


def families(
    url: str, page: str, clicks: int, grows: bool, bound: int, year: int
) -> Iterator[Family]:
    """Yield the families of a new URL that was found on `page`.

    `grows` says that the page holds the very relative link that led to it.
    """
    start, mark, query = url.partition("?")
    segments = urls.path(url).split("/")[1:]
    few, some = max(bound // 500, 2), max(bound // 10, 20)

    if "=" in url and (session := _SESSION.search(url)):
        name = session["sure"] or session["likely"]
        cause = f"session ids, which strip_params={name} would drop"
        yield Family(_SESSION.sub("", url) + "#", few, f"{urls.origin(url)}/*{name}=*", cause)
    if mark or ";" in start:
        plain = re.sub(r";[^/]*", "", start)
        nested = max(Counter(filter(None, _WORDS.findall(query))).values(), default=0)
        if min(nested, clicks) > max(bound // 500, 10):
            yield Family(plain, 0, f"{plain}?*", "a query that keeps growing")
        yield from _variants(plain, parameters.of(url), bound)
    repeats, below = _most_repeats(segments), f"{urls.origin(url)}/{segments[0]}/*"
    extends = start.startswith(page.rstrip("/") + "/")
    if grows or repeats >= 3 or (extends and min(clicks, len(segments)) > max(bound // 400, 12)):
        too_long = max(Counter(segments).values()) > max(bound // 800, 6)
        yield Family(below, 0 if too_long else some, below, "a path that keeps growing")
    named = sorted(name for name in segments if name and not name.isdigit())
    if extends and len(named) > 3:
        reordered = Family(below, some, below, "the same folders in every order")
        yield reordered._replace(
            key=" ".join([below, *sorted(segments)]), allowance=2, then=reordered
        )
    token = _PATH_TOKEN.search(start)
    earlier = _PATH_TOKEN.search(page) if token else None
    if token and earlier and token[0] != earlier[0] and token.start() == earlier.start():
        pattern = start[: token.start()] + "*"
        yield Family(pattern, bound, pattern, "ever new ids in the path")
    date = _DATE.search(urls.target(url)) if clicks > max(bound // 200, 25) else None
    years = range(_FIRST_YEAR, year + _YEARS_AHEAD + 1)
    if date and _DATE.search(page) and int(date[1] or date[2]) not in years:
        yield Family(url, 0, _shape(url), "a calendar with no end")
    if clicks > max(bound, 1000):
        yield Family(url, 0, _shape(url), f"more than {clicks - 1:,} clicks deep")


def _variants(path: str, query: list[parameters.Parameter], bound: int) -> Iterator[Family]:
    """Count a script's articles apart from each kind of view of them, which may be endless."""
    cause, whole = f"more than {bound:,} variants of one path", f"{path}?*"
    if not any(parameters.names_content(*each) for each in query):
        yield Family(path, bound, whole, cause)
        return
    main = [
        each for each in query if parameters.names_content(*each) or parameters.is_selector(*each)
    ]
    # Several more parameters come in every combination, so those count together.
    shape = (
        parameters.shape(query) if len(query) <= len(main) + 1 else f"{parameters.shape(main)}&*"
    )
    yield Family(f"{path}?{shape}", bound, f"{path}?{shape}", cause)
    yield Family(whole, _KINDS * bound, whole, f"more than {_KINDS * bound:,} variants of one path")


def ends_in_link(page: str, href: str) -> bool:
    """Return whether the page's path ends in this relative link, which goes one folder down."""
    step = href.partition("?")[0].partition("#")[0].removeprefix("./")
    return "/" in step and step[0] not in "./" and urls.path(page).endswith(f"/{step}")


def _most_repeats(segments: list[str]) -> int:
    if len(segments) < 4:
        return 1
    # Dates, versions and map tiles repeat a numbered name honestly, but only a few times.
    names = _NUMBER.sub("0", "/".join(segments)).split("/")
    if len(set(names)) == len(names):
        return 1
    counts = Counter(names).items()
    return max(count if count > 5 or "0" not in name else 1 for name, count in counts)


def _shape(url: str) -> str:
    """Return the URL up to its first number, so that a calendar's days share one pattern."""
    return urls.origin(url) + re.sub(r"-?\d.*", "*", urls.target(url))
