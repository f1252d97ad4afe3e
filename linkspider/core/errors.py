"""Failures that a person can act on. A dead link is never one of them: it is data."""


class LinkspiderError(Exception):
    """Shown as one line, with no traceback."""

    exit_code = 3


class UsageError(LinkspiderError):
    """Bad input, found before any request."""

    exit_code = 2


class IncompleteAudit(LinkspiderError):
    """The audit started, and could not finish. `reason` is that of its run."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}"
