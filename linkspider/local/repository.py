"""What git says about the files of a tree: which it ignores, tracks, or leaves to a submodule."""

import re
from functools import cache
from pathlib import PurePosixPath

from pathspec import GitIgnoreSpec

from linkspider.local import git
from linkspider.local.tree import Tree, folders_above, repository

_SUBMODULE_PATH = re.compile(r"^\s*path\s*=\s*(.+?)\s*$", re.MULTILINE)


class Repositories:
    """Answers for a path in any of the tree's repositories, and asks git only once for each."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._top = cache(repository)
        self._ignored, self._tracked = cache(git.ignored), cache(git.tracked)
        self._rules = cache(self._read_rules)

    def is_only_here(self, path: str, page: str) -> bool:
        """Return whether git ignores this existing file, and tracks the page that links it."""
        if (top := self._top_of(page)) is None:
            return False
        is_ignored = not self._ignored(top).isdisjoint((path, *folders_above(f"{path}/", top)))
        return is_ignored and page in self._tracked(top)

    def would_ignore(self, path: str) -> bool:
        """Return whether a .gitignore matches this path, which need not exist."""
        folders = folders_above(path, self._tree.bound(path) or path)
        return any(self._rules(each).match_file(path.removeprefix(each)) for each in folders)

    def is_in_empty_submodule(self, path: str) -> bool:
        if (top := self._tree.bound(path)) is None:
            return False
        listed = _SUBMODULE_PATH.findall(self._tree.text(f"{top}.gitmodules"))
        folders = (f"{PurePosixPath(top, name)}/" for name in listed)
        return any(path.startswith(each) and not self._tree.names(each) for each in folders)

    def _top_of(self, path: str) -> str | None:
        return self._top(path[: path.rindex("/") + 1])

    def _read_rules(self, folder: str) -> GitIgnoreSpec:
        try:
            return GitIgnoreSpec.from_lines(self._tree.text(f"{folder}.gitignore").splitlines())
        except (ValueError, re.error):  # git lets a faulty pattern match nothing.
            return GitIgnoreSpec([])
