"""The audit that the Python API runs in a child process. It stops when its stdin closes."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from linkspider.app.child import Job
from linkspider.runtime import processes

if TYPE_CHECKING:
    from linkspider.audit.audit import Audit


@dataclass
class ApiJob(Job):
    """Writes the whole report to a file, or each row as it comes."""

    arguments: dict[str, object]
    output: Path
    streams: bool

    def open(self) -> Audit:
        # The caller's process has no use for these.
        from linkspider.app import runner
        from linkspider.options import loading

        options = loading.load(loading.as_arguments(self.arguments))
        if self.streams:
            return runner.open_audit(options)
        audit = runner.open_audit(replace(options, report=(*options.report, self.output)))
        audit.run.options["report"].pop()  # The stored options must not name our temporary file.
        return audit

    def run(self, audit: Audit) -> int:
        from linkspider.app import runner

        processes.when_parent_ends(lambda: setattr(audit, "interruption", "stopped by its caller"))
        settings = {"LINKSPIDER_SUMMARY": False, "LOGSTATS_INTERVAL": 0}
        if not self.streams:
            return runner.run(audit, **settings)
        with self.output.open("a", buffering=1) as rows:

            class Spool:
                async def process_item(self, item: object) -> object:
                    rows.write(json.dumps(item) + "\n")
                    return item

            return runner.run(audit, ITEM_PIPELINES={Spool: 100}, **settings)
