"""HTTP/1.1 messages (RFC 9112), with no I/O.

Strict parsers refuse responses that every browser shows, and each refusal would be a false
alarm. Like Chromium's, this one skips what it cannot understand.
"""

import re
from collections.abc import Iterable

from linkspider.core import limits

_STATUS_LINE = re.compile(rb"HTTP(?:/(\d)(?:\.(\d))?)?[^ \t\n]*[ \t]+(\d{3})(?!\d)", re.IGNORECASE)
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_FOLD = re.compile(r"\n[ \t]+")
_CHUNK_SIZE = re.compile(rb"[ \t]*([0-9a-fA-F]{1,16})[ \t\r]*(?:;|$)")
_LINE_LENGTH = 16 * 1024
_INTERIM_RESPONSES = 100


class MalformedResponse(Exception):
    """The bytes are not HTTP."""


def request(method: str, target: str, headers: Iterable[tuple[str, str]]) -> bytes:
    """Return a request's head. Header values have one character for each byte."""
    lines = [f"{method} {target} HTTP/1.1", *map(": ".join, headers)]
    if "\n" in (text := "".join(lines)) or "\r" in text:
        raise ValueError("a line break in a request header")
    return ("\r\n".join(lines) + "\r\n\r\n").encode("latin-1")


class ResponseReader:
    """Takes the bytes of one response, and gives back those of its body."""

    def __init__(self) -> None:
        self.status: int | None = None
        self.headers: dict[str, str] = {}  # lower-case names; repeats are joined by newlines
        self.length: int | None = None  # as declared
        self.complete = False
        self.reusable = False
        self._buffer = b""
        self._searched = 0
        self._interim = 0
        self._chunked = False
        self._in_trailer = False
        self._left = 0  # of the body, or of the current chunk

    def feed(self, data: bytes) -> bytes:
        if self.status is None:
            self._buffer += data
            if not self._read_head():
                return b""
            data, self._buffer = self._buffer, b""
        if self._chunked:
            return self._read_chunks(data)
        if self.length is None:
            return data
        if len(data) > self._left:
            data, self.reusable = data[: self._left], False
        self._left -= len(data)
        self.complete = not self._left
        return data

    def feed_eof(self) -> None:
        if self.status is None and _STATUS_LINE.match(self._buffer.lstrip()):
            self.feed(b"\n\n")
        self.reusable = False
        ends_at_eof = self._in_trailer or (self.length is None and not self._chunked)
        if self.status is not None and ends_at_eof:
            self.complete = True

    def _read_head(self) -> bool:
        while True:
            if not self._searched:
                self._buffer = self._buffer.lstrip()
            # Chromium allows four stray bytes before the status line.
            start = self._buffer[:8].upper().find(b"HTTP")
            if start < 0 and len(self._buffer) >= 8:
                raise MalformedResponse("the answer is not HTTP")
            end = _END_OF_HEAD.search(self._buffer, max(self._searched - 2, 0))
            if (end.start() if end else len(self._buffer)) > limits.HEAD_BYTES:
                raise MalformedResponse(
                    f"the headers are larger than {limits.HEAD_BYTES // 1024} KB"
                )
            if end is None:
                self._searched = len(self._buffer)
                return False
            head = self._buffer[max(start, 0) : end.start()]
            self._buffer = self._buffer[end.end() :]
            self._searched = 0
            line = _STATUS_LINE.match(head)
            if line is None or int(line[3]) < 100:
                raise MalformedResponse("the answer has no HTTP status")
            if int(line[3]) >= 200:
                self._accept(int(line[3]), line[2] not in (None, b"0"), head.decode("latin-1"))
                return True
            self._interim += 1
            if self._interim > _INTERIM_RESPONSES:
                raise MalformedResponse("the answer is an endless run of 1xx responses")

    def _accept(self, status: int, persistent: bool, head: str) -> None:
        self.status, headers = status, self.headers
        for line in _FOLD.sub(" ", head.replace("\r\n", "\n")).split("\n")[1:]:
            name, colon, value = line.partition(":")
            if colon:
                name, value = name.rstrip(" \t").lower(), value.strip(" \t\r").replace("\r", " ")
                headers[name] = f"{headers[name]}\n{value}" if name in headers else value
        connection = headers.get("connection", "").lower()
        self.reusable = "close" not in connection and (persistent or "keep-alive" in connection)
        declared = headers.get("content-length", "").partition("\n")[0].partition(",")[0].strip()
        if status in (204, 304):
            self.length = 0
        elif "chunked" in headers.get("transfer-encoding", "").lower():
            self._chunked = True
        elif declared.isascii() and declared.isdigit() and len(declared) < 19:
            self.length = self._left = int(declared)

    def _read_chunks(self, data: bytes) -> bytes:
        data, position, pieces = self._buffer + data, 0, []
        while position < len(data) and not self.complete:
            if self._left:
                pieces.append(data[position : position + self._left])
                position += len(pieces[-1])
                self._left -= len(pieces[-1])
                continue
            end = data.find(b"\n", position)
            if end < 0:
                break
            line, position = data[position:end].rstrip(b"\r"), end + 1
            if self._in_trailer:
                self.complete = not line
            elif size := _CHUNK_SIZE.match(line):
                self._left = int(size[1], 16)
                self._in_trailer = not self._left
            elif line:
                raise MalformedResponse("a chunk has no size")
        self._buffer = data[position:]
        if len(self._buffer) > _LINE_LENGTH and not self.complete:
            raise MalformedResponse("a chunk has no size")
        if self.complete and self._buffer:
            self.reusable = False
        return b"".join(pieces)
