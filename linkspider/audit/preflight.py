"""Everything that can be found wrong before the first request."""

from __future__ import annotations

from pathlib import Path

from linkspider import plugins
from linkspider.core.errors import UsageError
from linkspider.core.records import Setup
from linkspider.fetch.proxies import Proxies
from linkspider.options import Options
from linkspider.options.loading import home
from linkspider.reports import files
from linkspider.visit import abilities, browser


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
