"""Learns during a crawl which families of URLs are only views of content that it has already.

A family is the URLs of one shape. It ends when every page that was read of it is noindex or a copy
of another, and they lead to nothing new but more such families. One page that is content, or that
leads to some, has the whole family read.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from cachetools import LRUCache

from linkspider.core import parameters, urls
from linkspider.platforms.known_views import View

SAMPLES = 10
_VARIED = 5  # With fewer values among the samples, another value may mean another kind of page.
_FAMILIES = 5_000
_WORD = re.compile("[a-z_]+")
_SCRIPT = re.compile(r"\.(?:php|cgi|aspx?|jsp|pl|do)$")


@dataclass(slots=True)
class Family:
    """What the pages of one shape have shown."""

    samples: int = 0  # in a row that loaded nothing new
    is_content: bool = False
    leads_to: set[str] = field(default_factory=set)  # the families of its new links
    values: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


def key_of(url: str) -> str | None:
    """Return the URL's shape, or None for a plain path or page number, which is always content."""
    origin, path = urls.origin(url), urls.path(url)
    if "?" not in url:
        parent, _, last = path.removesuffix("/").rpartition("/")
        is_word_after_a_name = _WORD.fullmatch(last) and parent and not parent.endswith("/")
        return f"{origin}/*/{last}" if is_word_after_a_name else None
    query = [each for each in parameters.of(url) if not parameters.is_page_number(*each)]
    if not query or urls.has_route(url):
        return None
    has_own_path = _SCRIPT.search(path) or any(parameters.names_content(*each) for each in query)
    shape = re.sub(r"\d+", "*", path) if has_own_path else "/*"
    return f"{origin}{shape}?{parameters.shape(sorted(query))}"


class ViewFamilies:
    """Keeps the evidence on each family. It is not stored, so a resumed run samples again."""

    def __init__(self) -> None:
        self._families: LRUCache[str, Family] = LRUCache(_FAMILIES)

    def is_content(self, key: str) -> bool:
        return key in self._families and self._families[key].is_content

    def is_suspected(self, key: str | None) -> bool:
        """Return whether the family has been sampled, and has shown no content."""
        return key is not None and key in self._families and not self._families[key].is_content

    def add_content(self, key: str) -> None:
        self._families[key] = Family(is_content=True)

    def add_view(self, key: str, url: str, leads_to: Iterable[str], loads_more: bool) -> None:
        family = self._families.setdefault(key, Family())
        family.samples = 0 if loads_more else family.samples + 1
        family.leads_to.update(leads_to)
        for name, value in _parts(url):
            if len(family.values[name]) < _VARIED:
                family.values[name].add(value)

    def ended(self, url: str) -> View | None:
        """Return the URL's family, if enough is known of it to leave the rest."""
        key = key_of(url) if self._families else None
        if key is None or not self.is_suspected(key) or self._families[key].samples < SAMPLES:
            return None
        values = self._families[key].values
        if any(len(values[name]) < _VARIED and v not in values[name] for name, v in _parts(url)):
            return None
        return View("noindex or duplicate", _pattern(key)) if self._leads_nowhere(key) else None

    def _leads_nowhere(self, key: str) -> bool:
        waiting, met = [key], {key}
        while waiting:
            if not self.is_suspected(each := waiting.pop()):
                return False
            waiting += (new := self._families[each].leads_to - met)
            met |= new
        return True


def _parts(url: str) -> list[parameters.Parameter]:
    """Return the path and the parameters, with all numbers alike, as a number picks no kind."""
    named = [("", urls.path(url)), *parameters.of(url)]
    return [(re.sub(r"\d.*", "", name), re.sub(r"\d+", "0", value)) for name, value in named]


def _pattern(key: str) -> str:
    """Return a regular expression for the family's URLs."""
    path, mark, query = urls.target(key).partition("?")
    if not mark:
        return f"{path.removeprefix('/*')}/?$"
    start = "" if path == "/*" else re.escape(path).replace(r"\*", r"\d+")
    names = [re.escape(part.partition("*")[0]) for part in query.split("&")]
    return rf"{start}\?" + (
        f".*{names[0]}" if len(names) == 1 else "".join(f"(?=.*{n})" for n in names)
    )
