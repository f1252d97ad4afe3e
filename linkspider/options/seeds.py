"""Seeds as people type them."""

from __future__ import annotations

import os.path
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from linkspider.options import seed_lists, values

_BARE_HOST = re.compile(r"(?:[^/@]*@)?(?P<name>\[[^]]*]|[^/:?#]+)(?P<port>:\d+)?(?:[/?#]|$)")


@dataclass(frozen=True)
class Seed:
    url: str
    login: tuple[str, str] | None = field(default=None, repr=False)


def split(text: str) -> list[str]:
    words = [text] if values.exists(text.removeprefix("@")) else text.split()
    return [seed for word in words for seed in (_listed(word[1:]) if word[0] == "@" else [word])]


def _listed(name: str) -> Iterator[str]:
    path = values.path(name)
    for line, text in seed_lists.read(path):
        try:
            parse(text)
        except ValueError as error:
            raise ValueError(f"{path}, line {line}: {error}") from None
        yield text


def parse(text: str) -> Seed:
    from ada_url import URL

    from linkspider.core import urls

    # An unparsable seed may hold a password anywhere before its last @.
    shown = repr(re.sub(r"(?s)^(\w+://)?.*@", lambda found: f"{found[1] or ''}***@", text))
    whole = text if re.match(r"[a-zA-Z][\w+.-]*:/", text) else _with_scheme(text, shown)
    try:
        url = URL(whole)
    except ValueError:
        raise ValueError(f"{shown} is not a valid URL") from None
    if url.protocol not in ("http:", "https:"):
        raise ValueError(
            f"{shown}: {urls.flaw(url.href) or 'only http and https sites can be audited'}"
        )
    login = (unquote(url.username), unquote(url.password)) if url.username or url.password else None
    return Seed(urls.without_userinfo(url.href).partition("#")[0], login)


def _with_scheme(text: str, shown: str) -> str:
    from linkspider.core import addresses

    found = _BARE_HOST.match(text)
    if found and not text.startswith((".", "~", "mailto:")):
        name = found["name"].lower()
        if addresses.is_localhost(name) or name.startswith(("127.", "0.0.0.0", "[::1]")):
            return f"http://{text}"
        if "." not in name and ":" not in name and found["port"]:
            return f"http://{text}"
        if ("." in name or ":" in name) and not (values.exists(text) and os.path.isfile(text)):
            return f"https://{text}"
    hint = (
        "serve local files over http to audit them"
        if values.exists(text)
        else "write it as https://example.com/"
    )
    raise ValueError(f"{shown} is not a URL; {hint}")


def site_name(url: str) -> str:
    from linkspider.core import urls

    name = re.sub(r"[^\w.]+", "-", urls.host(url) + urls.folder(url))
    return name.strip("-.")[:150]
