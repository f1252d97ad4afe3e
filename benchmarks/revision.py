"""This checkout beside an earlier commit: revision.py COMMIT [SITE...].

Both audit each site in turn: served, or from disk if its name ends in "-disk". It exits 1 if their
reports differ in anything but times and ids, or if a target against that commit is missed.
If that commit needs other libraries, name a Python that has them in EARLIER_PYTHON.
"""

import compileall
import contextlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from measuring import isolate, measure
from nginx import SITES, serving

ROOT = Path(__file__).parents[1]
EARLIER_PYTHON = os.environ.get("EARLIER_PYTHON", sys.executable)
TURNS, GRAPHS = 25, 12
# A site gets no further turn once the earlier commit has taken this long. One turn's ratio varies
# by a tenth, and the served sites are near their targets, so they get more turns.
SERVED_SECONDS, DISK_SECONDS = 450, 60
# The most that our time may be of a commit's.
TARGETS = {"4143ca6": {"rust": 0.8, "rust-disk": 0.2, "python": 0.85, "python-disk": 0.45}}
VARYING = {"id", "started", "finished", "options", "first_seen", "elapsed_ms", "checked_at"}


def export(commit, folder):
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)


def audit(checkout, seed, *flags):
    """Return the cost and the reports. Python imports the package from its working folder."""
    with tempfile.TemporaryDirectory() as name:
        report = Path(name, "r.json")
        python = sys.executable if checkout == ROOT else EARLIER_PYTHON
        command = [python, "-m", "linkspider", "check", seed, "--external=skip", *flags]
        command += ["--per-host=16", f"--db={name}/a.db", f"--report={report},{report}l"]
        cost = measure(command, allowed=(0, 1), cwd=checkout)
        rows = list(map(json.loads, Path(f"{report}l").read_text().splitlines()))
        return cost, json.loads(report.read_text()) | {"rows": rows}


def differences(old, new, path=""):
    """Yield what the new report has lost or changed. It may add fields."""
    if isinstance(old, dict):
        # A finding's id is the same in every run, and a run's is not.
        for key in old.keys() - (VARYING if path == "/run" else VARYING - {"id"}):
            yield from differences(old[key], new.get(key), f"{path}/{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for n, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{path}/{n}")
    elif old != new:
        yield f"{path}: {str(old)[:100]} became {str(new)[:100]}"


def compare(name, earlier, seed, turns, *flags, target=None):
    runs, most_seconds = [], DISK_SECONDS if name.endswith("-disk") else SERVED_SECONDS
    while len(runs) < turns and sum(run[0][0].seconds for run in runs) < most_seconds:
        runs.append([audit(checkout, seed, *flags) for checkout in (earlier, ROOT)])
    (_, old), (_, new) = runs[-1]
    found = list(differences(old, new))
    before, after = (
        [median(each) for each in zip(*(run[side][0] for run in runs), strict=True)]
        for side in (0, 1)
    )
    # The machine's speed drifts, so each turn is compared with the one beside it.
    ratios = sorted(ours.seconds / theirs.seconds for (theirs, _), (ours, _) in runs)
    print(
        f"{name:12}{len(new['rows']):7,} URLs, {len(found)} differences;"
        f" {after[0]:.2f} s against {before[0]:.2f} s, which is {median(ratios):.2f} of its time"
        f" ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        f" and {after[1] / before[1]:.2f} of its CPU; {after[2]:.0f} MB against {before[2]:.0f} MB;"
        f" {len(runs)} turns" + (f" (target: {target})" if target else ""),
        *found[:10],
        sep="\n  ",
        flush=True,
    )
    return bool(found) or (target is not None and median(ratios) > target)


def compare_graphs(earlier):
    sys.path.insert(0, str(ROOT / "tests"))
    from harness.graphs import Graph
    from harness.server import Server

    for seed in range(GRAPHS):
        bound = ([], ["--max-depth=4"], ["--max-pages=70"])[seed % 3]
        site = Server(otherwise=Graph(seed, size=200, delay=0.01).answer)
        with contextlib.ExitStack() as stack:
            stack.callback(site.stop)
            yield compare(f"graph {seed}", earlier, site.url, 1, *bound)


def main(commit, *names):
    isolate()
    differ = []
    with tempfile.TemporaryDirectory() as earlier:
        export(commit, earlier)
        for checkout in (earlier, ROOT):
            compileall.compile_dir(Path(checkout, "linkspider"), quiet=1)
        for name in names or ["graphs", *SITES, "python-disk", "rust-disk"]:
            target = TARGETS.get(commit[:7], {}).get(name)
            if name == "graphs":
                differ += compare_graphs(earlier)
            elif name.endswith("-disk"):
                folder = SITES[name.removesuffix("-disk")]
                differ.append(compare(name, earlier, folder, TURNS, target=target))
            else:
                with serving(SITES[name]) as (url, _):
                    differ.append(compare(name, earlier, url, TURNS, target=target))
    return any(differ)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
