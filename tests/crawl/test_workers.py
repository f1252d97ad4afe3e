"""Workers change the speed of an audit and nothing else."""

import json
import pickle
import re
import resource
import signal
import subprocess
from functools import partial
from threading import Event

import httpx
import pytest
from harness.audits import ROOT, Auditor
from harness.cluster import children_of, is_alive
from harness.dashboard import until
from harness.graphs import Graph, answers_of
from harness.inboxes import free_port
from harness.server import HANG, Page, links, pauses, peak, redirect, sitemap, status, text

from linkspider.core.records import AddressPolicy, FetchRequest, ReadMode, RequestKind
from linkspider.crawl.distributed import keys, messages


def comparable(result):
    rows = {
        url: row | dict.fromkeys(("elapsed_ms", "checked_at")) for url, row in result.rows.items()
    }
    return (
        rows,
        [finding | {"first_seen": None} for finding in result.findings],
        result.run["counts"],
    )


@pytest.mark.parametrize("seed", [1, 2])
def test_no_redis_one_worker_and_three_agree(serve, audit, redis, seed):
    graph, results = Graph(seed, size=90), []
    site = serve(otherwise=graph.answer)
    for number, options in enumerate(
        [{}, {"redis": redis.url}, {"redis": redis.url, "workers": 3}]
    ):
        site.log.clear()
        results.append(audit(site.url, db=f"{number}.db", per_host=3, **options))
        assert answers_of(results[-1]) == graph.solve()
        assert (peak(site.log), set(site.asked.values()), redis.client.keys()) == (3, {1}, [])
    assert comparable(results[0]) == comparable(results[1]) == comparable(results[2])


def test_worker_in_scrapys_engine_agrees_with_our_own_command(serve, audit, redis):
    def sent():
        return sorted(request.raw for request in site.log if not request.is_ours)

    site = serve(otherwise=Graph(4, size=90).answer)
    ours = audit(site.url, db="ours.db", redis=redis.url)
    sent_by_ours = sent()
    site.log.clear()
    audit.spawn("scrapy", "crawl", "worker", "-a", f"redis={redis.url}", cwd=ROOT)
    assert comparable(audit(site.url, redis=redis.url, workers=0)) == comparable(ours)
    assert sent() == sent_by_ours != []


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_stopped_worker_finishes_what_is_in_flight(serve, audit, redis, stop):
    gate = Event()
    site = serve({"/": links("/slow"), "/slow": lambda request: gate.wait(60) and status(404)})
    (worker,) = redis.workers(1)
    process = audit.start(site.url, redis=redis.url, workers=0)
    until(lambda: site.asked["/slow"])
    worker.send_signal(stop)
    with pytest.raises(subprocess.TimeoutExpired):
        worker.wait(1.5)
    gate.set()
    assert audit.finish(worker).code == 0
    redis.workers(1)
    assert (audit.finish(process).broken, site.asked["/slow"]) == ({"/slow": "http_error"}, 1)


def test_rules_hold_across_workers(serve, elsewhere, audit, redis, authority):
    slow = elsewhere(otherwise="")
    site = serve(tls=authority.context())
    site.pages = {
        "/robots.txt": text("User-agent: *\nDisallow: /secret"),
        "/sitemap.xml": sitemap(f"{site.url}/orphan?sid=1"),
        "/": Page(
            links("/secret", "/busy", "/a#none", "/old", *(f"{slow.url}/{n}" for n in range(4))),
            headers={"Set-Cookie": "visit=1"},
        ),
        "/busy": lambda request: "" if request.repeat else status(429, Retry_After=1),
        "/a": lambda request: (
            "" if request.headers["cookie"] == "key=sesame; visit=1" else status(403)
        ),
        "/old": redirect("/a", 301),
        "/orphan": "",
    }
    (audit.folder / "linkspider.toml").write_text(f'[hosts."{slow.host}"]\ndelay = 0.2\n')
    redis.workers(2)
    result = audit(
        site.url,
        redis=redis.url,
        workers=0,
        ca_file=authority.file,
        cookie="key=sesame",
        strip_params="sid",
    )
    assert (result.broken, result.skipped) == (
        {"/a#none": "missing_fragment"},
        {"/secret": "robots"},
    )
    assert result.warnings == {"/old": "permanent_redirect", "/orphan": "orphan"}
    assert min(pauses(site.requests("/busy"))) >= 1
    assert (len(slow.log), min(pauses(slow.log)) >= 0.2) == (4, True)
    assert not any("cookie" in request.headers for request in slow.log)


def test_two_audits_share_a_worker_and_neither_starves(serve, audit, redis, tmp_path):
    endless = serve(
        otherwise=lambda request: Page(
            links(*(f"/{request.began}-{n}" for n in range(9))), delay=0.02
        )
    )
    graph = Graph(3, size=30)
    small = serve(otherwise=graph.answer)
    redis.workers(1, "--concurrency=2")
    hog = audit.start(endless.url, redis=redis.url, workers=0, per_host=32, header="X-Key: sesame")
    endless.wait_for(30)
    (tmp_path / "other").mkdir()
    assert (
        answers_of(Auditor(tmp_path / "other")(small.url, redis=redis.url, workers=0))
        == graph.solve()
    )
    assert (peak(endless.log + small.log), hog.poll()) == (2, None)
    assert not any("x-key" in request.headers for request in small.log)
    assert all(redis.client.ttl(key) != -1 for key in redis.client.scan_iter())
    hog.send_signal(signal.SIGINT)
    assert (audit.finish(hog).run["reason"], redis.client.keys()) == ("interrupted", [])


def test_it_waits_for_a_worker_which_may_join_and_leave(serve, audit, redis, dashboard):
    gate, port = Event(), free_port()
    site = serve({"/": links("/slow"), "/slow": lambda request: gate.wait(60) and links("/gone")})
    server, process = dashboard(), audit.start(site.url, redis=redis.url, workers=0, db=None)
    assert "waiting for a worker" in process.stderr.readline()
    (run,) = server.get("/api/runs")["items"]
    until(lambda: server.run(run["id"])["live"]["stage"] == "waiting for a worker")
    first = audit.spawn(
        "scrapy", "crawl", "worker", "-a", f"redis={redis.url}", "-a", f"metrics={port}", cwd=ROOT
    )
    until(lambda: site.asked["/slow"] and server.run(run["id"])["live"]["workers"] == 1)
    figures = re.compile(
        r"\nlinkspider_workers\S+ 1.0\n.*_reissued_total\S+ 0.0\n.*_worker_queue_seconds_count\S+ [1-9]",
        re.DOTALL,
    )
    until(lambda: figures.search(server.client.get("/metrics").text))  # They wait for a commit.
    assert (
        "linkspider_worker_in_flight 1.0"
        in httpx.get(f"http://127.0.0.1:{port}/metrics", trust_env=False).text
    )
    first.terminate()
    gate.set()
    left = audit.finish(first)
    assert left.code == 0
    assert re.search(rf"\[worker \S+-{first.pid}\] .* run {run['id']}: ", left.err), left.err
    redis.workers(1)
    assert (audit.finish(process).broken, site.asked["/slow"]) == ({"/gone": "http_error"}, 1)


def test_failure_to_record_a_result_is_not_blamed_on_redis(serve, audit, redis):
    program = """
import sys
from linkspider.app.cli import main
from linkspider.audit.recorder import Recorder
def record(self, job, answer, real=Recorder.record):
    if job.url.endswith("/b"):
        raise OSError(28, "No space left on device")
    real(self, job, answer)
Recorder.record = record
sys.exit(main())
"""
    site = serve({"/": links("/a"), "/a": links("/b"), "/b": ""})
    flags = [f"--redis={redis.url}", "--max-time=60", "--report=report.json,report.jsonl"]
    process = audit.spawn("python", "-c", program, "check", site.url, *flags)
    result = audit.finish(process, allow_traceback=True)
    assert (result.code, result.run["reason"]) == (3, "error")
    assert "No space left" in result.run["detail"]
    assert "waiting for Redis" not in result.err


def test_own_workers_end_with_a_killed_audit(serve, audit, redis):
    site = serve({"/": HANG})
    process = audit.start(site.url, redis=redis.url, workers=2)
    until(lambda: site.asked["/"])
    workers = children_of(process.pid)
    process.kill()
    assert len(workers) == 2
    until(lambda: not any(map(is_alive, workers)), 20)


def test_password_and_tls(serve, audit, redis, authority):
    site, port = serve({"/": links("/gone")}), free_port()
    pem = audit.folder / "redis.pem"
    authority.ca.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    redis.stop()
    redis.start(
        "--requirepass",
        "ses/ame",
        "--tls-port",
        port,
        "--tls-cert-file",
        pem,
        "--tls-key-file",
        pem,
        "--tls-auth-clients",
        "no",
    )
    secure = f"rediss://:ses%2Fame@127.0.0.1:{port}/2"
    good = audit(site.url, redis=f"{secure}?ssl_ca_certs={authority.file}", extra=["-vv"])
    assert good.broken == {"/gone": "http_error"}
    assert f"[run {good.run['id']}]" in good.err
    seen, asked = good.out + good.err + good.text + audit.db.read_text("latin-1"), len(site.log)
    for url, code, cause in [
        (secure, 3, "certificate"),
        (f"redis://:ses%2Fame@127.0.0.1:{redis.port}?decode_responses=1", 2, "decode_responses"),
        (f"redis://:ses%2Fames@127.0.0.1:{redis.port}", 2, "password"),
        (f"redis://:ses/ame@127.0.0.1:{redis.port}", 2, "escaped"),
        (f"redis://:ses%2Fame@127.0.0.1:{free_port()}", 3, "cannot reach Redis"),
    ]:
        for failed in (
            audit(site.url, redis=url),
            audit.command("linkspider", "worker", "--redis", url),
        ):
            assert (failed.code, cause in failed.err, failed.err.count("\n")) == (code, True, 1), (
                failed.err
            )
            seen += failed.err
    assert (re.search("ses(/|%2F)ame", seen), len(site.log)) == (None, asked)


def test_worker_of_another_version_is_refused_by_name(serve, audit, redis):
    site = serve({"/": ""})
    older = "import sys, linkspider.extract as e; e.VERSION = 0; from linkspider.app.cli import main; sys.exit(main())"
    worker = audit.spawn("python", "-c", older, "worker", f"--redis={redis.url}")
    worker.stderr.readline()
    process = audit.start(site.url, redis=redis.url, workers=0)
    assert re.match(
        rf"Worker \S+-{worker.pid} is refused: it runs linkspider \S+ \(protocol \d+\.0\)",
        process.stderr.readline(),
    )
    assert ("this worker is refused" in worker.stderr.readline(), site.log) == (True, [])


def test_worker_opens_no_file_and_unpickles_nothing(serve, audit, redis):
    class Payload:
        def __reduce__(self):
            return open, (str(audit.folder / "unpickled"), "w")

    def task(lease, url):
        return messages.encode(
            (lease, FetchRequest(1, RequestKind.LINK, url, ReadMode.LINKS, AddressPolicy.ANY), None)
        )

    site, client = serve({"/": links("/a")}), redis.client
    (page := audit.folder / "page.html").write_text(links("/secret"))
    client.set(
        keys.settings("x"),
        json.dumps({"timeout": 5, "authorities": None, "insecure": False, "proxy": None}),
    )
    client.zadd(
        keys.AUDITS, {json.dumps(["x", "run", "0", messages.PROTOCOL]): 2**40, "junk": 2**40}
    )
    client.lpush(
        keys.tasks("x"),
        pickle.dumps(Payload()),
        task(1, page.as_uri()),
        "[",
        task(2, f"{site.url}/"),
    )
    redis.workers(1)
    results = until(
        lambda: [
            v
            for data in client.lrange(keys.reports("x"), 0, -1)
            for v in messages.decode_report(data).results
        ]
    )
    assert [(lease, result.document.outlinks.targets) for lease, result in results] == [
        (2, [f"{site.url}/a"])
    ]
    assert not (audit.folder / "unpickled").exists()


def test_cooldown_holds_across_workers(serve, elsewhere, audit, redis):
    failing = elsewhere(otherwise=status(500))
    site = serve({"/": links(*(f"{failing.url}/{n}" for n in range(6)))})
    # With two in flight, one that left before a cooldown could reach the server during it.
    audit(site.url, redis=redis.url, workers=2, retries=0, per_external_host=1)
    first, second, third = pauses(failing.log)[2:]
    assert first >= 0.25 and second >= 0.5 and third >= 1


def test_worker_with_no_route_changes_no_answer(serve, audit, redis):
    graph = Graph(4, size=120)
    site = serve(otherwise=graph.answer)
    audit.dns = {"site.test": "127.0.0.1"}  # An address on loopback would bypass the proxy.
    redis.workers(1)
    audit.env = {"all_proxy": "socks5://127.0.0.1:1"}
    assert audit.command("linkspider", "worker", "--redis", redis.url).code == 2
    audit.env = {"http_proxy": f"http://127.0.0.1:{free_port()}"}
    (astray,) = redis.workers(1)
    result = audit(f"http://site.test:{site.port}", redis=redis.url, workers=0)
    assert (answers_of(result), result.unverified) == (graph.solve(), {})
    assert f"-{astray.pid} is refused: it cannot reach" in result.err


def test_slow_audit_leaves_room_for_another(serve, audit, redis, tmp_path):
    gate = Event()
    slow = serve({"/": lambda request: gate.wait(60) and links(*(f"/{n}" for n in range(9)))})
    slow.pages |= {f"/{n}": HANG for n in range(9)}
    quick = serve({"/": lambda request: until(lambda: len(slow.asked) > 2) and links("/a")})
    # Counted while both run: once the quick one has ended, the slow one may have all the room.
    beside = []
    quick.pages["/a"] = lambda request: beside.append(len(slow.asked)) or ""
    redis.workers(1, "--concurrency=4")
    audit.start(slow.url, redis=redis.url, workers=0, per_host=9, timeout="10m")
    (tmp_path / "other").mkdir()
    other = Auditor(tmp_path / "other")
    process = other.start(quick.url, redis=redis.url, workers=0)
    until(lambda: quick.asked["/"])
    gate.set()
    assert (other.finish(process).code, beside) == (0, [3])


def test_a_worker_with_few_file_descriptors_takes_less(serve, elsewhere, audit, redis):
    others = [elsewhere({"/": ""}) for _ in range(60)]
    site = serve({"/": links(*(other.url for other in others))})
    few = partial(resource.setrlimit, resource.RLIMIT_NOFILE, (45, 45))
    worker = audit.spawn("linkspider", "worker", f"--redis={redis.url}", preexec_fn=few)
    assert "so concurrency is 5" in worker.stderr.readline()
    result = audit(site.url, redis=redis.url, workers=0)
    assert (result.code, result.run["counts"]["ok"]) == (0, 61)
