"""URLs in CSS: url(), @import and image-set()."""

import re
from collections.abc import Iterator
from typing import Any

from linkspider.core.limits import MB
from linkspider.core.records import EMBEDDED, Truncation
from linkspider.extract.references import (
    Locator,
    Position,
    References,
    shifted,
    with_line_feeds,
    without_inline_data,
)

_MAY_HOLD_URL = re.compile(r"url\(|image-set\(|@import|\\", re.IGNORECASE)
# This matches ; { and }, and the tokens within which they mean nothing (CSS Syntax, 4.3).
_PUNCTUATION = re.compile(
    r"""([;{}])|/\*.*?(?:\*/|\Z)|\\(?:[0-9a-f]{1,6}\s?|.)"""
    r"""|"(?:[^"\\\n]++|\\.){0,20000}"?|'(?:[^'\\\n]++|\\.){0,20000}'?"""
    r"""|url\((?!\s*+["'])(?:[^)\\]++|\\.){0,20000}""",
    re.DOTALL | re.IGNORECASE,
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_NEVER_LOADED = ("behavior", "-ms-behavior", "-moz-binding")
_STATEMENT_LENGTH = MB // 2


def read(into: References, text: str, element: str, locate: Locator = lambda at: at) -> None:
    """Read a style sheet or a style attribute.

    Tokens take a hundred times the room of their text, so the parser gets one statement at a
    time, and only those that may hold a URL.
    """
    if not _MAY_HOLD_URL.search(text):
        return
    text = with_line_feeds(text)
    line, line_start, counted = 1, 0, 0
    for start, end, opens_block in _statements(text):
        if opens_block or not _MAY_HOLD_URL.search(text, start, end):
            continue  # A selector or an at-rule's condition loads nothing.
        line += text.count("\n", counted, start)
        line_start, counted = text.rfind("\n", counted, start) + 1 or line_start, start
        statement = without_inline_data(text[start:end])
        if len(statement) > _STATEMENT_LENGTH:
            if "data:" not in statement:
                into.truncation = Truncation.SIZE
        else:
            for href, within in _urls(statement):
                if href.strip()[:1] not in ("", "#"):
                    at = locate(shifted((line, start - line_start + 1), within))
                    into.add(_SURROGATE.sub("\ufffd", href), element, at, "", EMBEDDED)
        if into.is_full():
            return


def _statements(text: str) -> Iterator[tuple[int, int, bool]]:
    start = 0
    for mark in _PUNCTUATION.finditer(text):
        if mark[1]:
            yield start, mark.start(), mark[1] == "{"
            start = mark.end()
    yield start, len(text), False


def _urls(statement: str) -> Iterator[tuple[str, Position]]:
    import tinycss2

    try:
        parsed = tinycss2.parse_component_value_list(statement, skip_comments=True)
    except ValueError:  # A number is too long for int().
        return
    tokens = [t for t in parsed if t.type != "whitespace" and t not in ("<!--", "-->")]
    if not tokens:
        return
    first = tokens[0]
    if first.type == "at-keyword":
        if first.lower_value == "import":
            yield from _within(tokens[1:2], strings=True)
    elif first.type == "ident" and first.value.startswith("--"):
        # A relative URL in a custom property counts from whichever sheet uses it.
        yield from (found for found in _within(tokens) if re.match(r"/|\w+:", found[0]))
    elif first.type != "ident" or first.lower_value not in _NEVER_LOADED:
        yield from _within(tokens)


def _within(tokens: list[Any], strings: bool = False) -> Iterator[tuple[str, Position]]:
    pending = [(token, strings) for token in reversed(tokens)]
    while pending:
        token, strings = pending.pop()
        if token.type == "url" or (strings and token.type == "string"):
            yield token.value, (token.source_line, token.source_column)
        elif token.type == "function":
            takes_strings = token.lower_name in ("url", "image-set", "-webkit-image-set")
            pending += [(argument, takes_strings) for argument in reversed(token.arguments)]
