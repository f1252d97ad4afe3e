"""`scrapy runspider`."""

from scrapy.commands import runspider

from linkspider.crawl.exit_codes import AuditingCommand


class Command(AuditingCommand, runspider.Command):
    pass
