"""The one way to run an audit in a process of its own, for the API, the server and `--all`.

The child reads its Job from standard input, so that no secret is in its command line. It answers
once, with an Outcome in a temporary file, so it never waits for its parent and may outlive it.
"""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from linkspider.core.errors import LinkspiderError
from linkspider.runtime import processes

if TYPE_CHECKING:
    from linkspider.audit.audit import Audit
    from linkspider.store.runs import Run

POLL_SECONDS = 0.01
_STOP_SECONDS = 10


class Job(ABC):
    """What a child does. It is pickled, so its class must be in a module that is quick to load."""

    answers_at_start = False  # Otherwise it answers when the audit has ended.

    @abstractmethod
    def open(self) -> Audit:
        """Start or resume the run, or raise LinkspiderError."""

    @abstractmethod
    def run(self, audit: Audit) -> int:
        """Crawl, and return the exit code."""


class Outcome(NamedTuple):
    """How an audit ended, or began. It has no run if it could not start."""

    exit_code: int
    run: Run | None = None
    messages: Sequence[str] = ()
    refusal: type[LinkspiderError] | None = None  # what kept it from starting
    held_by: str | None = None  # the run that has the store, if that was the cause


class Child:
    """A job's process, as its parent sees it."""

    def __init__(
        self,
        job: Job,
        log: IO[bytes] | None = None,
        environment: Mapping[str, str] | None = None,
        may_fork: bool = False,
    ) -> None:
        """A forked child imports nothing again, but only a parent with no threads may fork."""
        descriptor, name = tempfile.mkstemp(prefix="linkspider-")
        os.close(descriptor)
        self._answer = Path(name)
        self._input: IO[bytes] | None = None
        self._process: subprocess.Popen[bytes] | _Forked
        if may_fork and hasattr(os, "fork"):
            self._process = _Forked(job, self._answer)
            return
        self._process = subprocess.Popen(
            processes.command(__name__),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=log,
            env=environment,
            **processes.OWN_GROUP,
        )
        self._input = self._process.stdin
        assert self._input is not None
        with contextlib.suppress(OSError):  # A child that has died gives no outcome.
            self._input.write(pickle.dumps((job, self._answer)))
            self._input.flush()

    @property
    def exit_code(self) -> int | None:
        """None while it runs."""
        return self._process.poll()

    def outcome(self) -> Outcome | None:
        """Wait for the child's answer, and return None if it ends without one."""
        while self.exit_code is None and not self._answer.stat().st_size:
            time.sleep(POLL_SECONDS)
        data = self._answer.read_bytes()
        self.close()
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            outcome: Outcome = pickle.loads(data)
            return outcome
        return None

    def close(self) -> None:
        """Do without its answer, unless that has been read."""
        with contextlib.suppress(OSError):
            self._answer.unlink()

    def terminate(self) -> None:
        self._process.terminate()

    def hang_up(self) -> None:
        """Close its standard input, which stops a job that watches it."""
        if self._input:
            with contextlib.suppress(OSError):
                self._input.close()

    def wait(self, is_stopping: bool = False) -> None:
        """Wait for the end. A child that was told to stop, and does not, is killed."""
        assert isinstance(self._process, subprocess.Popen)  # Whoever forks polls `exit_code`.
        try:
            self._process.wait(_STOP_SECONDS if is_stopping else None)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


class _Forked:
    """A copy of this process, with as much of Popen's interface as a Child needs."""

    def __init__(self, job: Job, answer: Path) -> None:
        def work() -> None:
            # A terminal's signals reach the parent too, which passes them on as SIGTERM.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            sys.exit(_work(job, answer))

        self._process = multiprocessing.get_context("fork").Process(target=work)
        self._process.start()
        self.terminate = self._process.terminate

    def poll(self) -> int | None:
        return self._process.exitcode


def _work(job: Job, answer: Path) -> int:
    def send(outcome: Outcome) -> None:
        with contextlib.suppress(OSError), answer.open("r+b") as file:
            file.write(pickle.dumps(outcome))

    try:
        audit = job.open()
    except LinkspiderError as error:
        held_by = getattr(error, "run", None)
        send(Outcome(error.exit_code, None, [str(error)], type(error), held_by))
        return error.exit_code
    if job.answers_at_start:
        send(Outcome(0, audit.run))
        return job.run(audit)
    exit_code = job.run(audit)
    send(Outcome(exit_code, audit.run, audit.errors))
    return exit_code


def main() -> int:
    return _work(*pickle.load(sys.stdin.buffer))


if __name__ == "__main__":
    # Only under its own name does this module have the classes that the parent can unpickle.
    from linkspider.app import child

    sys.exit(child.main())
