"""What this install can read. A worker must match its audit, or the answers would differ."""

from __future__ import annotations

from importlib.util import find_spec

from linkspider import plugins
from linkspider.core.records import Setup
from linkspider.visit import browser


def reads_documents() -> bool:
    return find_spec("pypdf") is not None


def shortfall(setup: Setup) -> str | None:
    own = plugins.installed().readers
    if list(setup.plugins) != own:
        theirs, ours = (", ".join(names) or "none" for names in (setup.plugins, own))
        return f"its plugins are {ours}, and the audit's are {theirs}"
    if setup.documents and not reads_documents():
        return "the audit reads PDFs, which needs linkspider's [documents] extra"
    return browser.lack() if setup.tabs else None
