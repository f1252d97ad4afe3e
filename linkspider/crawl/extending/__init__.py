"""Serves what a user adds in a Scrapy project: rules, callbacks, requests, feeds and settings."""
