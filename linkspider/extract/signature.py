"""The signature by which a page is recognised as its site's error page."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from urllib.parse import unquote

from linkspider.core import urls
from linkspider.core.records import Link
from linkspider.core.signatures import Signature

_LENGTH = 512 * 1024
_FEW_WORDS = 40
_UNSEEN = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_HEADING = re.compile(r"<(title|h1|h2)\b[^<>]*>(.{0,300}?)</\1", re.DOTALL)
# What an error page echoes or stamps: the path, a time, a request id.
_VARYING = re.compile(r"[\d/]|&#|%")
_NOT_FOUND = re.compile(
    r"404|not found|(?:n.t|not) (?:be )?(?:find|found|exist)|no longer|no such|nicht gefunden"
    r"|introuvable|non trouv|no encontrad|não encontrad|non trovat|niet gevonden|не найден"
    r"|見つかりません|未找到|不存在"
)


def sign(text: str, url: str, links: Iterable[Link]) -> Signature:
    text = text[:_LENGTH].lower()
    name = unquote(urls.path(url).rstrip("/").rpartition("/")[2]).lower()
    echo = name if len(name) > 4 else None

    def words(markup: str) -> list[str]:
        found = _TAG.sub(" ", markup).split()
        return [w for w in found if not _VARYING.search(w) and w.strip("\"'“”‘’.,:!?") != echo]  # noqa: RUF001

    visible = _UNSEEN.sub(" ", text)
    headings = [found[2] for found in _HEADING.finditer(visible)][:3]
    said = [
        word
        for heading in headings
        if _NOT_FOUND.search(heading)
        for word in ["!", *words(heading)]
    ]
    shown = words(visible)
    # With so few words, pages differ only by what they link. A <link> may echo the path.
    hrefs = {
        k.href.partition("?")[0]
        for k in links
        if len(shown) < _FEW_WORDS and k.element != "link[href]"
    }
    is_shell = "<script" in text and len(shown) < _FEW_WORDS and not said
    return Signature(
        _digest(shown + sorted(hrefs)), _digest(said) if said else "", "shell" * is_shell
    )


def _digest(words: list[str]) -> str:
    return hashlib.blake2b(" ".join(words).encode(), digest_size=8).hexdigest()
