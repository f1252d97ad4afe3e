"""Reads a body as the audit would, with no server."""

from linkspider.core.packing import unpack
from linkspider.core.records import AddressPolicy, FetchRequest, ReadMode, RequestKind
from linkspider.extract import sources
from linkspider.extract.responses import to_result
from linkspider.platforms import dialects

URL = "http://site.test/dir/page"


def request(url=URL, kind=RequestKind.LINK):
    sitemaps = kind is RequestKind.SITEMAP
    return FetchRequest(
        1, kind, url, ReadMode.LINKS, AddressPolicy.ANY, sitemaps=sitemaps, fingerprint=True
    )


def read(body, type="text/html; charset=utf-8", url=URL, kind=RequestKind.LINK, **headers):
    wanted = request(url, kind)
    headers |= {"content-type": type} if type else {}
    result = to_result(wanted, 200, headers, body.encode() if isinstance(body, str) else body, None)
    result.document = result.document and unpack(result.document)
    return result


def source(text, dialect=dialects.GITHUB, type="text/markdown"):
    """Read a local file's text."""
    return sources.read(URL, type, text.encode(), dialect, None)


def found(body, *arguments, **keywords):
    """Its links, short where they are in the page's folder."""
    document = read(body, *arguments, **keywords).document
    return (
        [link.url.removeprefix("http://site.test/dir/") for link in document.links]
        if document
        else []
    )
