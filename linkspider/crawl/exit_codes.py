"""What our `scrapy crawl` and `scrapy runspider` add to Scrapy's: an audit's exit code."""

import argparse
import logging
import sys

from scrapy import Spider
from scrapy.crawler import CrawlerProcessBase

from linkspider.crawl.addon import UsesAddon
from linkspider.crawl.scrapy_api import RunningCommand
from linkspider.runtime import standard_streams

logger = logging.getLogger(__name__)


class AuditingCommand(RunningCommand):
    """Takes over once Scrapy's command has found a spider, and only if that spider is ours."""

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        standard_streams.open_missing()  # Scrapy opens its log and its event loop next.
        self._arguments = _arguments_of(opts.spargs)
        super().process_options(args, opts)

    def run_if_ours(self, spider: type[Spider] | str) -> bool:
        process = self.crawler_process
        assert process is not None
        if isinstance(spider, str) and spider in process.spider_loader.list():
            spider = process.spider_loader.load(spider)
        if isinstance(spider, str) or not issubclass(spider, UsesAddon):
            return False
        self.exitcode = _run(process, spider, self._arguments)
        return True


def _arguments_of(pairs: list[str]) -> dict[str, str | list[str]]:
    """Read the values of -a. Scrapy would keep only the last of a name that is repeated."""
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, _, value = pair.partition("=")
        values.setdefault(name, []).append(value)
    return {name: given if given[1:] else given[0] for name, given in values.items()}


def _run(
    process: CrawlerProcessBase, spider: type[Spider], arguments: dict[str, str | list[str]]
) -> int:
    """Run one of our spiders, and return the exit code."""
    from linkspider.app import runner
    from linkspider.core.errors import LinkspiderError
    from linkspider.crawl.distributed import worker_startup
    from linkspider.reports import terminal

    standard_streams.ignore_write_errors()
    crawler = process.create_crawler(spider)
    try:
        if hasattr(spider, "rules"):
            return runner.run_crawler(process, crawler, arguments)
        return worker_startup.run(process, crawler, arguments)
    except LinkspiderError as error:
        if crawler.settings.get("LOG_FILE"):
            logger.error("%s", error)
        terminal.write(sys.stderr, f"linkspider: {terminal.plain(str(error))}\n")
        return error.exit_code
