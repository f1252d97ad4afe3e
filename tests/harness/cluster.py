"""A real redis-server, and real workers."""

import contextlib
import subprocess
from pathlib import Path

import redis

from harness.dashboard import until
from harness.inboxes import free_port


class Redis:
    def __init__(self, audit):
        self._audit, self.port = audit, free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis("127.0.0.1", self.port, retry=None)
        self.start()

    def start(self, *settings):
        command = [
            "redis-server",
            "--bind",
            "127.0.0.1",
            "--port",
            self.port,
            "--save",
            "",
            *settings,
        ]
        self._process = subprocess.Popen(
            map(str, command), cwd=self._audit.folder, stdout=subprocess.DEVNULL
        )
        until(self._answers)

    def stop(self):
        self._process.kill()
        self._process.wait()
        self.client.close()

    def _answers(self):
        try:
            return self.client.ping()
        except redis.AuthenticationError:
            return True
        except redis.ConnectionError:
            return False

    def workers(self, count, *flags):
        """Gives them once each is waiting for work."""
        started = [
            self._audit.spawn("linkspider", "worker", f"--redis={self.url}", *flags)
            for _ in range(count)
        ]
        for worker in started:
            assert "waiting for audits" in (line := worker.stderr.readline()), line
        return started


def children_of(pid):
    return [
        int(child)
        for task in Path(f"/proc/{pid}/task").iterdir()
        for child in (task / "children").read_text().split()
    ]


def is_alive(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False
