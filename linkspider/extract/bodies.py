"""A body to a Document, by the reader that its type calls for."""

from __future__ import annotations

import re
import zlib

from linkspider import plugins
from linkspider.core import limits, urls
from linkspider.core.records import NOFOLLOW, Cut, Document, Format, Keep, Kind, Read, Task
from linkspider.extract import css, elements, html, plugged, sniffing
from linkspider.extract.headers import Headers, escape_bytes, first, media_type, says_nofollow
from linkspider.extract.references import References
from linkspider.extract.sniffing import Syntax
from linkspider.public.plugins import Page

_SITEMAP_NAME = re.compile(r"sitemap|\.xml\.gz$", re.IGNORECASE)


def syntax_of(task: Task, headers: Headers, start: bytes) -> Syntax | None:
    """None if the body is of no use to this Task."""
    media, wants_links = media_type(headers), task.read is Read.LINKS
    syntax = sniffing.syntax(media, urls.path(task.url), start)
    if syntax is Syntax.PDF and task.documents:
        return syntax if wants_links else None
    if syntax in (None, Syntax.PDF):
        return Syntax.PLUGIN if wants_links and media in plugins.installed().extractors else None
    if headers.get("content-disposition", "").lower().startswith("attachment"):
        return None
    return syntax if wants_links or syntax in (Syntax.HTML, Syntax.XHTML, Syntax.MARKDOWN) else None


def decode(task: Task, headers: Headers, body: bytes, syntax: Syntax) -> tuple[str, str]:
    return sniffing.decode(body, headers.get("content-type"), syntax, task.url)


def read(
    task: Task, headers: Headers, body: bytes, cut: Cut | None = None, base: str | None = None
) -> tuple[Document | None, str]:
    """With the body's text."""
    document = _sitemap(task, headers, body) if may_be_sitemap(task, headers) else None
    text = ""
    if document is None and task.kind is not Kind.SITEMAP:
        syntax, codec = syntax_of(task, headers, body), "utf-8"
        if syntax in (Syntax.XML, Syntax.XHTML) and len(body) > limits.XML_BYTES:
            body, cut = body[: limits.XML_BYTES], Cut.SIZE
        if syntax is not None and syntax is not Syntax.PDF:
            text, codec = decode(task, headers, body, syntax)
        page = Page(url=task.url, headers=headers, body=body, text=text)
        document = _document(References(base or task.url, codec), syntax, page, bool(cut))
        # A page that will be rendered is checked then.
        is_final = task.keep is Keep.NOTHING and task.kind is not Kind.PROBE and not cut
        if document and document.format is Format.HTML and task.read is Read.LINKS and is_final:
            document.problems = plugged.problems(page)
    if document and cut and document.format is not Format.OTHER:
        document.cut, document.anchors = cut, None
        if document.links and document.format in (Format.CSS, Format.SITEMAP, Format.FEED):
            document.links.pop()  # it may be half a URL
    return document, text


def _document(into: References, syntax: Syntax | None, page: Page, is_cut: bool) -> Document | None:
    format = None
    if syntax is Syntax.HTML:
        format = Format.HTML
        html.read(into, page.text)
    elif syntax is Syntax.CSS:
        format = Format.CSS
        css.read(into, page.text, "css")
    elif syntax is Syntax.MARKDOWN:
        from linkspider.extract import markdown

        format = Format.MARKDOWN
        markdown.read(into, page.text)
        if not page.url.startswith(urls.FILE):
            into.found.clear()  # a browser shows it as plain text
    elif syntax is Syntax.PDF:
        from linkspider.extract import pdf

        format = Format.PDF
        pdf.read(into, page.body)
    elif syntax is Syntax.PLUGIN:
        format = Format.PLUGIN
        if not is_cut:
            plugged.extract(into, media_type(page.headers) or "", page)
    elif syntax is not None:
        from linkspider.extract import xml

        format = xml.read(into, page.text)
    if refresh := first(page.headers, "refresh"):
        _read_refresh_header(into, refresh)
    into.flags |= NOFOLLOW * says_nofollow(page.headers)
    if format is None and not into.found:
        return None
    return into.document(format or Format.OTHER)


def _read_refresh_header(into: References, value: str) -> None:
    header = References(into.url)
    elements.read_refresh(header, escape_bytes(value), "header[refresh]", 0)
    into.leaves_at_once |= header.leaves_at_once
    for href, *rest in header.found:
        # The header is read before the page's <base> is.
        absolute = urls.resolve(into.url, href) if into.base else None
        into.found.insert(0, (absolute or href, *rest))  # type: ignore[arg-type]


def _sitemap(task: Task, headers: Headers, body: bytes) -> Document | None:
    from linkspider.extract import sitemap, xml  # lxml is large, and the helper may not need it

    into = References(task.url)
    cut = None
    if body.startswith(b"\x1f\x8b"):
        inflater = zlib.decompressobj(31)
        try:
            body = inflater.decompress(body, limits.SITEMAP_BYTES)
        except zlib.error:
            return Document(Format.SITEMAP, cut=Cut.CORRUPT)
        if not inflater.eof:
            cut = Cut.SIZE if len(body) == limits.SITEMAP_BYTES else Cut.CORRUPT
            body = body[: max(body.rfind(b"\n"), body.rfind(b">") + 1, 0)]
    text = decode(task, headers, body, Syntax.XML)[0]
    format = sitemap.read(into, text)
    if format is None and task.kind is Kind.SITEMAP and len(body) <= limits.XML_BYTES:
        format = Format.SITEMAP if xml.read(into, text) is Format.FEED else None
    into.cut = into.cut or cut
    return into.document(format) if format else None


def looks_like_sitemap(url: str, media_type: str | None) -> bool:
    is_xml = media_type in ("text/xml", "application/xml")
    return is_xml or _SITEMAP_NAME.search(urls.target(url)) is not None


def may_be_sitemap(task: Task, headers: Headers) -> bool:
    return task.sitemaps and (
        task.kind is Kind.SITEMAP or looks_like_sitemap(task.url, media_type(headers))
    )
