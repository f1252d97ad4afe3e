"""The process of one audit that the server started.

It reads its job from standard input, so that no secret is in its command line. It answers
with one line, and from then on needs nothing of the server.
"""

import json
import os
import sys
import time
from dataclasses import replace
from pathlib import Path

from linkspider.app import runner
from linkspider.app.server import job_queue
from linkspider.core.errors import LinkspiderError, UsageError
from linkspider.core.run_state import Live
from linkspider.options import remote
from linkspider.reports import terminal
from linkspider.store.database import StoreHeld

_POLL_SECONDS = 0.2


def main() -> int:
    job = json.load(sys.stdin)
    place, most_running = job_queue.join(Path(job["queue"])), int(job["jobs"])
    if job_queue.count_ahead(place) >= most_running + job_queue.MOST_WAITING:
        _answer(status=429, detail=job_queue.FULL)  # Others have started at the same moment.
        return LinkspiderError.exit_code
    try:
        earlier = remote.EarlierRun(*job["earlier"]) if job["earlier"] else None
        options = remote.load(job["options"], earlier)
        options = replace(options, is_as_configured=job["is_as_configured"])
        audit = runner.open_audit(options, shares_cores=True)
    except LinkspiderError as error:
        if isinstance(error, StoreHeld):
            _answer(status=409, detail=str(error), run=error.run)
        else:
            _answer(status=422 if isinstance(error, UsageError) else 503, detail=str(error))
        return error.exit_code
    if job_queue.count_ahead(place) >= most_running:
        audit.announce(Live("waiting for its turn", is_waiting=True))
    _answer(id=audit.run.name)
    while job_queue.count_ahead(place) >= most_running:
        if audit.cancellation():
            audit.conclude()
            audit.close()
            return audit.exit_code
        time.sleep(_POLL_SECONDS)

    return runner.run(audit, LOGSTATS_INTERVAL=0)


def _answer(**fields: object) -> None:
    terminal.write(sys.stdout, json.dumps(fields) + "\n")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


if __name__ == "__main__":
    sys.exit(main())
