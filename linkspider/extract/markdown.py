"""Links and anchors in Markdown, as GitHub shows it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from html import unescape
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from linkspider.core.records import EMBEDDED
from linkspider.extract import html
from linkspider.extract.references import References, tidy

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?=[\w\"'#{-])(?:.*\n)*?(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)
_HTML_HEADING = re.compile(r"<h([1-6])\b[^<>]*>(.{0,1000}?)</h\1", re.DOTALL | re.IGNORECASE)
_OWN_ID = re.compile(r"\{:? ?#([\w.:-]+) ?\}$")
_CODE_TAG = re.compile(r"<(/?)(?:code|kbd|pre|samp|tt)\b", re.IGNORECASE)
_TEMPLATE = re.compile(r"\{[{%]")


class _Parser(MarkdownIt):
    """Leaves each URL as it is written."""

    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("gfm-like", {"store_labels": True, "maxNesting": 50})
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    assert parser.linkify is not None
    # Or README.md would be a site in Moldova.
    parser.linkify.set({"fuzzy_link": False, "fuzzy_email": False})
    parser.linkify.add("//", None).add("www.", {"validate": _after_www, "normalize": _with_scheme})
    for name in ("link", "image", "autolink", "html_inline", "linkify"):
        parser.inline.ruler.at(name, _placed(getattr(rules_inline, name)))
    return parser


def _after_www(linkify: Any, text: str, position: int) -> int:
    return int(max(linkify.test_schema_at(f"//{text[position:]}", "http:", 0) - 2, 0))


def _with_scheme(_: Any, match: Any) -> None:
    match.url = f"http://{match.url}"


def _placed(rule: Callable[[Any, bool], bool]) -> Callable[[Any, bool], bool]:
    """The library knows the line of each block, but not of what is in it."""

    def placed(state: Any, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if token := next((token for token in state.tokens[count:] if token.type != "text"), None):
            token.meta["span"] = (start, state.pos)
        return True

    return placed


def read(into: References, text: str) -> None:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    environment: dict[str, Any] = {}
    reader, in_heading = _Reader(into), False
    for block in _parser().parse(text, environment):
        line = block.map[0] + 1 if block.map else 0
        if into.is_full():
            return
        if block.type == "html_block":
            html.read(into, block.content, line)
            for heading in _HTML_HEADING.finditer(block.content):
                reader.heading(unescape(re.sub("<[^<>]*>", "", heading[2])))
        elif block.type == "inline":
            reader.inline(block, line)
            if in_heading:
                reader.heading(_text(block.children or []))
        in_heading = block.type == "heading_open"
    # Where a reference is defined is where it is mended.
    for label, (element, words, flags) in reader.references.items():
        defined = environment["references"][label]
        into.add(defined["href"], element, defined["map"][0] + 1, words, flags)


class _Reader:
    def __init__(self, into: References) -> None:
        self._into = into
        self._slugs: dict[str, int] = {}
        self.references: dict[str, tuple[str, str, int]] = {}

    def inline(self, block: Token, line: int) -> None:
        tokens, source = block.children or [], block.content
        known, counted, in_code = line, 0, False
        for n, token in enumerate(tokens):
            if "span" in token.meta:
                start = token.meta["span"][0]
                line = known = known + source.count("\n", counted, start)
                counted = max(counted, start)
            if token.type in ("softbreak", "hardbreak"):
                line += 1
            elif token.type == "html_inline":
                if tag := _CODE_TAG.match(token.content):
                    in_code = not tag[1]
                html.read(self._into, token.content, line)
                line += token.content.count("\n")
            elif token.type == "image":
                self._add(token, "src", "img[src]", line, token.content, EMBEDDED)
            elif token.type == "link_open" and not (in_code and token.markup == "linkify"):
                within = tokens[n + 1 : n + 30]
                end = next((k for k, each in enumerate(within) if each.type == "link_close"), None)
                alt = next((each.content for each in within[:end] if each.type == "image"), "")
                self._add(token, "href", "a[href]", line, _text(within[:end]) or alt, 0)

    def _add(self, token: Token, key: str, element: str, line: int, text: str, flags: int) -> None:
        into, href = self._into, str(token.attrs[key])
        count = len(into.found)
        if not _TEMPLATE.search(href):  # a site generator will fill it in
            into.add(href, element, line, tidy(text), flags)
            into.hush(count)
        if len(into.found) > count and "label" in token.meta:
            self.references.setdefault(token.meta["label"], (element, tidy(text), flags))

    def heading(self, text: str) -> None:
        if own := _OWN_ID.search(text):
            self._into.anchors.append(own[1])
        slug = first = "".join(map(_in_slug, text.lower()))
        while slug in self._slugs:
            self._slugs[first] += 1
            slug = f"{first}-{self._slugs[first]}"
        self._slugs[slug] = 0
        self._into.anchors.append(slug)


def _in_slug(character: str) -> str:
    if character in " -":
        return "-"
    kind = unicodedata.category(character)
    return character if kind[0] in "LM" or kind in ("Nd", "Nl", "Pc") else ""


def _text(tokens: list[Token]) -> str:
    parts = {"softbreak": " ", "hardbreak": " "}
    kept = ("text", "code_inline")
    return "".join(t.content if t.type in kept else parts.get(t.type, "") for t in tokens)
