"""Everything that can be found wrong before the first request."""

from __future__ import annotations

import contextlib
import sys
from dataclasses import replace
from pathlib import Path

from linkspider import plugins
from linkspider.core.errors import LinkspiderError, UsageError
from linkspider.core.records import Setup
from linkspider.fetch.proxies import Proxies
from linkspider.options import Options
from linkspider.options.loading import home
from linkspider.reports import files
from linkspider.visit import abilities, browser

# The store, the reports, the event loop and Python's own.
_OTHER_FILES = 30
# For each request in flight: its socket, a second try at connecting, and one that lies idle.
_FILES_PER_REQUEST = 3


def check_paths(options: Options) -> None:
    for path in options.report:
        files.check(path)
        if path.resolve() == options.db.resolve():
            raise UsageError(f"{path} cannot be both a report and the store")
    folder = options.db.parent
    try:
        if folder == home():
            folder.mkdir(parents=True, exist_ok=True)
        if not folder.is_dir():
            raise UsageError(f"cannot write the store {options.db}: there is no folder {folder}")
        if options.db.exists() and not options.db.is_file():
            raise UsageError(f"cannot write the store {options.db}: it is not a plain file")
    except OSError as error:
        raise UsageError(f"cannot write the store {options.db}: {error.strerror}") from error


def setup(options: Options) -> Setup:
    Proxies.here(options.proxy)
    if options.redis:
        from linkspider.cluster import connection

        connection.check(options.redis)
    authorities = _authorities(options.ca_file) if options.ca_file else None
    # With no worker of its own, an audit that uses Redis needs no browser here.
    if options.render and (options.workers or not options.redis) and (lack := browser.lack()):
        raise UsageError(lack)
    return Setup(
        options.timeout,
        authorities,
        options.insecure,
        options.proxy,
        options.tabs * options.render,
        abilities.reads_documents(),
        plugins.installed().readers,
    )


def _authorities(path: Path) -> str:
    import ssl

    try:
        text = path.read_text("ascii", "ignore")
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text)
    except (ssl.SSLError, ValueError):
        raise UsageError(f"ca_file: cannot read {path}: it holds no PEM certificate") from None
    except OSError as error:
        raise UsageError(f"ca_file: cannot read {path}: {error.strerror}") from error
    return text


def fit_to_open_files(options: Options) -> tuple[Options, str | None]:
    """Raise the limit on open files if need be. Failing that, lower the concurrency and say so."""
    if sys.platform == "win32":
        return options, None
    import resource

    limit, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = _OTHER_FILES + _FILES_PER_REQUEST * options.concurrency
    if 0 <= limit < needed:
        with contextlib.suppress(ValueError, OSError):
            raised = needed if most < 0 else min(needed, most)
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, most))
            limit = raised
    if not 0 <= limit < needed:
        return options, None
    fits = (limit - _OTHER_FILES) // _FILES_PER_REQUEST
    if fits < 1:
        raise LinkspiderError(
            f"too few file descriptors: {limit} may be open; raise ulimit -n to {needed}"
        )
    notice = f"Only {limit} file descriptors may be open (ulimit -n), so concurrency is {fits}."
    return replace(options, concurrency=fits), notice
