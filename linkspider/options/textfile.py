"""Reads text files in the encodings that editors and spreadsheets save."""

from pathlib import Path

import webencodings

# With no byte order mark, UTF-16 is known by where its first character has a zero byte.
_UNMARKED = {0: "utf-16be", 1: "utf-16le"}
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf", b"\x1f\x8b")


def read(path: Path) -> str:
    """Return the text with plain newlines. Raise ValueError, naming the file and the cause."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    return decode(data, str(path))


def decode(data: bytes, path: str) -> str:
    if data.startswith(_NOT_TEXT):
        raise ValueError(f"{path} is not a text file; save it as plain text")
    try:
        text: str = webencodings.decode(data, _UNMARKED.get(data[:2].find(0), "utf-8"), "strict")[0]
    except UnicodeDecodeError as error:
        # Any guess among the legacy encodings could silently change a URL or a password.
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"{path}, line {line}: this is not UTF-8; save the file as UTF-8"
        ) from None
    if "\0" in (text := text.rstrip("\x1a\0")):
        raise ValueError(f"{path} is not UTF-8 or UTF-16; save the file as UTF-8")
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
