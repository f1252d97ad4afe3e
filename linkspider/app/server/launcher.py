"""Starts each audit in a process of its own, which outlives the server."""

import json
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from threading import Thread

from fastapi import HTTPException

from linkspider.app.server import job_queue
from linkspider.core.errors import UsageError
from linkspider.options import remote
from linkspider.runtime import private_files, processes

TOKEN_VARIABLE = "LINKSPIDER_TOKEN"


class Launcher:
    """Queues audits, and starts their processes."""

    def __init__(self, home: Path, jobs: int) -> None:
        self._folder, self._jobs = home / "jobs", jobs

    def start(
        self,
        options: Mapping[str, object],
        earlier: remote.EarlierRun | None = None,
        is_as_configured: bool = False,
    ) -> str:
        """Start an audit, and return its run's id."""
        try:
            remote.load(options, earlier)  # most mistakes need no process to find
        except UsageError as error:
            raise HTTPException(422, str(error)) from None
        log = self._folder / "errors.log"
        try:
            process = self._spawn(log)
        except OSError as error:
            raise HTTPException(503, f"cannot start an audit: {error}") from None
        job = {
            "options": options,
            "earlier": earlier,
            "is_as_configured": is_as_configured,
            "queue": str(self._folder),
            "jobs": self._jobs,
        }
        assert process.stdin and process.stdout
        with process.stdout:
            with process.stdin:
                process.stdin.write(json.dumps(job).encode())
            line = process.stdout.readline()
        Thread(target=process.wait, daemon=True).start()
        if not line:
            raise HTTPException(503, f"the audit failed to start; see {log}")
        answer = json.loads(line)
        if "id" not in answer:
            under_way = {"Location": f"/api/runs/{answer['run']}"} if answer.get("run") else None
            raise HTTPException(answer["status"], answer["detail"], under_way)
        return str(answer["id"])

    def _spawn(self, log: Path) -> subprocess.Popen[bytes]:
        private_files.make_folder(self._folder.parent)
        self._folder.mkdir(exist_ok=True)
        if len(job_queue.held(self._folder)) >= self._jobs + job_queue.MOST_WAITING:
            raise HTTPException(429, job_queue.FULL)
        with log.open("ab") as errors:
            return subprocess.Popen(
                processes.command("linkspider.app.server.audit_process"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env={name: text for name, text in os.environ.items() if name != TOKEN_VARIABLE},
                **processes.OWN_GROUP,
            )
