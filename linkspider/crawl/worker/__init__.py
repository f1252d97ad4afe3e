"""The worker's adapters: scrapy-redis's scheduler and queue, made safe for leases."""
