"""Whatever happens to a worker, to Redis or to the audit, the answers stay the same."""

import os
import signal
import time

import pytest
from harness.cluster import children_of
from harness.dashboard import until
from harness.graphs import Graph, answers_of
from harness.server import Raw, links, peak

from linkspider.crawl.distributed import keys, messages


class Cluster:
    """An audit of a seeded graph on two workers, a third of the way through."""

    def __init__(self, serve, audit, redis):
        self.graph, self._audit, self.redis = Graph(7, size=150, delay=0.08), audit, redis
        self.site = serve(otherwise=self.graph.answer)
        self.workers = redis.workers(2, "--concurrency=2")
        self.start()
        self.site.wait_for(60)

    def start(self):
        options = {"redis": self.redis.url, "workers": 0, "timeout": 2, "per_host": 4}
        self.process = self._audit.start(self.site.url, extra=["-v"], **options)

    def check(self):
        result = self._audit.finish(self.process)
        assert (result.code, answers_of(result)) == (1, self.graph.solve())
        assert peak(self.site.log) == 4
        assert {row["attempts"] for row in result.rows.values()} == {1}
        assert self.redis.client.keys() == []
        return result


@pytest.fixture
def cluster(serve, audit, redis):
    return Cluster(serve, audit, redis)


def test_worker_is_killed(cluster):
    for worker in cluster.workers:
        worker.kill()
    until(lambda: f"-{cluster.workers[0].pid} has gone" in cluster.process.stderr.readline())
    cluster.redis.workers(2, "--concurrency=2")
    cluster.check()


def test_worker_is_frozen_past_its_lease_and_goes_on(cluster):
    for worker in cluster.workers:
        worker.send_signal(signal.SIGSTOP)
    until(lambda: "issued again" in cluster.process.stderr.readline())
    for worker in cluster.workers:
        worker.send_signal(signal.SIGCONT)
    cluster.check()


def test_redis_is_emptied(cluster):
    for asked in (60, 70, 120):
        cluster.site.wait_for(asked)
        cluster.redis.client.flushall()
    cluster.check()


def test_redis_restarts(cluster):
    cluster.redis.stop()
    time.sleep(1)
    cluster.redis.start()
    assert "The audit is waiting for Redis" in cluster.check().err


def test_audit_is_killed_and_resumed(cluster):
    cluster.process.kill()
    cluster.process.communicate()
    cluster.start()
    assert "Resuming" in cluster.check().err


def test_results_that_come_twice_count_once(cluster):
    client, repeated = cluster.redis.client, 0
    audit = messages.decode_announcement(client.zrange(keys.AUDITS, 0, 0)[0]).id
    with client.monitor() as monitor:
        while repeated < 5:
            verb, key, *item = monitor.next_command()["command"].split(" ", 2) + [""] * 2
            if verb == "LPUSH" and key == keys.reports(audit) and "\\" not in item[0]:
                client.eval(keys.PUSH, 2, keys.settings(audit), key, item[0], "junk")
                repeated += '"results":[[' in item[0]
    cluster.check()
    assert set(cluster.site.asked.values()) == {1}


def test_url_that_kills_its_worker_is_given_up_and_takes_no_other_with_it(serve, audit, redis):
    def kill(request):
        for worker in children_of(process.pid):
            os.kill(worker, signal.SIGKILL)
        return Raw()

    def beside(request):
        time.sleep(0.5)  # so that it is in flight when its worker dies
        return links("/gone")

    site = serve({"/": links("/a", "/poison", "/b"), "/poison": kill, "/a": beside, "/b": beside})
    process = audit.start(site.url, redis=redis.url, timeout=1.5)
    result = audit.finish(process)
    assert (result.unverified, result.sources("/gone")) == ({"/poison": "crash"}, ["/a", "/b"])
    assert (result.run["state"], site.asked["/poison"]) == ("complete", 4)


@pytest.mark.parametrize("flags", [[], ["--verbose"]], ids=["plain", "verbose"])
@pytest.mark.parametrize(
    ("error", "cause"),
    [
        ("classify(OSError(errno.EMFILE, ''), '')", "its machine ran short (too many open files)"),
        ("KeyError('a bug')", "KeyError: 'a bug'"),
    ],
    ids=["shortage", "bug"],
)
def test_workers_own_trouble_is_not_blamed_on_the_link(serve, audit, redis, flags, error, cause):
    program = f"""
import errno, sys
from linkspider.app.cli import main
from linkspider.fetch.http.faults import classify
from linkspider.fetch.transport import HttpTransport
async def fetch(self, request, real=HttpTransport.fetch):
    if request.url.endswith("/a"):
        raise {error}
    return await real(self, request)
HttpTransport.fetch = fetch
sys.exit(main())
"""
    site = serve({"/": links("/a"), "/a": ""})
    worker = audit.spawn("python", "-c", program, "worker", f"--redis={redis.url}", *flags)
    result = audit(site.url, redis=redis.url, workers=0)
    assert (result.code, result.broken, worker.poll()) == (3, {}, None)
    assert f"-{worker.pid} failed: {cause}" in result.run["detail"]
