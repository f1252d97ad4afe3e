"""Says whether a URL is a sign-in page: by its name, or by the pages on which we signed in."""

import re
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote

from linkspider.core import urls

_SIGN_IN = re.compile(
    r"/(?:(?:wp-|service|user)?(?:log|sign)[-_]?(?:in|on)|authwall|oauth2?/(?:[^/]+/)*authorize"
    r"|openid-connect/auth|sessions?/new)(?:\.\w+)?(?:[/;?]|$)|/(?:sso|saml2?)[^?]*\?",
    re.IGNORECASE,
)
# Where one script serves every page, its query or a wiki's title names the form.
_SIGN_IN_ROUTE = re.compile(
    r"[/=]special:userlogin(?![a-z])"
    r"|[?&;](?:do|action|act|op|mode|view|task|page|module|route|r|q)=(?:\w+[/.])?"
    r"(?:log|sign)[-_]?(?:in|on)(?:$|[&;])",
    re.IGNORECASE,
)
_ACCOUNT = re.compile(
    r"(?<![a-z])(?:(?:log|sign)[-_]?(?:in|on|out|off|up)|register)(?![a-z])", re.IGNORECASE
)
_HINT = re.compile(
    r"/\w+[-_](?:log|sign)-?in/?(?:$|\?)|/account/login/|[?&](?:next|return_?(?:to|url))=",
    re.IGNORECASE,
)
# These parameters pick a page where one script serves them all.
_SELECTORS = frozenset(
    "title id page p pg view option task do action act op mode module controller route r q".split()
)
_NAMES_FORM = re.compile(r"(?:log|sign)[-_]?(?:in|on)", re.IGNORECASE)

_FRONT_SCRIPT = re.compile(r"(?:^[^/]*|/(?:index|default|main|app)\.\w+)$")

_Parameters = frozenset[tuple[str, str]]


def is_sign_in(url: str) -> bool:
    if not urls.is_web(url):
        return False
    # A search for the word "login" is not a sign-in form.
    route = re.sub(r"(?<=[?&])q=\w+(?:&|$)", "", urls.target(url))
    path = urls.path(url) + ("?" if "?" in url else "")
    return bool(_SIGN_IN.search(path) or _SIGN_IN_ROUTE.search(unquote(route)))


def is_surely_sign_in(url: str) -> bool:
    """Return whether it is a sign-in page, and not just under one, as /docs/login/overview is."""
    path = re.sub(r"/index\.\w+$", "/", urls.path(url))
    return is_sign_in(url) and (
        "?" in url or any(m.end() == len(path) for m in _SIGN_IN.finditer(path))
    )


def may_be_sign_in(url: str) -> bool:
    """Return whether it even hints at one. Use this where a wrong guess costs only a suggestion."""
    return is_surely_sign_in(url) or _HINT.search(urls.target(url)) is not None


def names_account(url: str) -> bool:
    """Return whether its path speaks of signing in, out or up."""
    return _ACCOUNT.search(urls.path(url)) is not None


def is_about_account(url: str) -> bool:
    """Return whether whoever asks for this URL expects a sign-in page."""
    return names_account(url) or is_sign_in(url)


class SignInPages:
    """The page of the form and those on the way to it, wherever their URLs say to go next."""

    def __init__(self, pages: Iterable[str]) -> None:
        self._pages: set[tuple[str, _Parameters | None]] = set()  # None takes any query.
        for url in pages:
            self.add(url)

    def add(self, url: str) -> None:
        path, selectors = _split(url)
        # DokuWiki shows the form for any page: do=login picks it, and id=start does not.
        naming = frozenset(pair for pair in selectors if _NAMES_FORM.search("=".join(pair)))
        is_shared = bool(naming) or _FRONT_SCRIPT.search(path) is not None
        self._pages.add((path, (naming or selectors) if is_shared else None))

    def __contains__(self, url: str) -> bool:
        path, selectors = _split(url)
        return any(
            path == known and (needed is None or (needed <= selectors if needed else not selectors))
            for known, needed in self._pages
        )


def _split(url: str) -> tuple[str, _Parameters]:
    """Return the host and path, and the parameters that pick a page of that script."""
    start, _, query = url.partition("#")[0].partition("?")
    path = start.partition(";")[0].partition("://")[2].rstrip("/")
    if _NAMES_FORM.search(path.partition("/")[2]):
        return path, frozenset()  # The whole script is for signing in.
    return path, frozenset(
        (name, value)
        for name, value in parse_qsl(query, keep_blank_values=True)
        if (name.lower() in _SELECTORS and not value.startswith(("/", "http")))
        or _NAMES_FORM.fullmatch(value)
        or (not value and ("/" in name or _NAMES_FORM.fullmatch(name)))
    )
