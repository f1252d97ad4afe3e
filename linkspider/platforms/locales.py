"""How sites write a language or a country into their addresses."""

import re

LANGUAGES = "ar|cs|da|de|el|en|es|fi|fr|he|hu|it|ja|ko|nl|no|pl|pt|ro|ru|sv|tr|uk|zh"
PARAMETERS = frozenset("hl gl lang language locale lng country region intl".split())

_COUNTRIES = "us|gb|ca|au|nz|ie|in|br|mx|at|ch|be|se|dk|jp|kr|cn|tw|eu"
_LOCALE = re.compile(
    rf"(?:{LANGUAGES})(?:[-_](?:[a-z]{{2}}|han[st]))?|(?:{_COUNTRIES})(?:[-_](?:{LANGUAGES}))?"
)
# These belong to countries, and are sold to everyone.
_GENERIC_SUFFIXES = ("io", "ai", "co", "me", "tv", "sh", "rs", "gg", "fm", "cc", "so", "ly")


def is_locale(text: str) -> bool:
    return _LOCALE.fullmatch(text) is not None


def has_region(locale: str) -> bool:
    return len(locale) > len("en")


def is_country_suffix(suffix: str) -> bool:
    last = suffix.rpartition(".")[2]
    return len(last) == len("de") and last.isalpha() and suffix not in _GENERIC_SUFFIXES
