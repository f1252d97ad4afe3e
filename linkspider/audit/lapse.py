"""Credentials that the user brought, which may stop working part-way and cannot be renewed."""

from __future__ import annotations

from collections.abc import Callable

from linkspider.audit import errands
from linkspider.audit.errands import Errand
from linkspider.audit.policy import Policy
from linkspider.audit.sign_in import SIGNED_OUT_STATUSES
from linkspider.core import redirects, urls
from linkspider.core.records import Kind, Visit
from linkspider.frontier.layers import Frontier


class Lapse:
    def __init__(
        self, policy: Policy, frontier: Frontier, stop: Callable[[str, str], None]
    ) -> None:
        self._policy, self._frontier, self._stop = policy, frontier, stop
        self._names = [] if policy.options.login_url else policy.options.credentials()
        self._refusing: set[str] = set()  # hosts

    def note(self, visit: Visit) -> None:
        if self._names and _turns_away(visit):
            host = urls.host(visit.url)
            if self._policy.is_internal(host):
                self._refusing.add(host)

    def check(self, working_seeds: list[str]) -> None:
        """Where a page turned us away, ask a seed that had let us in."""
        for host, seed in {urls.host(seed): seed for seed in working_seeds}.items():
            if host in self._refusing and not redirects.is_sign_in(seed):
                errands.advance(self._ask(seed), self._frontier)
        self._refusing.clear()

    def _ask(self, seed: str) -> Errand[None]:
        answers = yield from errands.chase(self._policy, Kind.LOGIN, seed)
        last = answers[-1].visit
        if last.status in SIGNED_OUT_STATUSES or (last.status and redirects.is_sign_in(last.url)):
            names = " and ".join(self._names)
            self._stop("login_failed", f"{names} stopped working part-way: {seed} asks to sign in")


def _turns_away(visit: Visit) -> bool:
    target = urls.parse(visit.location) if visit.location else None
    return visit.status in SIGNED_OUT_STATUSES or (
        target is not None and urls.is_web(target) and redirects.is_sign_in(target)
    )
