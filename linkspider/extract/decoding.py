"""Turns a body into text, by the Encoding standard."""

import re

import webencodings
from turbohtml.detect import detect

from linkspider.extract.sniffing import Syntax

_CHARSET = re.compile(r""";\s*charset=["']?([\w:.-]+)""", re.IGNORECASE)
# A declaration that can be read as ASCII is wrong if it names UTF-16.
_XML = re.compile(rb"""\s*<\?xml[^>]{0,100}encoding\s*=\s*["'](?!(?i:utf-16))([\w:.-]+)""")
_CSS = re.compile(rb'@charset "(?!(?i:utf-16))([\w:.-]+)";')
_DECLARATIONS = {Syntax.XML: _XML, Syntax.XHTML: _XML, Syntax.CSS: _CSS}
# These have no encoder, so a page in one sends its queries in UTF-8 ("get an output encoding").
_DECODE_ONLY = ("utf-16le", "utf-16be", "replacement", "x-user-defined")


def charset(content_type: str) -> str | None:
    """Return the encoding that a Content-Type names, if it is one that browsers know."""
    labels = _CHARSET.findall(content_type)
    known = webencodings.lookup(labels[-1]) if labels else None
    return known.name if known else None


def decode(body: bytes, syntax: Syntax, label: str | None = None) -> tuple[str, str]:
    """Return the text, and the codec in which its links' queries are sent."""
    if label is None and syntax is Syntax.HTML:
        label = detect(body).encoding
    elif label is None and syntax in _DECLARATIONS:
        label = found[1].decode() if (found := _DECLARATIONS[syntax].match(body)) else None
    text, used = webencodings.decode(body, webencodings.lookup(label or "") or webencodings.UTF8)
    in_utf8 = syntax in (Syntax.CSS, Syntax.MARKDOWN) or used.name in _DECODE_ONLY
    return text, "utf-8" if in_utf8 else used.codec_info.name
