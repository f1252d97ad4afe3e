"""`scrapy crawl`."""

import argparse

from scrapy.commands import crawl
from scrapy.exceptions import UsageError
from scrapy.utils.project import inside_project

from linkspider.crawl.exit_codes import AuditingCommand


class Command(AuditingCommand, crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        # Scrapy does not check `requires_project` for a command from an entry point.
        if not inside_project():
            raise UsageError("the crawl command is only available from within a project")
        super().process_options(args, opts)
