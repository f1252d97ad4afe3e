"""The comments and the attributes by which a source keeps a link from being checked."""

import re
from collections.abc import Iterable
from itertools import accumulate

from linkspider.extract.references import References

_NAME = "linkspider-ignore"
_PROOFER_ATTRIBUTE = "data-proofer-ignore"  # html-proofer's and htmltest's
_ATTRIBUTES = frozenset({f"data-{_NAME}", _PROOFER_ATTRIBUTE})
_COMMENT = re.compile(rf"\s*{_NAME}(-start|-end|)(?:[:\s]|\Z)", re.IGNORECASE)


def may_be_in(text: str) -> bool:
    # Both names end alike, so most pages are searched only once.
    return "er-ignore" in text and (_NAME in text or _PROOFER_ATTRIBUTE in text)


def disabled(body: bytes) -> bytes:
    """Return the page with directives that no longer are any."""
    return body.replace(_NAME.encode(), b"x").replace(_PROOFER_ATTRIBUTE.encode(), b"data-x")


class IgnoreDirectives:
    """Notes which of a document's links the directives cover, as its reader adds them."""

    def __init__(self, into: References) -> None:
        self._into = into
        self.skips_next = False
        self._covered: list[range] = []  # of indices into the links
        self._block_start: int | None = None
        # By tag name, each open element since a marked one: its first link's index if it is marked.
        self._open: dict[str, list[int | None]] = {}

    @property
    def is_active(self) -> bool:
        """Whether a directive that has been read may cover what comes next."""
        return self.skips_next or bool(self._open)

    def comment(self, text: str) -> None:
        directive, count = _COMMENT.match(text), len(self._into.links)
        kind = directive and directive[1].lower()
        if kind == "":
            self.skips_next = True
        elif kind == "-start" and self._block_start is None:
            self._block_start = count
        elif kind == "-end" and self._block_start is not None:
            self._covered.append(range(self._block_start, count))
            self._block_start = None

    def start_tag(self, name: str, attributes: Iterable[str], count: int) -> None:
        """Note a start tag, before which there were `count` links."""
        if not _ATTRIBUTES.isdisjoint(attributes):
            self._covered.append(range(count, len(self._into.links)))
            self._open.setdefault(name, []).append(count)
            return
        if self._open.get(name):
            self._open[name].append(None)
        if self.skips_next:
            self.links_added(count)

    def end_tag(self, name: str) -> None:
        if (stack := self._open.get(name)) and (start := stack.pop()) is not None:
            self._covered.append(range(start, len(self._into.links)))

    def links_added(self, count: int) -> None:
        """Note that the links after the first `count` come from one element."""
        if self.skips_next and len(self._into.links) > count:
            self._covered.append(range(count, len(self._into.links)))
            self.skips_next = False

    def covered(self) -> set[int]:
        """Return the indices of the covered links. What is never closed covers nothing."""
        changes = [0] * (len(self._into.links) + 1)
        for each in self._covered:
            changes[each.start] += 1
            changes[each.stop] -= 1
        return {n for n, depth in enumerate(accumulate(changes)) if depth}

    def apply(self) -> None:
        if self._covered:
            covered = self.covered()
            self._into.links = [link for n, link in enumerate(self._into.links) if n not in covered]
