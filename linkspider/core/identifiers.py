"""Tells ids and random tokens from words and titles."""

import re

MASK = "***"  # It stands for a secret, which was random.
HEX = re.compile(r"[0-9a-f]+", re.IGNORECASE)

_UNGUESSABLE = 16  # characters
_NUMBER = re.compile(r"\d+(?:,\d+)*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_KEYED_NUMBER = re.compile(r"\d+-[\w-]+|[A-Z]{2,10}-\d+")  # 17-my-title, or BUG-17


def is_id(text: str) -> bool:
    text = text.removesuffix(".html")
    is_number = _NUMBER.fullmatch(text) or _KEYED_NUMBER.fullmatch(text)
    return bool(is_number) or "@" in text[1:] or looks_random(text)


def is_record_id(text: str) -> bool:
    """Return whether the text is an id, and not the year of /vote/2024."""
    return is_id(text) and not _YEAR.fullmatch(text.partition("-")[0])


def looks_random(text: str) -> bool:
    """Return whether the text looks random, unlike a word, a title or a version."""
    if MASK in text or _UUID.fullmatch(text) or (len(text) >= 8 and HEX.fullmatch(text)):
        return True
    # A name with a number, such as "python311", changes between letters and digits only once.
    changes = len(re.findall(r"\d(?=[a-zA-Z])|[a-zA-Z](?=\d)", text))
    capitals = len(re.findall(r"[a-z](?=[A-Z])", text))
    is_hex = len(text) >= 6 and HEX.fullmatch(text) is not None and changes > 0
    is_mixed = changes > 1 or capitals * 5 >= len(text) or (changes > 0 and len(text) >= 12)
    return is_hex or (len(text) >= 6 and is_mixed and " " not in text and not _is_title(text))


def is_long_token(text: str) -> bool:
    """Return whether the text is random, and too long to guess."""
    return MASK in text or (len(text) >= _UNGUESSABLE and looks_random(text))


def _is_title(text: str) -> bool:
    return text.islower() and len(re.findall(r"(?:^|-)[a-z]{3,}(?=-|$)", text)) > 1


def is_hex_of_length(text: str, length: int) -> bool:
    return len(text) == length and HEX.fullmatch(text) is not None
