"""What a second audit of an unchanged site costs, on Python's documentation."""

import json
import sys
import tempfile
from pathlib import Path

from measuring import measure
from nginx import serving
from stock import SITE

MOST_BYTES, MOST_GROWTH = 0.05, 0.2


def main():
    sent, stored, found = [], [], []
    with serving(SITE) as (url, log), tempfile.TemporaryDirectory() as folder:
        db, report = Path(folder, "a.db"), Path(folder, "r.json")
        command = [sys.executable, "-m", "linkspider", "check", url, "--external=skip"]
        for name in ("first", "second"):
            cost = measure([*command, "--db", db, "--report", report], allowed=(1,))
            sent.append(sum(map(int, log.read_text().split())) - sum(sent))
            stored.append(db.stat().st_size)
            found.append([f | {"change": None} for f in json.loads(report.read_text())["findings"]])
            print(
                f"{name:6} {cost.seconds:4.1f} s, {sent[-1]:10,} bytes sent, store {stored[-1]:9,} bytes"
            )
    share, growth, same = sent[1] / sent[0], stored[1] / stored[0] - 1, found[0] == found[1]
    print(
        f"{share:.2%} of the bytes (target: {MOST_BYTES:.0%}), store {growth:+.1%} (target: {MOST_GROWTH:.0%})"
    )
    print("the same findings" if same else "different findings")
    return share >= MOST_BYTES or growth >= MOST_GROWTH or not same


if __name__ == "__main__":
    sys.exit(main())
