"""Entries of sitemaps and sitemap indexes (sitemaps.org), in XML or plain text."""

import re
from typing import Any

from lxml import etree

from linkspider.core import limits
from linkspider.core.records import IMAGE, SITEMAP_ENTRY, Format
from linkspider.extract import xml
from linkspider.extract.references import References, with_line_feeds

_ROOT = re.compile(r"<(?:[\w.-]+:)?(urlset|sitemapindex)[\s>/]")
_TEXT_ENTRY = re.compile(r"""^[ \t"]*+(https?://[^\r\n"]*)""", re.IGNORECASE | re.MULTILINE)
_ENTRIES = ("url", "sitemap")
# The elements of Google's extensions, each after its parent, with what it names.
_EXTENSIONS = {
    ("url", "link"): "hreflang",
    ("image", "loc"): "image",
    **{("video", name): "video" for name in ("thumbnail_loc", "content_loc", "player_loc")},
}
_CHUNK = 64 * 1024

_Extensions = dict[str, tuple[str, int]]  # a kind and a line, by href


def read(into: References, text: str) -> Format | None:
    """Add the entries, and return the kind of sitemap that this is, or None."""
    start = text[:_CHUNK].lstrip()
    if not start.startswith("<"):
        return Format.SITEMAP if _read_text(into, text) else None
    root = _ROOT.search(start)
    if root is None:
        return None
    extensions: _Extensions = {}
    _read_xml(into, text, extensions)
    into.traits.has_hreflang = any(kind == "hreflang" for kind, _ in extensions.values())
    # They come last, so that the limit on links never drops an entry for their sake.
    entries = {link.href for link in into.links} if extensions else ()
    for href, (kind, line) in extensions.items():
        if href not in entries:
            into.add(href, f"sitemap[{kind}]", (line, 0), "", IMAGE if kind == "image" else 0)
    return Format.SITEMAP if root[1] == "urlset" else Format.SITEMAP_INDEX


def _read_text(into: References, text: str) -> bool:
    text = with_line_feeds(text)
    line, counted = 1, 0
    for entry in _TEXT_ENTRY.finditer(text):
        line += text.count("\n", counted, entry.start())
        counted = entry.start()
        into.add(entry[1].strip(), SITEMAP_ENTRY, (line, 0))
        if into.is_full():
            break
    return bool(into.links)


def _read_xml(into: References, text: str, extensions: _Extensions) -> None:
    """Stream the entries, since a tree of 50 MB of them would take ten times that."""
    data, offset = xml.prepare(text)
    parser: Any = etree.XMLPullParser(events=("end",), **xml.PARSER_OPTIONS)
    for start in range(0, len(data), _CHUNK):
        try:
            parser.feed(data[start : start + _CHUNK])
        except etree.XMLSyntaxError:
            return
        for _, element in parser.read_events():
            parent = element.getparent()
            if parent is None:
                continue
            holder, name = xml.local_name(parent), xml.local_name(element)
            href = (element.get("href") or element.text or "").strip()
            line = (element.sourceline or 1) + offset
            if href and name == "loc" and holder in _ENTRIES:
                into.add(href, SITEMAP_ENTRY, (line, 0))
            elif href and (holder, name) in _EXTENSIONS and len(extensions) <= limits.LINKS:
                extensions.setdefault(href, (_EXTENSIONS[holder, name], line))
            while element.getprevious() is not None:
                del parent[0]
        if into.is_full():
            return
