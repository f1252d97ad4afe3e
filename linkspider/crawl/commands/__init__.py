"""Scrapy commands, named by COMMANDS_MODULE."""
