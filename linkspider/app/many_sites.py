"""Audits several sites at a time, each in a process of its own, so that none can stop another."""

from __future__ import annotations

import multiprocessing
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple

from linkspider.core import urls
from linkspider.core.errors import LinkspiderError
from linkspider.options import Options
from linkspider.runtime import hangup
from linkspider.store.runs import Run

_PRELOADED = [
    "linkspider.app.runner",
    "linkspider.spiders.links",
    "linkspider.extract.response_bodies",
]


class Outcome(NamedTuple):
    """How one site's audit ended. It has no run if it could not start."""

    site: str
    exit_code: int
    run: Run | None = None
    messages: Sequence[str] = ()


class _Running(NamedTuple):
    """An audit's process, with the host names that it keeps to itself."""

    site: str
    process: BaseProcess
    hosts: set[str]


def audit_all(sites: Sequence[Options], jobs: int, on_end: Callable[[Outcome], None]) -> None:
    """Audit each site. Those that share a host name run in turn, so that its limits hold."""
    context = _process_context()
    waiting = [(options, _host_names(options)) for options in sites]
    running: dict[Any, _Running] = {}  # by the pipe on which each will answer
    is_stopping = False

    def stop(*_: object) -> None:
        nonlocal is_stopping
        is_stopping = True
        for each in running.values():
            each.process.terminate()

    hangup.on_hangup(stop)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    while running or (waiting and not is_stopping):
        for options, hosts in list(waiting):
            is_free = all(hosts.isdisjoint(each.hosts) for each in running.values())
            if is_free and len(running) < jobs and not is_stopping:
                waiting.remove((options, hosts))
                answer, sender = context.Pipe(duplex=False)
                process = context.Process(target=_audit_one, args=(options, sender))
                process.start()
                sender.close()
                running[answer] = _Running(options.site, process, hosts)
        for answer in wait(list(running)) if running else ():
            on_end(_outcome(answer, running.pop(answer)))
    for options, _ in waiting:
        on_end(Outcome(options.site, 3, None, ["it was not audited, as the command was stopped"]))


def _process_context() -> Any:
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    # Importing Scrapy costs more than auditing a small site, so it is done once for all.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)
    return context


def _host_names(options: Options) -> set[str]:
    """Return the names with no port, as one machine may well serve them all."""
    hosts = [*(urls.host(url) for url in options.seed_urls), *options.allow_domains]
    return {urls.without_www(urls.split_host(host)[0]) for host in hosts if host}


def _outcome(answer: Any, ended: _Running) -> Outcome:
    outcome = None
    with answer, suppress(EOFError, OSError):
        outcome = answer.recv()
    ended.process.join()
    cause = f"its process ended with code {ended.process.exitcode}; run it again to resume"
    return outcome or Outcome(ended.site, 3, None, [cause])


def _audit_one(options: Options, answer: Connection) -> None:
    from linkspider.app import runner

    try:
        audit = runner.open_audit(replace(options, quiet=True), shares_cores=True)
    except LinkspiderError as error:
        answer.send(Outcome(options.site, error.exit_code, None, [str(error)]))
        return
    # A terminal's Ctrl-C reaches the parent too, and a second signal would end this at once.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    audit.run.options["quiet"], audit.is_one_of_many = options.quiet, True
    code = runner.run(audit, LINKSPIDER_SUMMARY=False, LOGSTATS_INTERVAL=0)
    with suppress(OSError):  # The parent may have been killed, and the store has everything.
        answer.send(Outcome(options.site, code, audit.run, audit.errors))
