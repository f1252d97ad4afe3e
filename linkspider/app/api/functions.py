"""`check` and `stream`, which run an audit from a program.

Each audit runs in a process of its own, so the caller's logging, signals and loop are untouched.
Results come back through files in a temporary folder, so a slow reader costs no memory and
cannot hold up a request.
"""

import asyncio
import contextlib
import json
import os
import re
import tempfile
from collections.abc import AsyncGenerator, Iterable, Iterator
from datetime import timedelta
from pathlib import Path

from linkspider.app.api.job import ApiJob
from linkspider.app.child import POLL_SECONDS, Child, Outcome
from linkspider.core.errors import IncompleteAudit, LinkspiderError, UsageError
from linkspider.core.report_types import Report, Result, to_report

Seed = str | os.PathLike[str]


def check(seed: Seed | Iterable[Seed] | None = None, **options: object) -> Report:
    """Audit a site or a folder. The options are the command's, with underscores.

    Raise UsageError for a bad option, and LinkspiderError if the audit cannot start or a report
    cannot be written. An audit that starts and cannot finish says so in `run.state`.
    """
    with _started(seed, options, streams=False) as (child, output):
        child.wait()
        exit_code = _outcome(child, output).exit_code
        return to_report(output.read_bytes(), exit_code)


async def stream(
    seed: Seed | Iterable[Seed] | None = None, **options: object
) -> AsyncGenerator[Result, None]:
    """Yield each URL's result as soon as it is final. Leaving early stops the audit.

    Raise as `check` does, and IncompleteAudit after the last result if the audit did not finish.
    """
    with _started(seed, options, streams=True) as (child, output):
        try:
            with output.open("rb") as rows:
                line, has_ended = b"", False
                while True:
                    line += rows.readline()
                    if line.endswith(b"\n"):
                        yield Result(**json.loads(line))
                        line = b""
                        await asyncio.sleep(0)
                    elif has_ended:
                        break
                    elif not (has_ended := child.exit_code is not None):
                        await asyncio.sleep(POLL_SECONDS)
        finally:
            child.hang_up()
            await asyncio.to_thread(child.wait, is_stopping=True)
        if (run := _outcome(child, output).run) and run.reason:
            raise IncompleteAudit(run.reason, run.detail or "")


@contextlib.contextmanager
def _started(
    seed: object, options: dict[str, object], streams: bool
) -> Iterator[tuple[Child, Path]]:
    if isinstance(pairs := options.get("remap"), list | tuple | dict):
        each = pairs.items() if isinstance(pairs, dict) else pairs
        options["remap"] = [one if isinstance(one, str) else " ".join(one) for one in each]
    # Plain values need none of the caller's classes in the child.
    arguments = json.loads(json.dumps({"seed": seed, **options}, default=_as_json))
    with tempfile.TemporaryDirectory(prefix="linkspider-") as folder:
        output = Path(folder, "output.json")
        output.touch()
        with output.with_name("log").open("wb") as log:
            child = Child(ApiJob(arguments, output, streams), log)
        try:
            yield child, output
        finally:
            child.hang_up()
            child.wait(is_stopping=True)
            child.close()


def _outcome(child: Child, output: Path) -> Outcome:
    if (outcome := child.outcome()) is None:
        log = output.with_name("log").read_text(errors="replace")[-2000:]
        raise LinkspiderError(f"the audit's process ended with no result\n{log}".strip())
    if outcome.messages and outcome.exit_code >= UsageError.exit_code:
        is_usage = outcome.exit_code == UsageError.exit_code
        raise (UsageError if is_usage else LinkspiderError)("; ".join(outcome.messages))
    return outcome


def _as_json(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    if isinstance(value, re.Pattern):
        flags = "".join(flag for flag in "imsx" if value.flags & getattr(re, flag.upper()))
        return f"(?{flags}){value.pattern}" if flags else value.pattern
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise UsageError(f"an option cannot take a value of type {type(value).__name__}")
