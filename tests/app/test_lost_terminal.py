"""A terminal that hangs up stops a command in good order, and lost output changes nothing."""

import fcntl
import os
import pty
import signal
import termios
from threading import Event
from types import SimpleNamespace

import pytest
from harness.audits import ROOT
from harness.cluster import children_of
from harness.dashboard import until
from harness.server import HANG, links, redirect

from linkspider.app import runner
from linkspider.runtime import hangup

REPORTS = "report.json,report.jsonl"


@pytest.fixture
def handlers():
    numbers = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)
    before = {number: signal.getsignal(number) for number in numbers}
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.mark.parametrize(
    ("names", "cause", "exits"),
    [
        ("HUP HUP HUP", "SIGHUP", []),
        ("TERM HUP", "SIGTERM", []),
        ("HUP TERM", "SIGTERM", []),
        ("HUP TERM INT", "SIGINT", [3]),
    ],
)
def test_hangup_is_never_the_second_signal(handlers, monkeypatch, names, cause, exits):
    audit, codes = SimpleNamespace(interruption=None), []
    monkeypatch.setattr(os, "_exit", codes.append)
    runner._stop_on_signals(audit)
    for name in names.split():
        signal.raise_signal(signal.Signals[f"SIG{name}"])
    assert (audit.interruption, codes) == (f"stopped by {cause}", exits)


def test_hangup_stays_ignored_under_nohup(handlers):
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    runner._stop_on_signals(SimpleNamespace(interruption=None))
    hangup.forward_as_sigterm()
    assert signal.getsignal(signal.SIGHUP) is signal.SIG_IGN


def test_system_with_no_sighup(handlers, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(signal, "SIGHUP")
        hangup.forward_as_sigterm()
    assert signal.getsignal(signal.SIGHUP) is signal.SIG_DFL


def start(audit, command, seed, **keywords):
    """Start an audit that logs, so that there is more to lose than the summary."""
    if command == "check":
        return audit.spawn("linkspider", "check", seed, "-v", f"--report={REPORTS}", **keywords)
    reports = ",".join(str(audit.folder / name) for name in REPORTS.split(","))
    words = ["-a", f"seed={seed}", "-a", f"report={reports}", "-L", "INFO"]
    return audit.spawn("scrapy", "crawl", "links", *words, cwd=ROOT, **keywords)


@pytest.mark.parametrize(
    ("command", "on_hangup", "code"),
    [("check", signal.SIG_DFL, 3), ("crawl", signal.SIG_DFL, 3), ("check", signal.SIG_IGN, 1)],
    ids=["check", "crawl", "nohup"],
)
def test_terminal_hangs_up(serve, audit, command, on_hangup, code):
    def take_the_terminal():
        signal.signal(signal.SIGHUP, on_hangup)
        fcntl.ioctl(2, termios.TIOCSCTTY, 0)

    gate, (screen, terminal) = Event(), pty.openpty()
    slow = HANG if code == 3 else lambda request: gate.wait(60) and ""
    site = serve({"/": links("/gone", "/slow"), "/slow": slow})
    streams = {"stdout": terminal, "stderr": terminal, "start_new_session": True}
    process = start(audit, command, site.url, preexec_fn=take_the_terminal, **streams)
    os.close(terminal)
    shown = b""
    while b"1 broken" not in shown:
        shown += os.read(screen, 65536)
    os.close(screen)
    gate.set()
    result = audit.finish(process)
    assert (result.code, list(result.broken)) == (code, [f"{site.url}/gone"])
    assert (result.run["detail"] or "").startswith("stopped by SIGHUP") == (code == 3)


def test_hangup_stops_the_python_apis_process(serve, audit):
    site = serve({"/": HANG})
    program = f"import linkspider; print(linkspider.check({site.url!r}).run.detail)"
    caller = audit.spawn("python", "-c", program)
    until(lambda: site.asked["/"])
    os.kill(*children_of(caller.pid), signal.SIGHUP)
    assert audit.finish(caller).out.startswith("stopped by SIGHUP")


def test_hangup_stops_the_server_as_sigterm_does(dashboard):
    server = dashboard()
    server.get("/health")
    server.process.send_signal(signal.SIGHUP)
    assert server.process.wait(60) == -signal.SIGTERM


def closed():
    os.closerange(0, 3)


def full():
    for descriptor in (1, 2):
        os.dup2(os.open("/dev/full", os.O_WRONLY), descriptor)


def unread():
    reader, writer = os.pipe()
    os.close(reader)
    for descriptor in (1, 2):
        os.dup2(writer, descriptor)


@pytest.mark.parametrize(
    ("command", "spoil"), [("check", closed), ("check", full), ("crawl", closed), ("crawl", unread)]
)
def test_audit_with_no_output(serve, audit, command, spoil):
    def home(request):
        targets.extend(os.readlink(f"/proc/{process.pid}/fd/{n}") for n in range(3))
        return links("/gone")

    targets, site = [], serve({"/": home})
    process = start(audit, command, site.url, preexec_fn=spoil)
    result = audit.finish(process)
    assert (result.code, list(result.broken)) == (1, [f"{site.url}/gone"])
    assert spoil is not closed or set(targets) == {os.devnull}


@pytest.mark.parametrize("spoil", [closed, full])
def test_other_commands_with_no_output(simulate, audit, spoil):
    simulate.site.pages = {"/": links("/gone")}
    simulate()
    simulate()
    audit.env = {"LINKSPIDER_DB": str(audit.db)}
    commands = {"--help": 0, "nonesuch": 2, "report": 0, "diff": 0}
    for command, code in commands.items():
        assert audit.command("linkspider", command, preexec_fn=spoil).code == code, command


def test_fix_with_no_output_still_changes_every_file(serve, audit):
    site = serve({"/old": redirect("/new", 301), "/new": ""})
    pages = [audit.folder / name for name in ("a.md", "b.md")]
    for page in pages:
        page.write_text(f"[a]({site.url}/old)\n")
    result = audit.command(
        "linkspider", "fix", *pages, "--write", "--private=check", preexec_fn=unread
    )
    assert (result.code, {page.read_text() for page in pages}) == (0, {f"[a]({site.url}/new)\n"})
