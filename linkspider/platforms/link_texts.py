"""Whether a link's text gives an order, signs out, or reads as a title."""

import re
from functools import lru_cache

from linkspider.core.wording import fold
from linkspider.platforms import action_words as known
from linkspider.platforms.url_parts import words_of

_LONGEST_ORDER = 6  # words
_LONGEST_UNSPACED_ORDER = 12  # characters
_SIGN_OUT = re.compile(known.SIGN_OUT_TEXT)
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_POLITE_ENDING = re.compile(r"(?:する|します|하기)$")
_UNSPACED_VERBS = sorted(filter(_UNSPACED.match, known.VERBS))


@lru_cache(maxsize=4096)  # Menus repeat on every page.
def signs_out(text: str) -> bool:
    return _SIGN_OUT.fullmatch(fold(text)) is not None


@lru_cache(maxsize=4096)
def verb_of(text: str) -> str | None:
    """Return the verb of a text that gives an order, such as "Set as default"."""
    words = words_of(text)
    if not words or len(words) > _LONGEST_ORDER or text.endswith(("?", "\uff1f")):
        return None
    if _UNSPACED.search(text):
        whole = _POLITE_ENDING.sub("", "".join(words))
        ends = (
            verb for verb in _UNSPACED_VERBS if verb in (whole[: len(verb)], whole[-len(verb) :])
        )
        return next(ends, None) if len(whole) <= _LONGEST_UNSPACED_ORDER else None
    first, *rest = words
    if words[-1] in known.FINAL_VERBS:
        return words[-1]
    if first in known.PLAIN_ORDERS:
        return first
    if first == "add":  # Without "to", it leads to a form.
        return first if "to" in rest else None
    if first not in known.AMBIGUOUS_ORDERS:
        return None
    # "Set as default" and "Close ticket" are orders. "Set theory" and "Close encounters" are not.
    is_formula = rest and (rest[0] in known.ORDER_PARTICLES or set(rest) <= known.OBJECTS)
    return first if is_formula or (not rest and first in known.BARE_ORDERS) else None


def is_title(text: str) -> bool:
    """Return whether the text names something, unlike "Edit" or "View invoice"."""
    words = words_of(text)
    is_phrase = len(words) > 1 or _UNSPACED.search(text) or re.search(r"\w \d", text)
    return bool(words and is_phrase) and not verb_of(text) and words[0] not in known.READING_VERBS
