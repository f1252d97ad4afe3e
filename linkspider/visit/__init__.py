"""Carrying out a Task, in the audit's own process or in a worker. No Scrapy."""
