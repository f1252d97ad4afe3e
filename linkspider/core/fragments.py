"""Whether a page has a link's fragment, by HTML, 7.4.6.4, "select the indicated part"."""

import re
from collections.abc import Container
from urllib.parse import unquote

from linkspider.core.records import Format

_TEXT_DIRECTIVE = ":~:"
_GITHUB_PREFIX = "user-content-"
_LINE_RANGE = re.compile(r"(L?)([0-9]+)-L?([0-9]+)")


def decoded_name(fragment: str) -> str:
    return unquote(fragment.partition(_TEXT_DIRECTIVE)[0])


def is_route(fragment: str) -> bool:
    """Return whether the fragment tells a script which page to draw, and so names no anchor."""
    return fragment.startswith(("/", "!"))


def split(url: str) -> tuple[str, str]:
    """Return a finding's page and its fragment. A route is a part of the page's own URL."""
    page, _, fragment = url.partition("#")
    route, mark, rest = fragment.partition("#")
    return (f"{page}#{route}", rest) if mark and is_route(route) else (page, fragment)


def is_found(fragment: str, anchors: Container[str]) -> bool:
    raw = fragment.partition(_TEXT_DIRECTIVE)[0]
    if raw in anchors:
        return True
    decoded = unquote(raw)
    return (
        not raw
        or is_route(raw)
        or decoded in anchors
        or decoded.lower() == "top"
        # GitHub prefixes the ids in rendered Markdown, and scrolls to them by script.
        or _GITHUB_PREFIX + decoded in anchors
        or _is_line_range(raw, anchors)
    )


class Anchors:
    """The anchors of one page, in which fragments are looked up."""

    def __init__(self, names: list[str], format: Format) -> None:
        self.names, self._set, self.format = names, set(names), format
        self._answers: dict[str, bool] = {}

    def missing(self, fragments: list[str]) -> list[str]:
        if self._set.issuperset(fragments):
            return []
        for fragment in fragments:
            if fragment not in self._answers:  # Many pages link the same one.
                self._answers[fragment] = self.has(fragment)
        return [fragment for fragment in fragments if not self._answers[fragment]]

    def has(self, fragment: str) -> bool:
        if is_found(fragment, self._set):
            return True
        if self.format == Format.SVG:  # It may name a view, as svgView(...) and xywh=... do.
            return "(" in fragment or "=" in fragment
        if self.format != Format.MARKDOWN:
            return False
        # GitHub's script finds a heading whatever the fragment's letter case.
        name = decoded_name(fragment).removeprefix(_GITHUB_PREFIX)
        return name in self._set or name.lower() in self._set


def _is_line_range(name: str, anchors: Container[str]) -> bool:
    """Match #10-20 or #L10-L20, which source viewers mark by script from each line's anchor."""
    ends = _LINE_RANGE.fullmatch(name)
    return ends is not None and all(ends[1] + line in anchors for line in ends.groups()[1:])
