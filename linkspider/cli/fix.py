"""`linkspider fix`."""

from __future__ import annotations

import argparse
import difflib
import io
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from linkspider.cli import check, stores
from linkspider.cli.parser import Commands
from linkspider.core.errors import LinkspiderError, UsageError
from linkspider.reports import terminal

if TYPE_CHECKING:
    from linkspider.local.selection import Local
    from linkspider.store.views import RunView


def add_to(commands: Commands) -> None:
    parser = commands.add_parser(
        "fix",
        help="replace permanently redirected links in local files",
        usage="linkspider fix FOLDER... [--write] [options]",
        description="Audit local files, and show a diff that replaces each link that has moved.",
    )
    parser.add_argument("--write", action="store_true", help="make the changes")
    check.add_options(parser, "FOLDER", "folders or files")
    parser.set_defaults(run=run)


def run(parsed: argparse.Namespace) -> int:
    import tempfile

    from linkspider.store import reading
    from linkspider.store.views import RunView

    options = check.options_of(parsed)
    if not all(url.startswith("file:") for url in options.seed_urls):
        raise UsageError("fix changes local files, so name a folder or a file, and no URL")
    # In a store of its own, or a scheduled audit would take what this one finds for known.
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "fix.db")
        options = replace(options, db=store, notify=(), baseline=None)
        audit = check.carry_out(options, parsed, LINKSPIDER_SUMMARY=False)
        if audit.run.state != "complete":
            raise LinkspiderError(
                f"the audit is incomplete, so nothing is changed: {audit.run.detail}"
            )
        assert audit.local is not None
        with reading.snapshot(store) as (db, runs):
            return _mend(RunView(db, runs[0]), audit.local, parsed.write)


def _mend(view: RunView, local: Local, writes: bool) -> int:
    from linkspider.local import mending
    from linkspider.local.tree import path_of
    from linkspider.reports.summary import count

    moves, notes = _sort(view)
    changed = total = failed = 0
    for page, of_page in sorted(moves.items()):
        path, name = path_of(page), view.shown(page)
        try:
            old = Path(path).read_bytes()
            # A stylesheet that a page links may be someone else's.
            new, number, left = (
                mending.mended(local.files, page, old, of_page)
                if page in local.pages
                else (old, 0, set(of_page))
            )
            notes += [f"{name}: replace {url} with {of_page[url]} by hand" for url in sorted(left)]
            if not number:
                continue
            if writes:
                mending.write(path, old, new)
        except OSError as error:
            notes.append(f"{name}: not changed: {error.strerror}")
            failed += 1
            continue
        _show_diff(name, old, new)
        changed, total = changed + 1, total + number
    amount = f"{count(total, 'link')} in {count(changed, 'file')}"
    verdict = f"Replaced {amount}." if writes else f"--write would replace {amount}."
    stores.show([*notes, verdict if total else "There is nothing that is safe to replace."])
    return 3 if failed else 0


def _sort(view: RunView) -> tuple[dict[str, dict[str, str]], list[str]]:
    """By page, what is safe to replace. And the guesses, in words."""
    from linkspider.core import redirects

    moves: dict[str, dict[str, str]] = {}
    guesses = []
    for finding in view.findings():
        url, to = finding.record["url"], finding.record["suggestion"]
        is_safe = (
            finding.record["reason"] == "permanent_redirect"
            and not (url.startswith("https:") and to.startswith("http:"))
            and not view.run.options["remap"]
            and not redirects.is_sign_in(to)
            and not _names_a_fragment(
                view, [url, *(hop["url"] for hop in finding.record["redirects"])]
            )
        )
        for source in view.sources(finding) if to else ():
            if is_safe:
                moves.setdefault(source["page"], {})[url] = to
            else:
                where = f"{source['file']}:{source['line']}"
                guesses.append(f"{where}: {source['href']} may mean {view.shown(to)} (not changed)")
    return moves, guesses


def _names_a_fragment(view: RunView, hops: list[str]) -> bool:
    return any("#" in (row["location"] or "") for row in map(view.url, hops) if row)


def _show_diff(name: str, old: bytes, new: bytes) -> None:
    """As it is for a pipe, so that it applies, and with no control character for a terminal."""
    if sys.stdout.isatty():
        for line in _diff(name, old, new):
            text = terminal.plain(line.decode(errors="replace").rstrip("\r\n").expandtabs())
            colour = {"+": "green", "-": "red", "@": "dim"}.get(text[:1])
            painted = terminal.paint(
                text, colour or "", bool(colour) and terminal.wants_colour(sys.stdout)
            )
            terminal.write(sys.stdout, painted + "\n")
    else:
        sys.stdout.buffer.writelines(_diff(name, old, new))
        sys.stdout.buffer.flush()


def _diff(name: str, old: bytes, new: bytes) -> Iterator[bytes]:
    sides = [io.BytesIO(data).readlines() for data in (old, new)]
    names = [os.fsencode(f"{side}/{terminal.plain(name).lstrip('/')}") for side in "ab"]
    for line in difflib.diff_bytes(difflib.unified_diff, sides[0], sides[1], names[0], names[1]):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
