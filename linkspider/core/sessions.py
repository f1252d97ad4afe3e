"""Which links would end a session."""

from __future__ import annotations

import re

_OUT = r"(?:log|sign)[-_ ]?(?:out|off)"
_URL = re.compile(
    rf"[/=?&_-](?:do|user)?{_OUT}(?:\.\w+)?/?(?:$|[?&;=])|/{_OUT}/\w+/?$|/sessions?/(?:destroy|end)",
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
