"""Thin adapters between Scrapy and the audit."""

from linkspider.crawl.addon import Addon

__all__ = ["Addon"]
