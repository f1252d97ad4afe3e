"""Parser processes change nothing but the speed."""

import asyncio
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from harness.server import links

from linkspider.core.records import (
    AddressPolicy,
    Fault,
    FetchRequest,
    KeepBody,
    ReadMode,
    RequestKind,
    Truncation,
)
from linkspider.core.rewrites import Rewrite
from linkspider.extract.parser_pool import ParserPool
from linkspider.extract.parser_process import ParserJob
from linkspider.local.reader import FileReader
from linkspider.local.resolvers import Publishing
from linkspider.local.tree import Tree

PAGE = links(*(f"p{n}#x" for n in range(3_000))).encode()


def request(url="http://site.test/"):
    return FetchRequest(1, RequestKind.LINK, url, ReadMode.LINKS, AddressPolicy.ANY)


def served():
    return ParserJob(request(), 200, {"content-type": "text/html"})


def parser_ids():
    children = Path("/proc/thread-self/children").read_text().split()
    return [
        pid for pid in children if b"parser_process" in Path(f"/proc/{pid}/cmdline").read_bytes()
    ]


async def started(monkeypatch, read_file=None):
    """Return a pool whose process is ready. A page that is read in this process then fails."""
    pool, run, read_here = ParserPool(1), ParserJob.run, [True]
    pool.read_files_with(read_file)
    monkeypatch.setattr(ParserJob, "run", lambda *given: read_here.append(True) or run(*given))
    async with asyncio.timeout(60):
        while read_here:
            read_here.clear()
            await pool.read(served(), PAGE)
            await asyncio.sleep(0.01)
    monkeypatch.setattr(ParserJob, "run", None)
    return pool


def test_pages_that_find_no_room_hold_back_fetching_and_are_all_read(monkeypatch):
    run, read_here = ParserJob.run, []
    pages = [PAGE + links(f"last{n}").encode() for n in range(40)]

    async def read():
        pool = await started(monkeypatch)
        monkeypatch.setattr(ParserJob, "run", lambda *given: read_here.append(1) or run(*given))
        (process,) = map(int, parser_ids())
        os.kill(process, signal.SIGSTOP)
        tasks = [asyncio.create_task(pool.read(served(), page)) for page in pages]
        await asyncio.sleep(0)
        was_behind = pool.is_behind
        await tasks[-1]
        is_behind, unanswered = pool.is_behind, sum(not task.done() for task in tasks)
        os.kill(process, signal.SIGCONT)
        results = await asyncio.gather(*tasks)
        await pool.close()
        return was_behind, is_behind, unanswered, results

    was_behind, is_behind, unanswered, results = asyncio.run(read())
    assert (was_behind, is_behind) == (True, False)
    assert 0 < unanswered == len(pages) - len(read_here) < len(read_here)
    last_links = [result.document.outlinks.targets[-1] for result in results]
    assert last_links == [f"http://site.test/last{n}" for n in range(40)]


@pytest.mark.parametrize(("images", "is_read_here"), [(1, True), (2_000, False)])
def test_only_small_xml_stays_in_this_process(monkeypatch, images, is_read_here):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg">%b</svg>' % (b'<image href="a"/>' * images)
    run, read_here = ParserJob.run, []

    async def read():
        pool = await started(monkeypatch)
        monkeypatch.setattr(ParserJob, "run", lambda *given: read_here.append(1) or run(*given))
        result = await pool.read(ParserJob(request(), 200, {"content-type": "image/svg+xml"}), svg)
        await pool.close()
        return result

    assert asyncio.run(read()).document.link_count == images
    assert bool(read_here) is is_read_here


def test_process_leaves_it_to_the_audit_to_name_a_plugin_that_fails_to_load(tmp_path):
    (tmp_path / "broken-1.dist-info").mkdir()
    (tmp_path / "broken-1.dist-info/METADATA").write_text("Name: broken\nVersion: 1\n")
    (tmp_path / "broken-1.dist-info/entry_points.txt").write_text(
        "[linkspider.plugins]\nb = broken:p\n"
    )
    (tmp_path / "broken.py").write_text("print('loading'); raise ValueError")
    command = [sys.executable, "-m", "linkspider.extract.parser_process"]
    ended = subprocess.run(command, input=b"", capture_output=True, cwd=tmp_path)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"", b"loading\n")


def test_every_part_of_a_result_survives_the_hand_over(monkeypatch):
    rich = """<title>404 Not Found</title><link rel=canonical href=/c><meta name=robots
        content=noindex><meta name=generator content=MediaWiki><img src=http://a.test/i.png id=i>
        <a class=new href="?redlink=1" rel=nofollow>Red</a><a href="b#c" onclick="confirm()">B</a>
        <input type=password name=pw><script></script>"""
    headers = {"content-type": "text/html", "set-cookie": "a=b\nc=d", "vary": "cookie"}
    headers |= {"etag": "e", "last-modified": "m", "strict-transport-security": "max-age=9"}
    asked = replace(request("https://site.test/a"), fingerprint=True, password_field="pw")
    cases = [
        (ParserJob(replace(asked, read=read, keep=keep), 200, headers, cut), rich.encode())
        for read in ReadMode
        for keep in KeepBody
        for cut in (None, Truncation.SHORT)
    ] + [
        (ParserJob(asked, 302, {"location": "/b#c"}), b"Moved"),
        (ParserJob(asked, 429, {"retry-after": "7"}), b"Wait"),
        (ParserJob(asked, 403, {}), b"<title>Just a moment"),
        (ParserJob(replace(asked, kind=RequestKind.ROBOTS), 200, {}), b"Disallow: /"),
        (ParserJob(replace(asked, rewrite=Rewrite(["s"], [["b", "z"]])), 200, headers), PAGE),
    ]
    expected = [job.run(body, None) for job, body in cases]

    async def read():
        pool = await started(monkeypatch)
        results = [await pool.read(*case) for case in cases]
        await pool.close()
        return results

    assert asyncio.run(read()) == expected


@pytest.mark.parametrize("has_memory_files", [True, False])
def test_process_reads_responses_and_files_as_this_one_does(
    monkeypatch, tmp_path, has_memory_files
):
    if not has_memory_files:
        monkeypatch.delattr(os, "memfd_create", raising=False)
    (tmp_path / "a.html").write_text(links("b", "gone.png"))
    (tmp_path / "b.html").write_text("")
    reader, local = (
        FileReader(Tree([f"{tmp_path.as_uri()}/"]), Publishing()),
        f"{tmp_path.as_uri()}/a.html",
    )
    expected = [served().run(PAGE, None).document, reader(request(local)).document]

    async def read():
        pool = await started(monkeypatch, reader)
        results = [await pool.read(served(), PAGE), await pool.read(ParserJob(request(local)))]
        assert len(parser_ids()) == 1
        await pool.close()
        return [result.document for result in results]

    assert asyncio.run(read()) == expected
    assert expected[1].outlinks.targets[0].endswith("/b.html")
    assert not parser_ids()


def test_abandoning_ends_the_pages_that_wait(monkeypatch):
    async def read():
        pool = await started(monkeypatch)
        waiting = [asyncio.create_task(pool.read(served(), PAGE)) for _ in range(3)]
        await asyncio.sleep(0)
        pool.abandon()
        results = await asyncio.gather(*waiting)
        await pool.close()
        return [result.fault for result in results]

    assert asyncio.run(read()) == [Fault.ABANDONED] * 3


def test_no_process_starts_with_no_spare_core():
    async def read():
        pool = ParserPool(0)
        for _ in range(10):
            await pool.read(served(), PAGE)
            await asyncio.sleep(0)
        running = parser_ids()
        await pool.close()
        return running

    assert asyncio.run(read()) == []
