"""`scrapy crawl` and `scrapy runspider`, with the audit's exit codes for our spiders.

Scrapy imports these for every command in any project, so they import the rest only when used.
"""
