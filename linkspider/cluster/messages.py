"""What an audit and its workers say to each other, as JSON. Nothing is unpickled.

A Posting's fields and a parcel's `worker`, `version` and `refusal` never change, so that any two
versions can tell each other that they do not fit.
"""

from __future__ import annotations

import socket
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson

from linkspider import extract
from linkspider.core import urls
from linkspider.core.records import (
    Cut,
    Fault,
    Format,
    Keep,
    Kind,
    Leads,
    Packed,
    Reach,
    Read,
    Resource,
    Setup,
    Task,
    Visit,
)
from linkspider.core.rewrites import Rewrite

# Raise the first number with any change to a Task, a Visit, a Setup or a Parcel.
PROTOCOL = f"3.{extract.VERSION}"
# What a decoder raises on bytes that are not ours.
Garbage = (ValueError, TypeError, KeyError, AttributeError)


class Posting(NamedTuple):
    """An audit's call for workers."""

    id: str
    run: str
    version: str
    protocol: str


@dataclass(slots=True)
class Parcel:
    """From a worker to an audit. With nothing in it, it says that the worker is there."""

    worker: str
    version: str
    refusal: str | None = None
    holds: list[int] = field(default_factory=list)  # leases
    returns: list[int] = field(default_factory=list)  # leases that it did not carry out
    visits: list[tuple[int, Visit]] = field(default_factory=list)
    failure: str | None = None  # ours, not a link's
    wants: list[tuple[str, list[tuple[str, str]]]] = field(default_factory=list)  # for its tabs


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()}-{pid}"


def encode(value: object) -> bytes:
    return orjson.dumps(value, default=_plain)


def decode_posting(data: bytes) -> Posting:
    return Posting(*map(str, orjson.loads(data)[:4]))


def decode_setup(data: bytes) -> Setup:
    return Setup(**orjson.loads(data))


def lease_of(data: bytes) -> int:
    return int(data[1 : data.index(b",")])


def decode_task(data: bytes) -> tuple[int, Task, str | None]:
    """With its lease, and the worker that must leave it to another."""
    lease, fields, not_for = orjson.loads(data)
    if not urls.is_web(fields["url"]):
        raise ValueError("a worker fetches only http and https URLs")
    fields.update(
        kind=Kind(fields["kind"]),
        read=Read(fields["read"]),
        reach=Reach(fields["reach"]),
        headers=[(name, value) for name, value in fields["headers"]],
        rewrite=Rewrite(*fields["rewrite"]),
        keep=Keep(fields["keep"]),
        body=fields["body"] and b64decode(fields["body"]),
        page=_resource(fields["page"]),
    )
    return int(lease), Task(**fields), not_for


def decode_parcel(data: bytes) -> Parcel:
    fields = orjson.loads(data)
    worker, version = str(fields["worker"]), str(fields["version"])
    if fields["refusal"]:
        return Parcel(worker, version, str(fields["refusal"]))
    holds, returns = (list(map(int, fields[name])) for name in ("holds", "returns"))
    visits = [(int(lease), decode_visit(visit)) for lease, visit in fields["visits"]]
    wants = [(str(url), [(str(n), str(v)) for n, v in headers]) for url, headers in fields["wants"]]
    return Parcel(worker, version, None, holds, returns, visits, fields["failure"], wants)


def decode_resource(data: bytes) -> Resource | None:
    return _resource(orjson.loads(data))


def _resource(fields: list[Any] | None) -> Resource | None:
    return Resource(fields[0], fields[1], b64decode(fields[2])) if fields else None


def decode_visit(fields: dict[str, Any]) -> Visit:
    visit = Visit(**fields)
    visit.fault = fields["fault"] and Fault(fields["fault"])
    visit.resource = _resource(fields["resource"])
    if found := fields["document"]:
        visit.document = Packed(
            Format(found["format"]),
            found["cut"] and Cut(found["cut"]),
            b64decode(found["digest"]),
            found["link_count"],
            Leads(*found["leads"]),
            found["fragments"],
            found["insecure"],
            found["anchors"] and b64decode(found["anchors"]),
            b64decode(found["links"]),
            found["problems"],
        )
    return visit


def _plain(value: Any) -> object:
    return b64encode(value).decode() if isinstance(value, bytes) else tuple(value)
