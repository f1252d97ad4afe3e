"""URLs as the WHATWG standard writes them.

A URL's identity is its serialised form with no fragment and no user name or password. Only
a route that a rendered page links keeps its fragment. The accessors here slice that form, which is
several times quicker than parsing it again.
"""

import re
from collections.abc import Collection

from ada_url import URL, join_url, normalize_url

WEB = ("http://", "https://")
FILE = "file:///"  # its host is empty, and the accessors below work on it too
# Public DNS never has these (RFC 2606, RFC 6762), so their absence says nothing about it.
NEVER_DELEGATED = (".invalid", ".test", ".example", ".local", ".internal")

_EXAMPLES = (".example", ".example.com", ".example.org", ".example.net")
_USERINFO = re.compile(r"^(\s*(?:[a-zA-Z][\w+.-]*:)?[/\\]{2})[^/\\?#]*@([^/\\?#]?)")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*(?=:)")
# A typo is the letters of "https" in the wrong order or number, or one wrong letter among them.
_MISTYPED = re.compile(
    r"(?=.*t)[htps]{3,7}|(?:[^sx]?http|.ttp|h.tp|ht.p|htt.|htt.p|ht.tp)s?|https?."
)
_REAL_SCHEMES = ("http", "https")
_OPAQUE_LENGTH = 200


def resolve(base: str, href: str) -> str | None:
    """Return the absolute URL with its fragment, or None if it does not parse."""
    try:
        url = join_url(base, href)
    except ValueError:
        return None
    return without_userinfo(url) if "@" in url else url


def parse(text: str) -> str | None:
    """Return the identity of an absolute URL, or None if it does not parse."""
    try:
        url = normalize_url(text).partition("#")[0]
    except ValueError:
        return None
    return without_userinfo(url) if "@" in url else url


def without_userinfo(text: str) -> str:
    # With no host after it the "@" stays, or a URL that does not parse might then parse.
    return _USERINFO.sub(lambda found: found[1] + (found[2] or "@"), text)


def identity(url: str) -> str:
    """Shorten a URL that is never opened: a data: URL may be megabytes long."""
    if url.startswith("data:"):
        return url.partition(",")[0][:_OPAQUE_LENGTH] + ","
    return url if url.startswith(WEB) else url[:_OPAQUE_LENGTH]


def is_shortened(url: str) -> bool:
    """Return whether `identity` may have cut this URL's end off."""
    return len(url) == _OPAQUE_LENGTH and not url.startswith(WEB)


def is_web(text: str) -> bool:
    """Return whether this is the identity of an http or https URL, as the accessors below need."""
    return text.startswith(WEB) and parse(text) == text.partition("#")[0]


def over_https(url: str) -> str | None:
    """Return an http URL as https. A port other than 80 stays (RFC 6797, 8.3)."""
    return parse(f"https{url.removeprefix('http')}") if url.startswith("http:") else None


def has_route(url: str) -> bool:
    """Return whether this identity is that of a script's route, such as /#/guide."""
    return "#" in url


def is_placeholder(authority: str) -> bool:
    """Return whether the name is reserved for examples (RFC 2606)."""
    return f".{split_host(authority)[0].rstrip('.')}".endswith(_EXAMPLES)


def flaw(text: str) -> str | None:
    """Return what keeps a link's target from being a URL at all, or None."""
    scheme = _SCHEME.match(text)
    if (
        scheme is None
        or not URL.can_parse(text)
        or (scheme[0] in _REAL_SCHEMES and not is_web(text))
    ):
        return "not a valid URL"
    if scheme[0] not in _REAL_SCHEMES and _MISTYPED.fullmatch(scheme[0]):
        return f'"{scheme[0]}:" looks like a mistyped "http:" or "https:"'
    return None


def origin(url: str) -> str:
    # The path's slash comes after "file://", or no sooner than after "https://".
    return url[: url.index("/", 7 if url[0] == "f" else 8)]


def host(url: str) -> str:
    """Return the host name, with its port unless that is the scheme's default."""
    return url.split("/", 3)[2]


def split_host(authority: str) -> tuple[str, str]:
    """Return the name and the port, which is empty where it is the default."""
    name, colon, port = authority.rpartition(":")
    return (name, port) if colon and not authority.endswith("]") else (authority, "")


def target(url: str) -> str:
    """Return the path and query, as they go on the wire."""
    return url[url.index("/", 7 if url[0] == "f" else 8) :]


def path(url: str) -> str:
    return target(url).partition("?")[0]


def folder(url: str) -> str:
    """Return the path's folder, ending in a slash. A last segment with no dot is a folder."""
    parent, _, last = path(url).rpartition("/")
    return f"{parent}/{last}/" if last and "." not in last else f"{parent}/"


def parent(url: str) -> str:
    """Return the URL of the folder that holds this one, be it a page or a folder."""
    return f"{origin(url)}{path(url).removesuffix('/').rpartition('/')[0]}/"


def without_www(authority: str) -> str:
    return authority.removeprefix("www.")


def same_site(one: str, other: str) -> bool:
    """Return whether two URLs have the same host, apart from a leading "www."."""
    return without_www(host(one)) == without_www(host(other))


def strip_params(url: str, names: Collection[str]) -> str:
    """Drop query and `;` parameters by lower-case name, and leave every other byte alone."""

    def wanted(pair: str) -> bool:
        return pair.partition("=")[0].lower() not in names

    if not names or ("?" not in url and ";" not in url) or not url.startswith(WEB):
        return url
    start, mark, query = url.partition("?")
    start = re.sub(r";([^/;]*)", lambda found: found[0] if wanted(found[1]) else "", start)
    pairs = (list(filter(wanted, pair.split(";"))) for pair in query.split("&"))
    kept = [";".join(parts) for parts in pairs if parts]
    return start + mark + "&".join(kept) if kept else start
