"""Finds where an element's start tag ends, which a tree does not say.

The parser can record that for every tag, but then takes a seventh longer. Few tags need it.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from turbohtml import tokenize

from linkspider.extract.references import Position, shifted, with_line_feeds

_USUAL_LENGTH = 256


class StartTags:
    """The start tags in one page's source."""

    def __init__(self, text: str) -> None:
        self._source, self._line_starts = text, [0]

    def end_of(self, at: Position) -> Position:
        """Return the position after the start tag that begins at `at`."""
        lines = self._tag(self._offset(at)).split("\n")
        return shifted(at, (len(lines), len(lines[-1]) + 1))

    @cached_property
    def _text(self) -> str:
        return with_line_feeds(self._source)

    @cached_property
    def _line_ends(self) -> Iterator[re.Match[str]]:
        return re.finditer("\n", self._text)

    def _offset(self, at: Position) -> int:
        """Search no further than this line, as most such tags are near the top."""
        (line, column), starts = at, self._line_starts
        starts += [end.end() for end in islice(self._line_ends, max(line - len(starts), 0))]
        return starts[min(line, len(starts)) - 1] + column - 1

    def _tag(self, offset: int) -> str:
        """Give the tokenizer more and more of the text, until it finds the tag's end."""
        length = _USUAL_LENGTH
        while True:
            token = next(tokenize(self._text[offset : offset + length], capture_source=True), None)
            if token or offset + length >= len(self._text):
                return (token and token.source) or ""
            length *= 2
