"""Cookies that sites set (RFC 6265, 5.3 and 5.4). They last for the run, and are never stored."""

from __future__ import annotations

import time
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from cachetools import LRUCache

from linkspider.audit.session import set_cookie
from linkspider.audit.session.set_cookie import SetCookie
from linkspider.core import addresses, urls
from linkspider.core.public_suffixes import site_of

_EXTERNAL_DOMAINS = 2_000
_COOKIES_PER_DOMAIN = 180  # as in Chromium

_serial_numbers = count()


class _Stored(NamedTuple):
    """A cookie, and its place in the order of creation."""

    cookie: SetCookie
    serial_number: int


# A jar has one domain's cookies, the least recently used first. The key is the name, the path and
# the Domain attribute.
_Jar = dict[tuple[str, str, str], _Stored]


class Cookies:
    """Keeps a jar for each domain, so that a full one costs other hosts nothing."""

    def __init__(
        self, shared: Cookies | None = None, is_internal: Callable[[str], bool] = lambda _: False
    ) -> None:
        """With `shared`, start from those cookies and add to them, but see no later change.

        The jars that internal hosts fill are kept however many other hosts set cookies.
        """
        self._shared, self._is_internal = shared, is_internal
        self._internal: dict[str, _Jar] = {}
        self._external: LRUCache[str, _Jar] = LRUCache(_EXTERNAL_DOMAINS)

    def pairs(self, url: str) -> list[str]:
        """Return the `name=value` of each cookie for this URL, in the order to send them."""
        if not (self._internal or self._external or self._shared):
            return []
        name, path, now = urls.split_host(urls.host(url))[0], urls.path(url), time.time()
        labels, found = name.split("."), []
        for domain in (".".join(labels[start:]) for start in range(len(labels))):
            jar = self._jar(domain) or {}
            for key, stored in list(jar.items()):
                cookie = stored.cookie
                is_for_host = _covers(cookie.domain, name) if cookie.domain else domain == name
                is_usable = cookie.expires > now and (not cookie.secure or is_secure(url))
                if is_for_host and is_usable and _is_within(path, cookie.path):
                    jar[key] = jar.pop(key)
                    found.append(stored)
        found.sort(key=lambda stored: (-len(stored.cookie.path), stored.serial_number))
        return [f"{each.name}={each.value}" if each.name else each.value for each, _ in found]

    def accept(self, url: str, set_cookies: list[str]) -> None:
        """Take the Set-Cookie headers of the response to this URL."""
        host, now = urls.host(url), time.time()
        name = urls.split_host(host)[0]
        for header in set_cookies[:_COOKIES_PER_DOMAIN]:
            cookie = set_cookie.parse(header, urls.path(url), now)
            if cookie and _covers(domain := cookie.domain or name, name):
                jar = self._jar(domain) or {}
                _put(cookie, jar, now)
                if domain in self._internal or self._is_internal(host):
                    self._internal[domain] = jar
                    self._external.pop(domain, None)
                else:
                    self._external[domain] = jar
        if self._shared:
            self._shared.accept(url, set_cookies)

    def _jar(self, domain: str) -> _Jar | None:
        jar = self._internal.get(domain, self._external.get(domain))
        if jar is None and self._shared:
            jar = self._external[domain] = dict(self._shared._jar(domain) or {})
        return jar


def is_secure(url: str) -> bool:
    """Return whether Secure cookies may go here. As in a browser, this machine always counts."""
    return url.startswith("https:") or addresses.is_loopback(urls.split_host(urls.host(url))[0])


def _covers(domain: str, name: str) -> bool:
    """Return whether a host may set and get a domain's cookies. None crosses a public suffix."""
    return name == domain or (name.endswith(f".{domain}") and site_of(name) == site_of(domain))


def _is_within(path: str, cookie_path: str) -> bool:
    return path == cookie_path or path.startswith(cookie_path.removesuffix("/") + "/")


def _put(cookie: SetCookie, jar: _Jar, now: float) -> None:
    """Add or replace a cookie. One that has expired deletes its namesake."""
    key = (cookie.name, cookie.path, cookie.domain)
    earlier = jar.pop(key, None)
    if cookie.expires > now:
        jar[key] = _Stored(cookie, earlier.serial_number if earlier else next(_serial_numbers))
    if len(jar) > _COOKIES_PER_DOMAIN:
        # An expired cookie goes first, or else the least recently used.
        del jar[min(jar, key=lambda other: jar[other].cookie.expires > now)]
