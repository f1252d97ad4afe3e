import os
import signal

import pytest
from harness.audits import Auditor
from harness.browsers import installed_browser
from harness.cluster import Redis
from harness.dashboard import Dashboard
from harness.inboxes import Webhook
from harness.project import Project
from harness.proxy import Proxy
from harness.server import Server
from harness.simulation import Simulation
from harness.tls import Authority
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# `nohup` and a shell's `&` ignore these signals, and the programs that the tests send them to would
# inherit that. A handler is not inherited, and it keeps the tests themselves from being stopped.
for number in (signal.SIGHUP, signal.SIGINT):
    if signal.getsignal(number) is signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    """A developer's own settings could send a test's notices or requests off this machine."""
    for name in list(os.environ):
        if name.startswith("LINKSPIDER_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def serve():
    servers = []

    def start(*arguments, **keywords):
        servers.append(Server(*arguments, **keywords))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def elsewhere(serve):
    """Starts a server on a host that is not the site's."""
    return lambda *arguments, **keywords: serve(*arguments, address="127.0.0.2", **keywords)


@pytest.fixture
def audit(tmp_path):
    auditor = Auditor(tmp_path)
    yield auditor
    auditor.close()


@pytest.fixture
def project(audit):
    return Project(audit)


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Simulation(tmp_path)


@pytest.fixture
def dashboard(audit):
    started = []

    def start(*flags):
        started.append(Dashboard(audit, *flags))
        return started[-1]

    yield start
    for each in started:
        each.close()


@pytest.fixture
def redis(audit):
    server = Redis(audit)
    yield server
    server.stop()


@pytest.fixture
def webhook():
    server = Webhook()
    yield server
    server.stop()


@pytest.fixture
def proxy():
    server = Proxy()
    yield server
    server.stop()


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


@pytest.fixture(scope="module")
def browser():
    """Chromium, which can resolve no name."""
    from playwright.sync_api import sync_playwright

    path = installed_browser()
    closed = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[closed, "--disable-quic"])
        yield browser
        browser.close()
