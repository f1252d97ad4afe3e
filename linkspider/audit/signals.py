"""Ctrl-C and SIGTERM, for a process that exists to run one audit."""

from __future__ import annotations

import os
import signal

from linkspider.audit.audit import Audit


def stop_on_signals(audit: Audit) -> None:
    def interrupt(number: int, _: object) -> None:
        if audit.interruption:
            # Whatever is not committed is dropped, as after a kill.
            os._exit(3)
        audit.interruption = f"stopped by {signal.Signals(number).name}"

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
