"""Finds the folders that some generator builds, although it has left no file that we know.

The evidence is in the links. On GitHub a link needs its file's extension, so many links that work
only once ".md" is added were written for something else.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

from linkspider.local import addresses
from linkspider.local.tree import Tree
from linkspider.platforms import file_types
from linkspider.runtime.paths import as_folder

_ENOUGH_LINKS = 10  # distinct ones. A few such links are mistakes.
_SAMPLED_PAGES, _SAMPLED_BYTES = 400, 64 * 1024
_TARGET = re.compile(r"\](?:\(|: +)([\w./-]+)(?=[)#\s]|$)")


def find(tree: Tree, pages: list[str]) -> list[str]:
    """Return the folders, given the markup that no known generator builds."""
    endings = _endings(pages)
    evidence: dict[str, dict[str, str]] = defaultdict(dict)  # pages by link, for each top folder
    for page in pages[:: len(pages) // _SAMPLED_PAGES + 1]:
        bound = tree.bound(page) or "/"
        top = page.removeprefix(bound).rpartition("/")[0].partition("/")[0]
        for href in _TARGET.findall(tree.text(page, _SAMPLED_BYTES)):
            start = bound if href.startswith("/") else posixpath.dirname(page)
            is_missing = not tree.look_up(posixpath.normpath(f"{start}/{href}"))
            address = addresses.plain(re.sub(r"^[./]+", "", href))
            if is_missing and not file_types.is_source(href) and address in endings:
                evidence[bound + top][address] = page
    return [
        as_folder(posixpath.commonpath(list(map(posixpath.dirname, found.values()))))
        for found in evidence.values()
        if len(found) >= _ENOUGH_LINKS
    ]


def _endings(pages: Iterable[str]) -> set[str]:
    """Return every tail of every page's path, as an address."""
    parts = (addresses.plain(page).split("/") for page in pages)
    return {"/".join(each[start:]) for each in parts for start in range(len(each))}
