"""`scrapy crawl`, with the audit's exit codes. Scrapy's own exits 0 whatever happened."""

from __future__ import annotations

import argparse

from scrapy.commands import crawl

from linkspider.crawl import running


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        # Scrapy would keep only the last of a repeated -a.
        self._arguments: dict[str, list[str]] = {}
        for pair in opts.spargs:
            name, _, value = pair.partition("=")
            self._arguments.setdefault(name, []).append(value)
        super().process_options(args, opts)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if args != ["links"]:
            super().run(args, opts)
            return
        process = self.crawler_process
        assert process is not None
        self.exitcode = running.run(process, process.create_crawler("links"), self._arguments)
