"""The address at which a generator will publish each of its sources.

An address here counts from the top of the sources. It has no extension, no "index", and no slash at
either end, so that all the spellings of one are equal.
"""

import posixpath
import re
from functools import cache, cached_property
from typing import NamedTuple

from linkspider.extract import front_matter
from linkspider.local.projects import Project
from linkspider.platforms import file_types

_FRONT_MATTER_BYTES = 8192
_INDEX = re.compile(r"(?:^|/)(?:_?index|readme)$", re.IGNORECASE)
_LANGUAGE = re.compile(r"\.[a-z]{2}(?:[-_][a-zA-Z]{2,4})?$")
_NUMBER = re.compile(r"(?<![^/])\d+\s*[-_.]+\s*(?=[^-_.\s\d])")
_WHOLE_ADDRESS = ("permalink", "url")
_FORMER_ADDRESSES = ("aliases", "redirect_from")


class Address(NamedTuple):
    """Where one page is published."""

    path: str
    is_folder: bool  # It ends in a slash on any site.
    aliases: tuple[str, ...] = ()


def plain(path: str) -> str:
    """Return the address that a link or a file's path stands for."""
    return _INDEX.sub("", _stem(path.strip("/")))


def _stem(path: str) -> str:
    return path.rpartition(".")[0] if file_types.is_page(path) else path


class Addresses:
    """Looks a project's pages up by address or by name. It reads their front matter once."""

    def __init__(self, project: Project) -> None:
        self._project, self._tree = project, project.tree
        self.of, self._pages, self._index = cache(self._read), cache(self._list), cache(self._build)

    def page_at(self, source: str, address: str) -> str | None:
        index = self._index(source)
        return index.get(address) or index.get(f"\0{address.lower()}")

    def page_of_path(self, source: str, path: str) -> str | None:
        """Return the page whose own path this is, whatever address its front matter gives it."""
        return next(
            (page for page in self.pages_named(path) if self._is_at(source, page, path)), None
        )

    def _is_at(self, source: str, page: str, path: str) -> bool:
        return (
            page.startswith(source) and self._by_path(source, page).lower() == plain(path).lower()
        )

    def pages_named(self, path: str) -> list[str]:
        """Return the sources in any folder whose own path ends in this one."""
        address = plain(path).lower()
        named = self._by_name.get(posixpath.basename(address), ())
        return [page for page, own in named if f"/{own}".endswith(f"/{address}")]

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[str, str]]]:
        found: dict[str, list[tuple[str, str]]] = {}
        for source in self._project.sources:
            for page in self._pages(source):
                own = self._by_path(source, page).lower()
                found.setdefault(posixpath.basename(own), []).append((page, own))
        return found

    def _list(self, source: str) -> list[str]:
        pages = filter(file_types.is_page, self._tree.files_below(source))
        project = self._project
        return [
            each for each in pages if project.source_of(each) == source and project.builds(each)
        ]

    def _build(self, source: str) -> dict[str, str]:
        """Return the pages by address. A key that starts with NUL is one in lower case."""
        index: dict[str, str] = {}
        # An index comes before a README, and a page before its translations.
        pages = sorted(self._pages(source), key=lambda page: ("readme" in page.lower(), len(page)))
        for page in pages:
            index.setdefault(self.of(page).path, page)
        for page in pages:
            for alias in self.of(page).aliases:
                index.setdefault(alias, page)
            if self._project.generator.lowers_addresses:
                index.setdefault(f"\0{self.of(page).path}", page)
        return index

    def _by_path(self, source: str, page: str) -> str:
        return _INDEX.sub("", _LANGUAGE.sub("", _stem(page.removeprefix(source))))

    def _read(self, page: str) -> Address:
        source, generator = self._project.source_of(page) or "/", self._project.generator
        stem = _stem(page.removeprefix(source))
        path, aliases = _INDEX.sub("", stem), [self._by_path(source, page)]
        is_folder = path != stem
        if generator.lowers_addresses:
            path = path.lower().replace(" ", "-")
        if generator.drops_numbers:
            folder, name = posixpath.split(path := _NUMBER.sub("", path))
            aliases.clear()
            if name.lower() == posixpath.basename(folder).lower():  # guide/guide.md is an index.
                aliases.append(path)
                path, is_folder = folder, True
        if page.removeprefix(source).startswith("_"):  # A collection's folder loses its mark.
            aliases.append(path[1:])
        settings = front_matter.settings(self._tree.text(page, _FRONT_MATTER_BYTES))
        folder = path if is_folder else posixpath.dirname(path)
        chosen = [f"/{word}" for key in _WHOLE_ADDRESS for word in settings.get(key, ())[:1]]
        chosen += settings.get("slug", [])[:1]
        if generator.drops_numbers:
            chosen += settings.get("id", [])[:1]
        for name in chosen[:1] if generator.reads_front_matter else ():
            name = name.replace(" ", "-") if generator.lowers_addresses else name
            if "://" not in name:
                # An index's name may be its folder's, and Docusaurus leaves its address alone.
                aliases = [path, _join(posixpath.dirname(path), name)] if is_folder else []
                path, is_folder = _join(folder, name), name.endswith("/")
        aliases += [
            _join(folder, each)
            for key in _FORMER_ADDRESSES
            for text in settings.get(key, ())
            for each in {text, *text.split()}  # Hugo takes one string for a list of words.
        ]
        return Address(path, is_folder, tuple(aliases))


def _join(folder: str, name: str) -> str:
    return plain(posixpath.normpath(posixpath.join("/", folder, name)))
