"""Runs the `linkspider` command in a process that is forked with its imports already done.

Importing is most of what a small audit costs.
"""

import multiprocessing
import os
import runpy
import sys
import time
from multiprocessing import connection, forkserver
from pathlib import Path
from unittest import mock

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["harness.preloads"])


def run(words, folder, environment, seconds):
    """Return the exit code, the output and the errors, once its own children have ended too."""
    with mock.patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parents[1])):
        forkserver.ensure_running()
    readers, writers = zip(_context.Pipe(duplex=False), _context.Pipe(duplex=False), strict=True)
    process = _context.Process(target=_main, args=(words, folder, environment, writers))
    process.start()
    for writer in writers:
        writer.close()
    try:
        out, err = _read_to_the_end(readers, time.monotonic() + seconds)
        process.join(seconds)
        return process.exitcode, out, err
    finally:
        process.kill()
        process.join()


def _read_to_the_end(readers, deadline):
    received = dict.fromkeys(readers, b"")
    while waiting := [reader for reader in readers if not reader.closed]:
        assert time.monotonic() < deadline, "the command took too long"
        for reader in connection.wait(waiting, 1):
            received[reader] += (data := os.read(reader.fileno(), 65_536))
            if not data:
                reader.close()
    return [data.decode() for data in received.values()]


def _main(words, folder, environment, writers):
    from linkspider.app.cli import main

    for descriptor, writer in enumerate(writers, 1):
        os.dup2(writer.fileno(), descriptor)
        writer.close()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = environment["PYTHONPATH"].split(os.pathsep)
    runpy.run_path(Path(sys.path[0], "sitecustomize.py"))
    sys.argv = ["linkspider", *words]
    sys.exit(main())
