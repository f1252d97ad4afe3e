"""Profiles for scrapy.cfg and Scrapyd. They hold values only; the add-on does the wiring."""
