"""Failures that a person can act on. A dead link is never one of them: it is data."""


class LinkspiderError(Exception):
    """Shown as one line, with no traceback."""

    exit_code = 3


class UsageError(LinkspiderError):
    """Bad input, found before any request."""

    exit_code = 2
