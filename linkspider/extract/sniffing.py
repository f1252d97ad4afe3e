"""What a body is, as a browser decides it."""

import re
from enum import Enum, auto

from linkspider.core import limits

_ESSENCE = re.compile(r"""(?:^|,)\s*([\w!#$%&'*+.^`|~-]+/[\w!#$%&'*+.^`|~-]+)\s*(?=[;,]|$)""")
_UNKNOWN = ("unknown/unknown", "application/unknown", "*/*")
# These starts mark a body as HTML (MIME Sniffing, 7.1).
_HTML_START = re.compile(
    rb"<(?:!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p)[\s>]"
    rb"|<!--",
    re.IGNORECASE,
)


class Syntax(Enum):
    """The syntax of a body, which selects its reader."""

    HTML = auto()
    XHTML = auto()
    XML = auto()
    CSS = auto()
    MARKDOWN = auto()
    PDF = auto()
    OFFICE = auto()
    MANIFEST = auto()
    PLUGIN = auto()


_BY_TYPE = {
    "text/html": Syntax.HTML,
    "application/xhtml+xml": Syntax.XHTML,
    "text/css": Syntax.CSS,
    **dict.fromkeys(("text/markdown", "text/x-markdown"), Syntax.MARKDOWN),
    "application/pdf": Syntax.PDF,
    **dict.fromkeys(("text/xml", "application/xml", "image/svg+xml"), Syntax.XML),
    **dict.fromkeys((f"application/{name}+xml" for name in ("rss", "atom", "rdf")), Syntax.XML),
    "application/manifest+json": Syntax.MANIFEST,
    **dict.fromkeys(
        (
            f"application/vnd.openxmlformats-officedocument.{name}"
            for name in (
                "wordprocessingml.document",
                "spreadsheetml.sheet",
                "presentationml.presentation",
            )
        ),
        Syntax.OFFICE,
    ),
}
# A server that does not know these files gives them a vague type.
_VAGUE_TYPES = (None, "application/octet-stream", "application/zip", "application/json")
_BY_ENDING = {
    (".pdf",): Syntax.PDF,
    (".docx", ".xlsx", ".pptx"): Syntax.OFFICE,
    (".webmanifest", "manifest.json", "/manifest"): Syntax.MANIFEST,
}
_IMAGE_START = re.compile(
    rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|RIFF....WEBP|....ftypavif|\0\0\x01\0", re.S
)


def media_type(header: str | None) -> str | None:
    """Return the last type that parses, or None where a browser would sniff (Fetch, 3.5)."""
    types = [name for name in _ESSENCE.findall((header or "").lower()) if name not in _UNKNOWN]
    return types[-1] if types else None


def syntax(media: str | None, path: str, start: bytes) -> Syntax | None:
    for endings, named in _BY_ENDING.items() if media in _VAGUE_TYPES else ():
        if path.lower().endswith(endings) and (
            media != "application/json" or named is Syntax.MANIFEST
        ):
            return named
    if media is not None:
        return _BY_TYPE.get(media)
    start = start[: limits.SNIFFED_BYTES].removeprefix(b"\xef\xbb\xbf").lstrip()
    if _HTML_START.match(start):
        return Syntax.HTML
    if start.startswith(b"<?xml"):
        return Syntax.XML
    return Syntax.CSS if path.endswith(".css") else None


def is_blank(body: bytes) -> bool:
    """Return whether a body that is labelled as a page is empty, or is really an image."""
    return not body or body.isspace() or _IMAGE_START.match(body) is not None
