"""The transport that reads local files."""

from __future__ import annotations

from typing import TYPE_CHECKING

from linkspider.core.records import FetchRequest, FetchResult, ReadMode
from linkspider.extract.parser_pool import ParserPool
from linkspider.extract.parser_process import ParserJob
from linkspider.platforms import file_types

if TYPE_CHECKING:
    from linkspider.local.reader import FileReader


class FileTransport:
    """Has each page opened and read on whichever core is free."""

    def __init__(self, reader: FileReader, parsers: ParserPool) -> None:
        self._reader, self._parsers = reader, parsers

    async def fetch(self, request: FetchRequest) -> FetchResult:
        if request.read is ReadMode.STATUS or not file_types.is_page(request.url):
            return self._reader(request)
        return await self._parsers.read(ParserJob(request))
