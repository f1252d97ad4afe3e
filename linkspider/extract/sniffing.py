"""What a body is, and how its bytes become text, as a browser decides."""

from __future__ import annotations

import re
from enum import Enum, auto

from frostwork import encoding

SNIFF_BYTES = 1445  # MIME Sniffing, 5.2

_ESSENCE = re.compile(r"""(?:^|,)\s*([\w!#$%&'*+.^`|~-]+/[\w!#$%&'*+.^`|~-]+)\s*(?=[;,]|$)""")
_CHARSET = re.compile(r""";\s*charset=["']?([\w:.-]+)""", re.IGNORECASE)
_UNKNOWN = ("unknown/unknown", "application/unknown", "*/*")
# MIME Sniffing, 7.1
_HTML_START = re.compile(
    rb"<(?:!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p)[\s>]"
    rb"|<!--",
    re.IGNORECASE,
)
_CSS_CHARSET = re.compile(rb'@charset "([\w:.-]+)";')
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w:.-]+)""")


class Syntax(Enum):
    HTML = auto()
    XHTML = auto()
    XML = auto()
    CSS = auto()


_BY_TYPE = {
    "text/html": Syntax.HTML,
    "application/xhtml+xml": Syntax.XHTML,
    "text/css": Syntax.CSS,
    **dict.fromkeys(("text/xml", "application/xml", "image/svg+xml"), Syntax.XML),
    **dict.fromkeys((f"application/{name}+xml" for name in ("rss", "atom", "rdf")), Syntax.XML),
}


def media_type(header: str | None) -> str | None:
    """Fetch, 3.5: the last type that parses, or None where a browser would sniff."""
    types = [name for name in _ESSENCE.findall((header or "").lower()) if name not in _UNKNOWN]
    return types[-1] if types else None


def syntax(media: str | None, path: str, start: bytes) -> Syntax | None:
    if media is not None:
        return _BY_TYPE.get(media)
    start = start[:SNIFF_BYTES].removeprefix(b"\xef\xbb\xbf").lstrip()
    if _HTML_START.match(start):
        return Syntax.HTML
    if start.startswith(b"<?xml"):
        return Syntax.XML
    return Syntax.CSS if path.endswith(".css") else None


def decode(body: bytes, content_type: str | None, syntax: Syntax, url: str) -> tuple[str, str]:
    """The text, and the codec in which its links' queries are sent."""
    labels = _CHARSET.findall(content_type or "")
    name = encoding.resolve_label(labels[-1]) if labels else None
    if bom := encoding.bom_encoding(body):
        name, body = bom[0], body[bom[1] :]
    elif name is None and syntax is Syntax.HTML:
        name = encoding.detect_encoding(body, url=url)
    elif name is None:
        found = (_CSS_CHARSET if syntax is Syntax.CSS else _XML_ENCODING).match(body[:1024])
        name = encoding.resolve_label(found[1].decode()) if found else None
        if name is None or name.startswith("UTF-16"):  # the declaration was read as ASCII
            name = "UTF-8"
    # Encoding standard, "get an output encoding"
    in_utf8 = syntax is Syntax.CSS or name.startswith("UTF-16") or name == "replacement"
    return encoding.decode(body, name), "utf-8" if in_utf8 else encoding.codec_name(name) or "utf-8"
