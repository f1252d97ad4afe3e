"""`linkspider worker` fetches for the audits on a Redis."""

import argparse

_OPTIONS = {
    "redis": ("URL", "the Redis, or env:NAME or file:PATH (default: LINKSPIDER_REDIS)"),
    "concurrency": ("N", "requests in flight (default: 64)"),
    "metrics": ("[ADDRESS:]PORT", "serve Prometheus metrics there"),
    "browser": ("PATH", "the Chromium, Chrome or Edge program, for audits with render"),
    "only": ("AUDIT", argparse.SUPPRESS),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Fetch pages for any audit that uses this Redis, until stopped."
    for name, (metavar, help) in _OPTIONS.items():
        parser.add_argument(f"--{name}", metavar=metavar, help=help)
    parser.add_argument("-v", "--verbose", action="store_true", help="log each request")


def run(parsed: argparse.Namespace) -> int:
    from linkspider.app import runner
    from linkspider.crawl.distributed import worker_startup
    from linkspider.spiders.worker import WorkerSpider

    arguments = {name: value for name in _OPTIONS if (value := getattr(parsed, name)) is not None}
    settings = {"LOG_LEVEL": "DEBUG"} if parsed.verbose else {}
    process = runner.new_process(**settings)
    return worker_startup.run(process, process.create_crawler(WorkerSpider), arguments)
