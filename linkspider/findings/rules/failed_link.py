"""Links whose request failed. core/failures.py gave each its verdict and reason."""

from collections.abc import Iterator

from linkspider.core.verdicts import SKIP_REASONS, Reason, Verdict
from linkspider.findings.rules.base import Candidate, Crawl, FindingRule


class FailedLink(FindingRule):
    """Every broken or unverified URL is a finding. A failed seed needs no page to link it."""

    reasons = tuple(each for each in Reason if each not in (*SKIP_REASONS, Reason.NEEDS_BUILD))

    def candidates(self, crawl: Crawl) -> Iterator[Candidate]:
        for row in crawl.store.evidence.failures(self.reasons):
            if crawl.store.run.saved.is_redirect_map and row.verdict == Verdict.BROKEN:
                continue  # It is a wrong redirect.
            outcome = (row.verdict, row.reason, row.hops[-1].status, row.detail, row.chain)
            yield Candidate(row.url, row.url_id, row.internal, *outcome, stands_alone=row.is_seed)
