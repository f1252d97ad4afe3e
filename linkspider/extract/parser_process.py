"""A process that reads pages on another core, until its standard input closes."""

import contextlib
import os
import pickle
import struct
import sys
from collections.abc import Callable
from importlib import import_module

import msgspec

from linkspider.core.errors import LinkspiderError
from linkspider.core.records import FetchRequest, FetchResult, Truncation
from linkspider.extract import job_buffer, responses
from linkspider.runtime import memory, plugins

# It precedes each result.
LENGTH = struct.Struct("<I")

FileReader = Callable[[FetchRequest], FetchResult]


class ParserJob(msgspec.Struct, array_like=True):
    """A response to read, or with no status a local file. Its body goes beside it, uncopied."""

    request: FetchRequest
    status: int | None = None
    headers: dict[str, str] = {}
    truncation: Truncation | None = None

    def run(self, body: bytes, read_file: FileReader | None) -> FetchResult:
        if self.status is None:
            assert read_file is not None
            return read_file(self.request)
        return responses.to_result(self.request, self.status, self.headers, body, self.truncation)


def load_parsers() -> None:
    """Import them now, where the first body to be read would else do so."""
    import_module("linkspider.extract.response_bodies")


def main() -> None:
    """Take a pickled FileReader, and then answer each job and its body with a result or None."""
    read, decode = sys.stdin.buffer.read, msgspec.msgpack.Decoder(ParserJob).decode

    def receive() -> tuple[bytes, bytes]:
        return job_buffer.read(read(job_buffer.LOCATION.size))

    # If a plugin fails to load, the audit says so itself.
    ends_quietly = contextlib.suppress(OSError, struct.error, LinkspiderError)
    with ends_quietly, open(os.dup(1), "wb") as results:
        os.dup2(2, 1)  # A plugin may print.
        load_parsers()  # The first page must not wait for these.
        plugins.installed()
        read_file = pickle.loads(receive()[0])
        memory.tune()
        answer = nothing = msgspec.msgpack.encode(None)  # The first only says that we are ready.
        while True:
            results.writelines((LENGTH.pack(len(answer)), answer))
            results.flush()
            job, body = receive()
            try:
                answer = msgspec.msgpack.encode(decode(job).run(body, read_file))
            except Exception:
                answer = nothing


if __name__ == "__main__":
    main()
