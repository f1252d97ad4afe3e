"""Reads a body as the audit would, with no server."""

from linkspider.core.packing import unpack
from linkspider.core.records import Kind, Reach, Read, Task
from linkspider.extract.responses import to_visit

URL = "http://site.test/dir/page"


def read(body, type="text/html; charset=utf-8", url=URL, kind=Kind.LINK, **headers):
    task = Task(1, kind, url, Read.LINKS, Reach.ANY, sitemaps=kind is Kind.SITEMAP, sign=True)
    headers |= {"content-type": type} if type else {}
    visit = to_visit(task, 200, headers, body.encode() if isinstance(body, str) else body, None)
    visit.document = visit.document and unpack(visit.document)
    return visit


def found(body, *arguments, **keywords):
    """Its links, short where they are in the page's folder."""
    document = read(body, *arguments, **keywords).document
    return (
        [link.url.removeprefix("http://site.test/dir/") for link in document.links]
        if document
        else []
    )
