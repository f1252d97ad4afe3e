"""What the audit, a worker and Redis can each do in a second of their own processor time."""

import contextlib
import subprocess
import sys
from statistics import median

from measuring import audit, cpu_seconds
from nginx import free_port, serving, wait_for
from scale import generated

PAGES = 40_000
# The audit's rate is measured against one process's, so that the machine's speed cancels out.
# It also drifts within one turn, so the median of several counts.
LEAST_GAIN, TURNS = 1.4, 7
FLAGS = ["--scope=host", "--external=skip", "--per-host=64"]


@contextlib.contextmanager
def running(*command):
    """Give the id of a process that is killed on the way out."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process.pid
        finally:
            process.kill()


def take_turn(url):
    """Audit alone and then with a worker. Return the counts, the rates and both wall times."""
    port = free_port()
    redis = f"redis://127.0.0.1:{port}"
    alone, expected, _ = audit(url, *FLAGS)
    with running(
        "redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""
    ) as server:
        wait_for(port)
        with running(sys.executable, "-m", "linkspider", "worker", "--redis", redis) as worker:
            cost, counts, _ = audit(url, *FLAGS, f"--redis={redis}", "--workers=0")
            seconds = {
                "alone": alone.cpu,
                "audit": cost.cpu,
                "worker": cpu_seconds(worker),
                "Redis": cpu_seconds(server),
            }
    if counts != expected:
        sys.exit(f"the answers differ: {counts} with a worker, and {expected} without")
    rates = {part: counts["pages"] / spent for part, spent in seconds.items()}
    return counts, rates, (alone.seconds, cost.seconds)


def compare(name, url):
    """Print the medians, and return those of the audit's rate and of its gain."""
    (counts, *_), turns, times = zip(*(take_turn(url) for _ in range(TURNS)), strict=True)
    rates = {part: median(turn[part] for turn in turns) for part in turns[0]}
    alone, with_worker = map(median, zip(*times, strict=True))
    gains = [turn["audit"] / turn["alone"] for turn in turns]
    print(f"{name}: {counts['pages']:,} pages, {counts['links'] / counts['pages']:.0f} links each")
    print(f"  wall time: {alone:.1f} s alone, {with_worker:.1f} s with one worker")
    print("  pages a CPU second:", ", ".join(f"{part} {rate:,.0f}" for part, rate in rates.items()))
    print("  the audit's rate over one process's:", ", ".join(f"{gain:.2f}" for gain in gains))
    return rates["audit"], median(gains)


if __name__ == "__main__":
    with generated("graph", PAGES) as url:
        ceiling, gain = compare("generated", url)
    with serving("/usr/share/doc/python3.11/html") as (url, _):
        compare("python3.11-doc", url)
    print(
        f"the audit's ceiling is {ceiling:,.0f} pages a second, {gain:.2f} times one process's rate"
        f" (under {LEAST_GAIN} is a regression)"
    )
    sys.exit(gain < LEAST_GAIN)
