"""Audits several sites at a time, each in a process of its own, so that none can stop another."""

from __future__ import annotations

import signal
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from linkspider.app import runner
from linkspider.app.child import POLL_SECONDS, Child, Job, Outcome
from linkspider.core import urls
from linkspider.options import Options
from linkspider.runtime import hangup

if TYPE_CHECKING:
    from linkspider.audit.audit import Audit


@dataclass
class SiteJob(Job):
    """Audits one of the sites, and prints nothing."""

    options: Options

    def open(self) -> Audit:
        audit = runner.open_audit(replace(self.options, quiet=True))
        # A terminal's Ctrl-C reaches the parent too, and a second signal would end this at once.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        audit.run.options["quiet"], audit.is_one_of_many = self.options.quiet, True
        return audit

    def run(self, audit: Audit) -> int:
        return runner.run(audit, LINKSPIDER_SUMMARY=False, LOGSTATS_INTERVAL=0)


class _Running(NamedTuple):
    """An audit's process, with the host names that it keeps to itself."""

    child: Child
    hosts: set[str]


def audit_all(sites: Sequence[Options], jobs: int, on_end: Callable[[str, Outcome], None]) -> None:
    """Audit each site. Those that share a host name run in turn, so that its limits hold."""
    waiting = [(options, _host_names(options)) for options in sites]
    running: dict[str, _Running] = {}  # by site
    is_stopping = False

    def stop(*_: object) -> None:
        nonlocal is_stopping
        is_stopping = True
        for each in running.values():
            each.child.terminate()

    hangup.on_hangup(stop)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    # Importing these costs more than auditing a small site, so the children inherit them.
    import linkspider.extract.response_bodies
    import linkspider.spiders.links  # noqa: F401

    while running or (waiting and not is_stopping):
        for options, hosts in list(waiting):
            if len(running) >= jobs or is_stopping:
                break
            if all(hosts.isdisjoint(each.hosts) for each in running.values()):
                waiting.remove((options, hosts))
                running[options.site] = _Running(Child(SiteJob(options), may_fork=True), hosts)
        time.sleep(POLL_SECONDS)
        for site, (child, _) in list(running.items()):
            if child.exit_code is not None:
                del running[site]
                cause = f"its process ended with code {child.exit_code}; run it again to resume"
                on_end(site, child.outcome() or Outcome(3, None, [cause]))
    for options, _ in waiting:
        on_end(options.site, Outcome(3, None, ["it was not audited, as the command was stopped"]))


def _host_names(options: Options) -> set[str]:
    """Return the names with no port, as one machine may well serve them all."""
    hosts = [*(urls.host(url) for url in options.seed_urls), *options.allow_domains]
    return {urls.without_www(urls.split_host(host)[0]) for host in hosts if host}
