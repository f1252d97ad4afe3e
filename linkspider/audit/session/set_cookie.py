"""Parses a Set-Cookie header (RFC 6265, 5.2). Where browsers have moved on, it follows them."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime

_PAIR_BYTES, _ATTRIBUTE_BYTES = 4096, 1024
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_SECONDS = re.compile(r"[-+]?[0-9]+")

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_DATE_DELIMITERS = re.compile(r"[\t\x20-\x2f\x3b-\x40\x5b-\x60\x7b-\x7e]+")
# Each word of a date fills the first of these parts that it fits and that is still empty.
_DATE_PARTS = {
    "time": re.compile(r"[0-9]{1,2}:[0-9]{1,2}:[0-9]{1,2}(?![0-9])"),
    "day": re.compile(r"[0-9]{1,2}(?![0-9])"),
    "month": re.compile("|".join(_MONTHS)),
    "year": re.compile(r"[0-9]{2,4}(?![0-9])"),
}


@dataclass(slots=True)
class SetCookie:
    """What one Set-Cookie header asks for."""

    name: str
    value: str
    path: str
    domain: str = ""  # empty if the cookie is for its own host alone
    expires: float = math.inf
    secure: bool = False


def parse(header: str, request_path: str, now: float) -> SetCookie | None:
    """Return the header's cookie, or None if a browser would ignore it."""
    pair, *attributes = header.split(";")
    name, value = _split(pair if "=" in pair else f"={pair}")
    if not 0 < len(name) + len(value) <= _PAIR_BYTES or _CONTROL.search(header):
        return None
    default_path = request_path.rpartition("/")[0] or "/"
    cookie, max_age = SetCookie(name, value, default_path), None
    for key, text in map(_split, attributes):
        if len(text) > _ATTRIBUTE_BYTES:
            continue
        match key.lower():
            case "domain":
                cookie.domain = text.lower().removeprefix(".")
            case "path":
                cookie.path = text if text.startswith("/") else default_path
            case "secure":
                cookie.secure = True
            case "max-age" if _SECONDS.fullmatch(text):
                max_age = float(text)
            case "expires" if (moment := parse_date(text)) is not None:
                cookie.expires = moment
    if max_age is not None:
        cookie.expires = now + max_age
    return cookie


def parse_date(text: str) -> float | None:
    """Return the timestamp of a date whose parts come in any order (5.1.1), or None."""
    found: dict[str, str] = {}
    for word in _DATE_DELIMITERS.split(text.lower()):
        for part, pattern in _DATE_PARTS.items():
            if part not in found and (start := pattern.match(word)):
                found[part] = start[0]
                break
    if len(found) < len(_DATE_PARTS):
        return None
    year, month, day = int(found["year"]), _MONTHS.index(found["month"]) + 1, int(found["day"])
    if year < 100:
        year += 1900 if year >= 70 else 2000
    hour, minute, second = map(int, found["time"].split(":"))
    try:
        moment = datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    except ValueError:
        return None
    return moment.timestamp() if year > 1600 else None


def _split(pair: str) -> tuple[str, str]:
    name, _, value = pair.partition("=")
    return name.strip(" \t"), value.strip(" \t")
