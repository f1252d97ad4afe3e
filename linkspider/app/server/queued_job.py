"""An audit that the server starts. Once it has answered, it needs nothing of the server."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from linkspider.app import runner
from linkspider.app.child import Job
from linkspider.app.server import job_queue
from linkspider.core.run_state import Live
from linkspider.options import remote

if TYPE_CHECKING:
    from linkspider.audit.audit import Audit

_POLL_SECONDS = 0.2


@dataclass
class QueuedJob(Job):
    """Starts its run at once, and crawls when its turn comes."""

    options: Mapping[str, object]
    earlier: remote.EarlierRun | None
    is_as_configured: bool
    queue: Path
    most_running: int

    answers_at_start = True

    def open(self) -> Audit:
        self._place = job_queue.join(self.queue)
        if job_queue.count_ahead(self._place) >= self.most_running + job_queue.MOST_WAITING:
            raise job_queue.Full  # Others have started at the same moment.
        options = remote.load(self.options, self.earlier)
        options = replace(options, is_as_configured=self.is_as_configured)
        audit = runner.open_audit(options)
        if self._must_wait():
            audit.announce(Live("waiting for its turn", is_waiting=True))
        return audit

    def run(self, audit: Audit) -> int:
        while self._must_wait():
            if audit.cancellation():
                audit.conclude()
                audit.close()
                return audit.exit_code
            time.sleep(_POLL_SECONDS)
        return runner.run(audit, LOGSTATS_INTERVAL=0)

    def _must_wait(self) -> bool:
        return job_queue.count_ahead(self._place) >= self.most_running
