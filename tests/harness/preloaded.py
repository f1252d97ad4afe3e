"""Runs the `linkspider` command in a process that is forked with its imports already done.

Importing is most of what a small audit costs, and the tests run about a thousand of them.
"""

import multiprocessing
import os
import runpy
import sys
import tempfile
from pathlib import Path

_context = multiprocessing.get_context("forkserver")
_MODULES = ("app.cli.check", "app.runner", "extract.responses", "spiders.links")
_context.set_forkserver_preload([f"linkspider.{name}" for name in _MODULES])


def run(words, folder, environment, seconds):
    """Return the exit code, the output and the errors."""
    with tempfile.TemporaryDirectory() as name:
        streams = [Path(name, "out"), Path(name, "err")]
        process = _context.Process(target=_main, args=(words, folder, environment, streams))
        process.start()
        try:
            process.join(seconds)
            assert process.exitcode is not None, f"{words} took over {seconds} s"
        finally:
            process.kill()
            process.join()
        return process.exitcode, *(each.read_text() for each in streams)


def _main(words, folder, environment, streams):
    from linkspider.app.cli import main

    for descriptor, path in enumerate(streams, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = environment["PYTHONPATH"].split(os.pathsep)
    runpy.run_path(Path(sys.path[0], "sitecustomize.py"))
    sys.argv = ["linkspider", *words]
    sys.exit(main())
