"""What `linkspider check` imports, for the process from which preloaded.py forks."""

import linkspider.app.cli.check
import linkspider.app.runner
import linkspider.audit.audit
import linkspider.extract.response_bodies
from linkspider.app import scrapy_import

with scrapy_import.deferring_unused_parts():
    import linkspider.spiders.links  # noqa: F401
