import pytest
from harness.audits import Auditor
from harness.server import Server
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
def authority(tmp_path):
    return Authority(tmp_path)
