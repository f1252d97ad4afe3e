"""Pieces redirect chains together from the rows of their hops."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from linkspider.core import limits, redirects, urls
from linkspider.core.redirects import Hop
from linkspider.core.verdicts import Outcome, Reason, Verdict
from linkspider.store.run_store import RunStore


@dataclass(slots=True)
class Chain:
    """Where a URL's redirects lead."""

    hops: list[Hop]  # from the first URL to the last
    end: Outcome | None = None  # the last URL's own outcome, or None while it is queued
    final_id: int | None = None
    has_fragment: bool = False  # A Location named a fragment, which replaces the link's.
    needs_replay: bool = False  # It loops or sets a cookie, so its hops may depend on each other.


def trace(store: RunStore, url_id: int) -> Chain:
    chain, passed, is_at_limit = Chain([]), set(), False
    while True:
        row = store.redirects.hop(url_id)
        chain.hops.append(Hop(row.url, row.status))
        is_too_long = row.location_id and len(chain.hops) > limits.REDIRECTS
        # The middle of an endless chain is nearer than that to where we stopped following it.
        if url_id in passed or is_too_long or (is_at_limit and row.hops is None):
            chain.needs_replay |= url_id in passed
            chain.end = redirects.endless(chain.hops)
            return chain
        if row.is_replayed or row.location_id is None:
            if row.verdict:
                reason = Reason(row.reason) if row.reason else None
                chain.end = Outcome(Verdict(row.verdict), reason, row.detail)
            chain.final_id = row.final_id if row.is_replayed else url_id
            if row.is_replayed:
                chain.hops += map(Hop._make, json.loads(row.chain))
                chain.has_fragment |= bool(row.chain_has_fragment)
            if store.run.saved.is_signed_in and _stays_on_site(chain):
                chain.needs_replay = False  # Its first URL may be an action, and would act twice.
            return chain
        chain.has_fragment |= bool(row.has_fragment)
        chain.needs_replay |= bool(row.sets_cookie)
        passed.add(url_id)
        url_id, is_at_limit = row.location_id, (row.hops or 0) >= limits.REDIRECTS


def _stays_on_site(chain: Chain) -> bool:
    first = chain.hops[0].url
    return all(urls.is_web(hop.url) and urls.same_site(first, hop.url) for hop in chain.hops)


def to_replay(store: RunStore) -> Iterator[tuple[int, str]]:
    """Yield the id and URL of each linked redirect whose chain must be requested on its own."""
    for url_id in store.redirects.unreplayed(only_linked=True):
        chain = trace(store, url_id)
        if chain.needs_replay:
            yield url_id, chain.hops[0].url


def judge_all(store: RunStore) -> None:
    """Give each redirect the verdict of its chain's end."""
    for url_id in store.redirects.unreplayed():
        chain, outcome = trace(store, url_id), Outcome(Verdict.REDIRECT)
        # A loop that was never replayed may yet be a cookie's doing.
        is_undecided = chain.needs_replay and store.redirects.hop(url_id).hops == 0
        if chain.end and not is_undecided:
            outcome = redirects.judge_chain(chain.hops, chain.end)
        store.redirects.set_chain(
            url_id, outcome, chain.hops[1:], chain.final_id, chain.has_fragment
        )
