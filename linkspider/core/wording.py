"""Small helpers for words: those that reports are made of, and those that pages hold."""

import unicodedata

_STROKED = str.maketrans("łđø\u0131", "ldoi")  # Unicode does not take these apart.


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def shorten(text: str, length: int = 200) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def fold(text: str) -> str:
    """Return the text in lower case and without accents, as a URL would spell it."""
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text.lower().translate(_STROKED))
    return unicodedata.normalize("NFC", "".join(c for c in parts if not unicodedata.combining(c)))
