"""Splits a URL's path and query into words."""

import re
from functools import cached_property
from urllib.parse import unquote

from linkspider.core import urls
from linkspider.core.identifiers import is_id, is_long_token, is_record_id
from linkspider.core.wording import fold
from linkspider.platforms import action_words as known

_SIGNATURE = re.compile(known.SIGNATURE_PARAMETER)
_DATE = re.compile(r"(?:^|/)(?:19|20)\d\d(?:[/-]\d\d?){1,2}(?=/|$)")
_WORD = re.compile(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])")


class Target:
    """A URL's path and query, decoded and split."""

    def __init__(self, url: str) -> None:
        path, _, query = urls.target(url).partition("?")
        self.segments = [unquote(name) for name in re.sub(r";[^/]*", "", path).split("/") if name]
        self.parameters: list[tuple[str, str]] = []
        for pair in filter(None, re.split("[&;]", query)):
            name, _, value = map(unquote, pair.partition("="))
            route = value if name in known.ROUTE_PARAMETERS else "" if value else name
            if "/" in route:
                self.segments += filter(None, route.split("/"))
            else:
                self.parameters.append((name, value))
        manuals = (
            n for n, name in enumerate(self.segments) if name.lower() in known.MANUAL_FOLDERS
        )
        self._manual = next(manuals, len(self.segments))

    @cached_property
    def has_id_parameter(self) -> bool:
        return any(_is_id_parameter(name, value) for name, value in self.parameters)

    @cached_property
    def has_id(self) -> bool:
        """Return whether the URL surely names a record. A date does not, nor a tracking code."""
        undated = _DATE.sub("", "/".join(self.segments)).split("/")
        return any(is_record_id(name) and "." not in name for name in undated) or any(
            _is_id_parameter(name, value) and (value.isdigit() or "@" in value or _is_id_name(name))
            for name, value in self.parameters
        )

    @cached_property
    def has_token(self) -> bool:
        values = [*self.segments, *(v for n, v in self.parameters if _is_id_parameter(n, v))]
        return any(map(is_long_token, values)) or any(
            name.lower().endswith(("token", "key")) and value for name, value in self.parameters
        )

    @cached_property
    def is_download(self) -> bool:
        names = [name.lower() for name, _ in self.parameters]
        files = [value for name, value in self.parameters if name in known.FILE_PARAMETERS]
        # A value with a slash is where to go afterwards, and says nothing of this URL.
        said = [*self.segments, *names, *(v for _, v in self.parameters if "/" not in v)]
        return (
            any(extension_of(name) in known.FILE_EXTENSIONS for name in self.segments[-1:] + files)
            or any(map(_SIGNATURE.search, names))
            or any(known.DOWNLOAD_WORDS.intersection(words_of(text)[:1]) for text in said)
        )

    def is_in_manual(self, position: int) -> bool:
        return position > self._manual


def _is_id_parameter(name: str, value: str) -> bool:
    lowered = name.lower()
    if lowered in known.NOT_ID_PARAMETERS or lowered.startswith(("utm_", "mc_", "wt.")):
        return False
    is_code = is_id(value) and not name.startswith("_") and not value.startswith("/")
    return bool(value) and (_is_id_name(name) or is_code)


def _is_id_name(name: str) -> bool:
    words = words_of(name)
    return not {*words[:1], *words[-1:]}.isdisjoint(known.ID_NAMES)


def ends_in_date(segments: list[str]) -> bool:
    return re.search(r"(?:^|/)(?:19|20)\d\d(?:[/-]\d\d?){0,2}$", "/".join(segments)) is not None


def extension_of(segment: str) -> str:
    return segment.rpartition(".")[2].lower() if "." in segment else ""


def words_of(text: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(text)]
