"""Records and rules. No I/O, no clock, no Scrapy."""
