"""Runs users' regular expressions, and stops those that would hang the audit.

`re` has no timeout. The `regex` package has one, but reads some patterns differently: it takes
`{e}` for a fuzzy match, so that `exclude=/p{e}` would exclude every URL, and refuses `/users/{id}`.

`re` lets a signal's handler raise in the middle of a search, so a timer on processor time looks in
on it. Only a search that two looks in a row find running counts against the limit, so quick ones
never add up to it. Signals reach only the main thread, which is where audits run.
"""

import atexit
import re
import signal
import threading
from types import FrameType

from linkspider.core.errors import LinkspiderError

SECONDS = 5.0
_LOOK_SECONDS = 0.02
_HAS_TIMER = hasattr(signal, "setitimer")

_is_timing = False
_last_search: FrameType | None = None
_spent = 0.0
# These get no second chance, or each page that is already in flight would wait out the limit.
_stopped: set[re.Pattern[str]] = set()


def search(option: str, pattern: re.Pattern[str], url: str) -> bool:
    """Return whether the pattern is in the URL. Raise LinkspiderError if the limit is used up."""
    if not _is_timing:
        _start_timer()
    return pattern.search(url) is not None


def renew_limit() -> None:
    """Give slow searches their whole time again. Call this whenever the work has moved on."""
    global _spent
    _spent = 0.0


def _start_timer() -> None:
    global _is_timing
    if _HAS_TIMER and threading.current_thread() is threading.main_thread():
        _is_timing = True
        signal.signal(signal.SIGVTALRM, _look)
        signal.setitimer(signal.ITIMER_VIRTUAL, _LOOK_SECONDS)


def _look(_: int, frame: FrameType | None) -> None:
    global _is_timing, _last_search, _spent
    _is_timing = False
    if frame is None or frame.f_code is not search.__code__:
        return
    if frame is _last_search:
        option, pattern, url = (frame.f_locals[name] for name in ("option", "pattern", "url"))
        _spent += _LOOK_SECONDS
        if _spent > SECONDS or pattern in _stopped:
            _stopped.add(pattern)
            raise LinkspiderError(
                f"{option}: the pattern '{pattern.pattern}' held up the audit for {SECONDS:g} s, at"
                f" {url[:200]}; rewrite it with no repeat inside a repeat, as [\\w-]+ for (\\w+-?)+"
            )
    _last_search = frame
    _start_timer()


if _HAS_TIMER:  # Python drops its handlers as it exits, and the signal would then kill it.
    atexit.register(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
