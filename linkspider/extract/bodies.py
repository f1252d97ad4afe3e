"""Turns a body into a Document, with the reader that its type calls for."""

import gzip
import io
import zlib

import turbohtml

from linkspider.core import limits, urls
from linkspider.core.plugin_types import Page
from linkspider.core.records import (
    NOFOLLOW,
    Document,
    FetchRequest,
    Format,
    KeepBody,
    ReadMode,
    RequestKind,
    Truncation,
)
from linkspider.extract import css, decoding, elements, html, json_links, plugin_hooks
from linkspider.extract.body_needs import may_be_sitemap, syntax_of
from linkspider.extract.headers import Headers, escape_bytes, first, media_type, says
from linkspider.extract.references import References
from linkspider.extract.sniffing import Syntax
from linkspider.platforms import dialects


def decode(headers: Headers, body: bytes, syntax: Syntax) -> str:
    return decoding.decode(body, syntax, decoding.charset(headers.get("content-type", "")))[0]


def read(
    request: FetchRequest,
    headers: Headers,
    body: bytes,
    truncation: Truncation | None = None,
    base: str | None = None,
) -> tuple[Document | None, str]:
    """Return the document and its decoded text."""
    if request.read is ReadMode.START:
        is_page = syntax_of(request, headers, body) is not None
        return (
            (Document(Format.HTML), decode(headers, body, Syntax.HTML)) if is_page else (None, "")
        )
    document = _sitemap(request, headers, body) if may_be_sitemap(request, headers) else None
    text = ""
    if document is None and request.kind is not RequestKind.SITEMAP:
        syntax, codec, tree = syntax_of(request, headers, body), "utf-8", None
        if syntax in (Syntax.XML, Syntax.XHTML) and len(body) > limits.XML_BYTES:
            body, truncation = body[: limits.XML_BYTES], Truncation.SIZE
        encoding = decoding.charset(headers.get("content-type", ""))
        if syntax is Syntax.HTML and (tree := html.parse(body, encoding)):
            encoding = tree.encoding
        if syntax is not None and syntax not in (Syntax.PDF, Syntax.OFFICE):
            text, codec = decoding.decode(body, syntax, encoding)
        page = Page(url=request.url, headers=headers, body=body, text=text)
        into = References(base or request.url, codec)
        document = _document(into, syntax, page, tree, bool(truncation))
        # A page that will be rendered is checked then.
        is_final = request.keep in (KeepBody.NOTHING, KeepBody.FOR_SPIDER) and not truncation
        is_checked = request.read is ReadMode.LINKS and request.kind is not RequestKind.PROBE
        if document and document.format is Format.HTML and is_final and is_checked:
            document.problems = plugin_hooks.problems(page)
    if document and truncation and document.format is not Format.OTHER:
        document.truncation, document.anchors = truncation, None
        if document.links and document.format in (Format.CSS, Format.SITEMAP, Format.FEED):
            document.links.pop()  # The last one may be half a URL.
    return document, text


def _document(
    into: References,
    syntax: Syntax | None,
    page: Page,
    tree: turbohtml.Document | None,
    is_truncated: bool,
) -> Document | None:
    format = None
    if syntax is Syntax.HTML:
        format = Format.HTML
        html.read(into, tree, page.text)
    elif syntax is Syntax.CSS:
        format = Format.CSS
        css.read(into, page.text, "css")
    elif syntax is Syntax.MARKDOWN:
        from linkspider.extract import markdown

        format = Format.MARKDOWN
        markdown.read(into, page.text, dialects.GITHUB)
        into.links.clear()  # A browser shows it as plain text.
    elif syntax is Syntax.PDF:
        from linkspider.extract import pdf

        format = Format.PDF
        pdf.read(into, page.body)
    elif syntax is Syntax.OFFICE:
        from linkspider.extract import office

        format = Format.OFFICE
        office.read(into, page.body)
    elif syntax is Syntax.MANIFEST:
        format = Format.MANIFEST
        json_links.read_manifest(into, page.text)
    elif syntax is Syntax.PLUGIN:
        format = Format.PLUGIN
        if not is_truncated:
            plugin_hooks.extract(into, media_type(page.headers) or "", page)
    elif syntax is not None:
        from linkspider.extract import xml

        format = xml.read(into, page.text)
    if refresh := first(page.headers, "refresh"):
        _read_refresh_header(into, refresh)
    into.flags |= NOFOLLOW if says("nofollow", page.headers) else 0
    into.traits.is_noindex |= says("noindex", page.headers)
    if format is None and not into.links:
        return None
    return into.document(format or Format.OTHER)


def _read_refresh_header(into: References, value: str) -> None:
    header = References(into.url)
    elements.read_refresh(header, escape_bytes(value), "header[refresh]", (0, 0))
    into.leaves_at_once |= header.leaves_at_once
    for link in header.links:
        if into.base:  # The header is read before the page's <base> is.
            link.href = urls.resolve(into.url, link.href) or link.href
        into.links.insert(0, link)


def _sitemap(request: FetchRequest, headers: Headers, body: bytes) -> Document | None:
    from linkspider.extract import sitemap, xml

    into = References(request.url)
    truncation = None
    if body.startswith(b"\x1f\x8b"):
        body, truncation = _gunzip(body)
        if truncation and not body:
            return Document(Format.SITEMAP, truncation=truncation)
    text = decode(headers, body, Syntax.XML)
    format = sitemap.read(into, text)
    if format is None and request.kind is RequestKind.SITEMAP and len(body) <= limits.XML_BYTES:
        format = Format.SITEMAP if xml.read(into, text) is Format.FEED else None
    into.truncation = into.truncation or truncation
    return into.document(format) if format else None


def _gunzip(data: bytes) -> tuple[bytes, Truncation | None]:
    """Return all members of a gzip file, or its whole lines and tags up to the limit or a fault."""
    body, truncation = bytearray(), None
    try:
        with gzip.open(io.BytesIO(data)) as file:
            while len(body) < limits.SITEMAP_BYTES and (piece := file.read1(limits.MB)):
                body += piece
        truncation = Truncation.SIZE if len(body) >= limits.SITEMAP_BYTES else None
    except (OSError, EOFError, zlib.error) as error:
        is_padding = str(error).startswith("Not a gzipped file")  # A script may add a newline.
        truncation = None if is_padding else Truncation.CORRUPT
    end = max(body.rfind(b"\n"), body.rfind(b">") + 1) if truncation else len(body)
    return bytes(memoryview(body)[:end]), truncation
