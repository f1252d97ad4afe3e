"""Reads the Retry-After header."""

from datetime import UTC
from email.utils import parsedate_to_datetime


def seconds_to_wait(retry_after: str, date: str | None, now: float) -> float | None:
    """Return the seconds that a Retry-After header asks for (RFC 9110, 10.2.3).

    A date counts from the response's own Date, so clocks need not agree.
    """
    text = retry_after.partition(".")[0] if retry_after[:1].isdigit() else retry_after
    if text.isascii() and text.isdigit():
        return float(text[:12]) + (0 if text == retry_after else 1)  # A fraction rounds up.
    until = _timestamp(retry_after)
    if until is None:
        return None
    return max(0.0, until - (_timestamp(date or "") or now))


def _timestamp(text: str) -> float | None:
    try:
        moment = parsedate_to_datetime(text)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None
