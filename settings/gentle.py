"""The profile for other people's sites: one request at a time to each host, a second apart."""

from settings.default import *  # noqa: F403

CONCURRENT_REQUESTS = 16
CONCURRENT_REQUESTS_PER_DOMAIN = 1
DOWNLOAD_DELAY = 1.0
