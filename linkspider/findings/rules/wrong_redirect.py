"""Entries of a redirect map that do not end, working, where the map says."""

from collections.abc import Iterator
from urllib.parse import unquote

from linkspider.core import redirects
from linkspider.core.masks import Masks
from linkspider.core.verdicts import Verdict, status_line
from linkspider.findings.rules.base import Candidate, Crawl, FindingRule
from linkspider.store.finding_queries import Row
from linkspider.store.runs import Run

WRONG_REDIRECT = "wrong_redirect"


class WrongRedirect(FindingRule):
    """An entry that could not be verified is left to the rule for failed links."""

    reasons = (WRONG_REDIRECT,)

    def applies(self, run: Run) -> bool:
        return run.saved.is_redirect_map

    def candidates(self, crawl: Crawl) -> Iterator[Candidate]:
        expected = {seed.url: seed.entry.expected for seed in crawl.options.seed if seed.entry}
        for row in crawl.store.evidence.seeds():
            if row.url in expected and (flaw := why_wrong(row, expected[row.url])):
                outcome = (Verdict.BROKEN, WRONG_REDIRECT, row.hops[-1].status, flaw, row.chain)
                yield Candidate(row.url, row.url_id, row.internal, *outcome)


def why_wrong(row: Row, expected: str) -> str | None:
    """Return what is wrong with the entry, or None if it is right or cannot be judged."""
    hops = row.hops
    if row.verdict not in (Verdict.OK, Verdict.BROKEN):
        return None
    places = [unquote(hop.url) for hop in hops]
    ends_there = places[-1] in (unquote(expected), unquote(Masks().hide(expected)))
    if ends_there and row.verdict == Verdict.OK:
        return None
    end = row.detail if row.verdict == Verdict.BROKEN else status_line(hops[-1].status or 0)
    if ends_there:
        return f"it leads to {expected}, but that fails: {end}"
    if len(hops) == 1:
        return f"it should lead to {expected}, but does not redirect: {end}"
    verb = "goes on from there" if unquote(expected) in places[1:] else "goes elsewhere"
    return f"it should end at {expected}, but {verb}: {redirects.describe(hops)} ({end})"
