"""Parsers for values that must never be shown. No message here repeats its input."""

import os
import re

from linkspider.options import textfile, values

TOKEN = r"[\w!#$%&'*+.^`|~-]+"
CONNECTION_HEADERS = ("host", "connection", "content-length", "transfer-encoding")


def reveal(text: str) -> str:
    """Return the value that env:NAME or file:PATH stands for, or else the text itself."""
    if text.startswith("env:"):
        values.refuse_if_sealed("a variable")
        if not os.environ.get(text[4:]):
            raise ValueError(f"the variable {text[4:]} is not set")
        return os.environ[text[4:]].strip()
    if text.startswith("file:"):
        return textfile.read(values.path(text[5:])).strip()
    return text


def split_headers(text: str) -> list[str]:
    return [line for entry in values.on_lines(text) for line in values.on_lines(reveal(entry))]


def header(text: str) -> tuple[str, str]:
    found = re.fullmatch(rf"({TOKEN})\s*:(.*)", text, re.ASCII | re.DOTALL)
    if found is None:
        raise ValueError('expected "Name: value"')
    if found[1].lower() in CONNECTION_HEADERS:
        raise ValueError(f"{found[1]} is set by the connection, and cannot be changed")
    return found[1], values.header_value(reveal(found[2].strip()))


def split_fields(text: str) -> list[str]:
    """Split on newlines, and on a comma only if `name=` follows: a password may hold one."""
    return [part for part in re.split(r"\n|,(?=\s*[\w\[\].$-]+=)", reveal(text.strip())) if part]


def field(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"\s*([^=\s]+?)(?:=|: )(.*)", text)  # the second is from a table
    if found is None:
        raise ValueError("expected name=value, as in user=admin,password=env:PASSWORD")
    return found[1], reveal(found[2])


def auth(text: str) -> tuple[str, str]:
    user, colon, password = reveal(text).partition(":")
    if not colon:
        raise ValueError("expected user:password")
    return user, reveal(password)


def split_notify(text: str) -> list[str]:
    """Split a list of Apprise URLs. A comma within one, as in to=a,b, does not end it."""
    entries = re.split(r"[,\s]+(?=\w+://|env:|file:)", text.strip(", "))
    return [
        url for entry in entries if entry for url in re.split(r"[,\s]+(?=\w+://)", reveal(entry))
    ]


def proxy(text: str) -> str:
    from linkspider.fetch.http import proxies

    proxies.parse(revealed := reveal(text))
    return revealed


def redis(text: str) -> str | None:
    url = reveal(text)
    if url.lower() in ("", "none", "off"):
        return None
    # Were a password's own / or ? not escaped, the start of it would pass for the host.
    if not re.fullmatch(r"rediss?://([^/?#]*@)?[\w.:\[\]-]+(/\d*)?(\?[^@]*)?|unix://.+", url):
        raise ValueError(
            "expected a URL such as redis://localhost:6379 or rediss://:PASSWORD@host/0,"
            " with any / ? or # in the password %-escaped"
        )
    return url
