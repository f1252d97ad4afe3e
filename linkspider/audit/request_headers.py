"""A request's headers, and which hosts may be sent the user's secrets."""

import re
from collections.abc import Iterable
from functools import cached_property

from w3lib.http import basic_auth_header

from linkspider.audit.session.cookies import Cookies, is_secure
from linkspider.core import urls
from linkspider.core.public_suffixes import site_of
from linkspider.core.scope import Domains
from linkspider.fetch.http import codings
from linkspider.options import Options
from linkspider.options.cookies import Cookie

_ACCEPT = (
    "text/html,application/xhtml+xml,application/xml;q=0.9,"
    "image/avif,image/webp,image/apng,*/*;q=0.8"
)
# An image host answers a browser that asks for a page with a page about the image.
_ACCEPT_IMAGE = [("Accept", "image/avif,image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.8")]
_IMAGE_FILE = re.compile(r"\.(?:png|jpe?g|gif|webp|avif)(?:$|\?)", re.IGNORECASE)

Fields = dict[str, tuple[str, str]]  # by lower-case name


class RequestHeaders:
    """Builds each request's headers from the options and a cookie jar."""

    def __init__(self, options: Options) -> None:
        self._common = _fields(
            ("User-Agent", options.user_agent),
            ("Accept", _ACCEPT),
            ("Accept-Encoding", codings.ACCEPTED),
            ("Accept-Language", "en-US,en;q=0.9"),
        )
        self._secret = _fields(*_authorization(options.auth), *options.header)
        self._cookies = [(f"{cookie.name}={cookie.value}", cookie) for cookie in options.cookie]
        if "cookie" in self._secret:
            pairs = self._secret.pop("cookie")[1].split("; ")
            self._cookies += [(pair, Cookie(*pair.partition("=")[::2])) for pair in pairs]
        self._host_rule = options.host_rule
        self._allowed = Domains(options.allow_domains)
        self._allowed_names = Domains(map(_name, options.allow_domains))  # on every port
        self._logins: dict[str, Fields] = {}  # for each seed's host, with no "www."
        self._typed_as_http: set[str] = set()
        seeds = [seed for seed in options.own_seeds if seed.url.startswith(urls.WEB)]
        for seed in seeds:
            host = urls.without_www(urls.host(seed.url))
            self._logins.setdefault(host, {}).update(_fields(*_authorization(seed.login)))
            if seed.url.startswith("http:"):
                self._typed_as_http.add(host)
        self._all_http = bool(seeds) and all(seed.url.startswith("http:") for seed in seeds)

    def of(
        self, url: str, jar: Cookies, extra: Iterable[tuple[str, str]] = ()
    ) -> list[tuple[str, str]]:
        accept = _ACCEPT_IMAGE if _IMAGE_FILE.search(url) else ()
        fields, cookies = self._common | _fields(*accept, *extra), jar.pairs(url)
        if (login := self._trust(url)) is not None:
            fields |= self._secret | login
            renewed = {pair.partition("=")[0] for pair in cookies}
            cookies = [
                pair
                for pair, cookie in self._cookies
                if cookie.name not in renewed and cookie.belongs(*_place(url))
            ] + cookies
        elif cookies and self._cookies and self._is_on_trusted_site(url):
            # The site may set the user's cookie again, for more ports and subdomains than we trust.
            secret = {cookie.name for _, cookie in self._cookies}
            cookies = [pair for pair in cookies if pair.partition("=")[0] not in secret]
        if (own := self._host_rule(urls.host(url)).header) and (
            url.startswith("https:") or self._all_http
        ):
            fields |= _fields(*own)
            cookies = [fields["cookie"][1], *cookies] if "cookie" in fields else cookies
        if cookies:
            fields["cookie"] = ("Cookie", "; ".join(cookies))
        return list(fields.values())

    def shares_session(self, url: str, jar: Cookies) -> bool:
        """Return whether the site's own cookies reach this URL, on another port or subdomain."""
        return bool(jar.pairs(url)) and self._is_on_trusted_site(url)

    def _is_on_trusted_site(self, url: str) -> bool:
        """Return whether a host that is sent the user's secrets could set a cookie for this URL."""
        name = _name(urls.host(url))
        # An allowed domain may be a public suffix, with any number of sites under it.
        return name in self._allowed_names or site_of(name) in self._trusted_sites

    @cached_property
    def _trusted_sites(self) -> set[str]:
        """The sites of the trusted hosts. The list of suffixes is not loaded until it is needed."""
        seeds = (prefix + _name(host) for host in self._logins for prefix in ("", "www."))
        return set(map(site_of, (*seeds, *self._allowed_names.names)))

    def _trust(self, url: str) -> Fields | None:
        """Return the login that was typed for this host, or None if no secret may go there."""
        host, secure = urls.host(url), url.startswith("https:")
        site = urls.without_www(host)
        if site in self._logins:
            return self._logins[site] if secure or site in self._typed_as_http else None
        return {} if host in self._allowed and (secure or self._all_http) else None


def _name(host: str) -> str:
    return urls.split_host(host)[0]


def _place(url: str) -> tuple[str, str, bool]:
    return _name(urls.host(url)), urls.path(url), is_secure(url)


def _fields(*pairs: tuple[str, str]) -> Fields:
    return {name.lower(): (name, value) for name, value in pairs}


def _authorization(login: tuple[str, str] | None) -> list[tuple[str, str]]:
    return [("Authorization", basic_auth_header(*login, "utf-8").decode())] if login else []
