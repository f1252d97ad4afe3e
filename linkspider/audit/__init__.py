"""One audit from start to reports: it hands out Tasks and takes Visits back. No Scrapy."""
