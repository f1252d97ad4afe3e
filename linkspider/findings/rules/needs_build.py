"""Links in a generator's sources that only its output can judge."""

from collections.abc import Iterator

from linkspider.core.verdicts import Reason
from linkspider.findings.rules.base import Candidate, Crawl, HeldAs
from linkspider.findings.rules.failed_link import FailedLink


class NeedsBuild(FailedLink):
    """local/build_doubts.py doubts a file, and missing_fragment.py an anchor."""

    reasons, held_as = (Reason.NEEDS_BUILD,), HeldAs.FRAGMENT

    def candidates(self, crawl: Crawl) -> Iterator[Candidate]:
        return super().candidates(crawl) if crawl.local else iter(())
