"""linkspider beside a stock CrawlSpider with the same limits, on Python's documentation."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from measuring import Cost, audit, measure
from nginx import serving

SITE = "/usr/share/doc/python3.11/html"
ROUNDS, CONNECTIONS = 3, 16
LEAST_RATIO, MOST_MEGABYTES = 6, 150


def run_stock(url):
    settings = {
        "CONCURRENT_REQUESTS": CONNECTIONS,
        "CONCURRENT_REQUESTS_PER_DOMAIN": CONNECTIONS,
        "HTTPERROR_ALLOW_ALL": True,
        "LOG_LEVEL": "WARNING",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }
    with tempfile.TemporaryDirectory() as folder:
        feed, spider = Path(folder, "feed.json"), Path(__file__).with_name("stock_spider.py")
        command = [
            sys.executable,
            "-m",
            "scrapy",
            "runspider",
            spider,
            "-a",
            f"seed={url}",
            "-O",
            feed,
        ]
        # From an empty folder, so that this project's settings do not apply.
        cost = measure(
            command + [f"--set={name}={value}" for name, value in settings.items()], cwd=folder
        )
        rows = {row["url"].partition("#")[0]: row["status"] for row in json.loads(feed.read_text())}
        return cost, len(rows), sum(status >= 400 for status in rows.values())


def run_ours(url):
    limits = [f"--concurrency={CONNECTIONS}", f"--per-host={CONNECTIONS}"]
    cost, counts, _ = audit(url, "--external=skip", *limits)
    return cost, counts["urls"] - counts["skipped"], counts["broken"] + counts["missing_fragments"]


def main():
    with serving(SITE) as (url, _):
        rounds = [(run_ours(url), run_stock(url)) for _ in range(ROUNDS)]
    medians = []
    for name, runs in zip(
        ("linkspider", "stock CrawlSpider"), zip(*rounds, strict=True), strict=True
    ):
        cost = Cost(*map(median, zip(*(run[0] for run in runs), strict=True)))
        medians.append(cost)
        print(
            f"{name:18} {cost.seconds:5.1f} s {cost.cpu:5.1f} s CPU {cost.megabytes:4.0f} MB  {runs[0][1]} URLs, {runs[0][2]} dead"
        )
    ratio = medians[1].seconds / medians[0].seconds
    print(f"{ratio:.1f} times as fast (target: {LEAST_RATIO}, within {MOST_MEGABYTES} MB)")
    return ratio < LEAST_RATIO or medians[0].megabytes > MOST_MEGABYTES


if __name__ == "__main__":
    sys.exit(main())
