"""Running a command for its wall time, processor time and peak memory."""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import linkspider


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def measure(command, allowed=(0,), cwd=None):
    started = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in allowed:
        sys.exit(f"exit {process.returncode} from {' '.join(map(str, command))}")
    return Cost(
        time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def audit(url, *flags):
    """With a fresh store and both reports. Gives the cost, the counts and the store's megabytes."""
    compileall.compile_dir(Path(linkspider.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as name:
        db, report = Path(name, "a.db"), Path(name, "r.json")
        command = [sys.executable, "-m", "linkspider", "check", url, "--db", db, *flags]
        cost = measure([*command, "--report", f"{report},{report}l"], allowed=(0, 1))
        with report.open() as file:  # only its start, as the findings may be huge
            start = file.read(20_000).partition(',\n  "findings"')[0]
        return cost, json.loads(start + "}")["run"]["counts"], db.stat().st_size / 2**20
