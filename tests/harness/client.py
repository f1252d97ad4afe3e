"""Sends requests through the real HTTP client, in this process."""

import asyncio

from linkspider.core import failures
from linkspider.core.records import (
    AddressPolicy,
    FetchRequest,
    FetchResult,
    ReadMode,
    RequestKind,
)
from linkspider.fetch.http.client import Client
from linkspider.fetch.http.dialer import Dialer
from linkspider.fetch.http.faults import FetchFailed
from linkspider.fetch.http.proxies import Proxies


def outcomes(*urls, ca_file=None, insecure=False, proxy=None, timeout=20):
    """Return each URL's outcome as an internal link. Names under .localhost need no DNS."""

    async def one(client, url):
        request = FetchRequest(0, RequestKind.LINK, url, ReadMode.STATUS, AddressPolicy.ANY)
        try:
            result = FetchResult(0, url, (await client.request(request, timeout, no_body)).status)
        except FetchFailed as failure:
            result = FetchResult(0, url, None, failure.fault, failure.detail)
        return failures.judge(result, internal=True)

    async def each():
        client = Client(Dialer(ca_file and ca_file.read_text(), insecure), Proxies(proxy, {}), 8)
        found = [await one(client, url) for url in urls]
        client.close()
        await asyncio.sleep(0)  # The sockets close on the loop's next turn.
        return found

    return asyncio.run(each())


def no_body(*_):
    return 0
