"""Which links would end a session."""

from __future__ import annotations

import re

_OUT = r"(?:log|sign)[-_ ]?(?:out|off)"
_URL = re.compile(
    rf"(?:[/=?&]|/(?:wp|user|account|auth|session|customer|do)[-_]?){_OUT}(?:\.\w+)?/?(?:$|[?&;=])"
    r"|/logout/\w+/?$|/sessions?/(?:destroy|end)\b(?!-)",
    re.IGNORECASE,
)
_TEXT = re.compile(
    rf"\W*(?:{_OUT}|abmelden|(?:se )?d[ée]connect?(?:er|xion)|cerrar sesi[óo]n)(?: \(.*\))?\W*",
    re.IGNORECASE,
)


def is_sign_out_url(target: str) -> bool:
    """`target` is a path and its query."""
    return _URL.search(target) is not None


def is_sign_out_text(text: str) -> bool:
    return _TEXT.fullmatch(text) is not None
