"""The one place that takes secrets out of URLs and texts.

An audit knows a URL by its masked form from the moment that it meets it. So the store, and every
report, notice and log that is made of it, never has the secret, and a finding keeps its identity
when the secret changes. Only the request itself gets the real URL back.
"""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from linkspider.core.identifiers import MASK, is_long_token, looks_random
from linkspider.platforms import secret_names

_SHORTEST = 8  # A shorter value is too likely to be in a URL by chance.
# A URL within another's query has its separators escaped.
_NAME = re.compile(r"(?:[?&;#]|&amp;|%3F|%26)((?:[\w.\[\]-]|%5[BD])+)(=|%3D)", re.IGNORECASE)
_VALUE = re.compile(r"""[^&;#?\s"'<>]+""")
_NESTED_VALUE = re.compile(r"""(?:(?!%26|%23)[^&;#?\s"'<>])+""")
_LONG_NAME = re.compile(r"/([\w-]*)(?=/([\w-]{16,})(?:[/.?#]|$))")
_START = re.compile(r"[a-z]+://[^/]*|")
_FILE = re.compile(r"\.[a-z]\w{1,3}$", re.IGNORECASE)
_SCRIPT = re.compile(r"\.(?:php|as[ph]x?|jsp|do|cgi|pl|cfm|html?)$", re.IGNORECASE)

Span = tuple[int, int]


def secrets_in(url: str, is_seed: bool = False) -> list[str]:
    """Return the values in a URL that are secret, to judge by their names and their looks."""
    return [url[start:end] for start, end in _spans(url, is_seed)]


def is_secret_value(name: str, value: str) -> bool:
    """Return whether a cookie's or a header's value must be masked wherever it is repeated."""
    return len(value) >= _SHORTEST and (looks_random(value) or secret_names.is_secret(name))


class Masks:
    """Masks URLs, and remembers for as long as the run lasts what each one stands for."""

    def __init__(
        self, given: Iterable[str] = (), is_stored: Callable[[str], bool] = lambda _: False
    ) -> None:
        """`given` are the user's own secrets. `is_stored` says whether a run has met a URL."""
        self._given, self._is_stored = list(given), is_stored
        self._sessions: dict[str, str] = {}  # what the site's cookies now hold, by name
        self._real: dict[str, str] = {}  # with no scheme, as a URL may be upgraded to https

    def set_session(self, name: str, value: str) -> None:
        self._sessions[name] = value

    def hide(self, url: str, is_seed: bool = False) -> str:
        """Return the URL's masked form. URLs that may name different things never share one."""
        start = _START.match(url).end()  # type: ignore[union-attr]
        found = (*_spans(url, is_seed), *_found(self._known(), url))
        if not (spans := [span for span in found if span[0] >= start]):
            if MASK in url:  # The stars are the page's own, unless it has taken them from our URL.
                self._real.setdefault(_key(url), _key(url))
            return url
        masked = _replaced(url, spans, MASK)
        earlier = self._real.get(_key(masked))
        is_renewal = not is_seed and (
            _is_named(masked) or any(_found(self._sessions.values(), url))
        )
        if earlier != _key(url) and not is_renewal:
            # What looks like a key may name a record, and each record must be checked.
            digest = hashlib.blake2b(_key(url).encode(errors="replace"), digest_size=4).hexdigest()
            unique = _replaced(url, spans, MASK + digest)
            masked = unique if earlier is not None or self._is_stored(unique) else masked
        self.remember(masked, url)
        return masked

    def remember(self, masked: str, url: str) -> None:
        self._real[_key(masked)] = _key(url)

    def reveal(self, url: str) -> str | None:
        """Return the URL that was masked so, or None if this process has not met it.

        No secret is ever put into another URL, so a page cannot get one by writing a mask.
        """
        if MASK not in url:
            return url
        real = self._real.get(_key(url))
        return real and f"{url.partition(':')[0]}:{real}"

    def hide_in_text(self, text: str, others: Iterable[str] = ()) -> str:
        """Mask a text for good. It may repeat one of the `others`, or be cut off within one."""
        values = [*self._known(), *others]
        spans = [*_spans(text), *_found(values, text)]
        for value in (value for value in values if len(value) >= _SHORTEST):
            at = text.rfind(value[:_SHORTEST])
            if at >= 0 and value.startswith(text[at:].rstrip(".\u2026")):
                spans.append((at, len(text)))
        return _replaced(text, spans, MASK)

    def _known(self) -> list[str]:
        return [*self._given, *self._sessions.values()]


def _is_named(masked: str) -> bool:
    """Return whether the URL says what it is for, even without its secrets."""
    path = masked.partition("?")[0]
    names = re.findall(rf"([\w.-]+)={re.escape(MASK)}", masked)
    if len(names) < masked.count(MASK):
        return False
    is_file = _FILE.search(path.split("/", 3)[-1]) is not None and not _SCRIPT.search(path)
    return is_file or all(map(secret_names.names_nothing, names))


def _spans(text: str, is_seed: bool = False) -> Iterator[Span]:
    is_feed = secret_names.FEED.search(text) is not None
    for named in _NAME.finditer(text):
        found = (_VALUE if named[2] == "=" else _NESTED_VALUE).match(text, named.end())
        if found and _is_secret(unquote(named[1]).lower(), unquote(found[0]), is_seed, is_feed):
            yield found.span()
    for found in _LONG_NAME.finditer(text):
        is_key = is_feed or found[1].lower() in secret_names.TOKEN_FOLDERS
        if is_key and is_long_token(found[2]) and not found[2].isdigit():
            yield found.span(2)


def _is_secret(name: str, value: str, is_seed: bool, is_feed: bool) -> bool:
    if MASK in value or (_FILE.search(value) and "/" in value):  # A bucket's key is a path.
        return False
    if secret_names.is_secret(name):
        is_sure = secret_names.PASSWORD.search(name) or (
            is_seed and secret_names.TOKEN.search(name)
        )
        return bool(is_sure) or looks_random(value) or len(value) >= 2 * _SHORTEST
    is_token = is_long_token(value) and "/" not in value
    is_suspect = is_seed or is_feed or secret_names.CODE.search(name) is not None
    return is_suspect and is_token and not secret_names.PUBLIC.search(name)


def _found(values: Iterable[str], text: str) -> Iterator[Span]:
    for value in values:
        if len(value) >= _SHORTEST:
            yield from (found.span() for found in _spellings(value).finditer(text))


@lru_cache(maxsize=1024)
def _spellings(value: str) -> re.Pattern[str]:
    """Match the value with any of its signs escaped, once or twice."""

    def either(sign: str) -> str:
        escaped = "".join(f"%(?:25)?{byte:02x}" for byte in sign.encode(errors="replace"))
        return f"(?:{re.escape(sign)}|(?i:{escaped}))"

    parts = (c if c.isascii() and c.isalnum() else either(c) for c in unquote(value))
    return re.compile("".join(parts))


def _replaced(text: str, spans: Iterable[Span], mask: str) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], mask]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _key(url: str) -> str:
    return url.partition(":")[2]
