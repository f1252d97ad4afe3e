"""Runs the real commands, and reads what they leave."""

import json
import os
import subprocess
import sys
from pathlib import Path

from harness import preloaded

ROOT = Path(__file__).parents[2]
SECONDS = 150  # for one command
BIN = Path(sys.executable).parent


class Result:
    def __init__(self, code, out, err, folder, base):
        self.code, self.out, self.err, self._base = code, out, err, base
        self.text = ""
        if (folder / "report.json").exists():
            self.text = (folder / "report.json").read_text()
            self.report = json.loads(self.text)
            self.run, self.findings = self.report["run"], self.report["findings"]
            rows = map(json.loads, (folder / "report.jsonl").read_text().splitlines())
            self.rows = {self.short(row["url"]): row for row in rows}

    def short(self, url):
        """Without the seed's origin."""
        return url and (url.removeprefix(self._base) if url.startswith(self._base + "/") else url)

    def reasons(self, verdict):
        return {self.short(f["url"]): f["reason"] for f in self.findings if f["verdict"] == verdict}

    @property
    def broken(self):
        return self.reasons("broken")

    @property
    def unverified(self):
        return self.reasons("unverified")

    @property
    def warnings(self):
        return self.reasons("warning")

    @property
    def skipped(self):
        return {url: row["reason"] for url, row in self.rows.items() if row["verdict"] == "skipped"}

    @property
    def fixed(self):
        return [self.short(entry["url"]) for entry in self.report["fixed"]]

    @property
    def note_counts(self):
        return {note["kind"]: note["count"] for note in self.run["notes"]}

    @property
    def lineage(self):
        return {url: (row["depth"], self.short(row["parent"])) for url, row in self.rows.items()}

    def finding(self, url):
        (found,) = [f for f in self.findings if self.short(f["url"]) == url]
        return found

    def sources(self, url):
        return [self.short(source["page"]) for source in self.finding(url)["sources"]]


class Auditor:
    """Calling it runs `linkspider check`. With `settings`, it runs `scrapy crawl links`."""

    def __init__(self, folder):
        self.folder = folder
        self.db = folder / "audit.db"
        self.dns = {}
        self.env = {}
        self._processes = []
        self._base = ""

    def __call__(self, seed, **options):
        words, folder = self._prepare(seed, **options)
        if words[0] == "scrapy" or self.env:  # Python reads some variables only as it starts.
            return self.finish(self.spawn(*words, cwd=folder))
        given = list(map(str, words[1:]))
        return self._result(*preloaded.run(given, folder, self.environment(), SECONDS))

    def start(self, seed, *arguments, **options):
        words, folder = self._prepare(seed, *arguments, **options)
        return self.spawn(*words, cwd=folder)

    def _prepare(self, seed, settings=None, extra=(), spider=(ROOT, "links"), **options):
        """Remove the old reports, and return the command with its working folder."""
        self._base = "/".join(str(seed).split()[0].split("/")[:3]) if seed else ""
        reports = [self.folder / "report.json", self.folder / "report.jsonl"]
        options = {"db": self.db, "report": ",".join(map(str, reports)), **options}
        options = {name: value for name, value in options.items() if value is not None}
        if not any(process.poll() is None for process in self._processes):
            for report in reports:
                report.unlink(missing_ok=True)
        if settings is None:
            flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
            return ["linkspider", "check", seed, *flags, *extra], self.folder
        options = {"seed": seed, **options} if seed else options
        words = [w for n, v in options.items() for w in ("-a", f"{n}={v}")]
        words += [w for name, value in settings.items() for w in ("-s", f"{name}={value}")]
        return ["scrapy", "crawl", spider[1], *words, *extra], spider[0]

    def command(self, *words, **keywords):
        return self.finish(self.spawn(*words, **keywords))

    def environment(self):
        kept = ("PATH", "LANG", "TMPDIR", "LD_LIBRARY_PATH")
        return {
            **{name: os.environ[name] for name in kept if name in os.environ},
            "HOME": str(self.folder),
            "LINKSPIDER_HOME": str(self.folder / "home"),
            "PYTHONPATH": os.pathsep.join(
                [str(Path(__file__).parent / "fake_dns"), str(self.folder)]
            ),
            "FAKE_DNS": json.dumps(self.dns),
            **self.env,
        }

    def spawn(self, program, *words, **keywords):
        defaults = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            [BIN / program, *map(str, words)],
            env=self.environment(),
            text=True,
            **defaults | keywords,
        )
        self._processes.append(process)
        return process

    def finish(self, process, allow_traceback=False):
        out, err = process.communicate(timeout=SECONDS)
        return self._result(process.returncode, out, err, allow_traceback)

    def _result(self, code, out, err, allow_traceback=False):
        assert allow_traceback or "Traceback" not in (err or ""), err
        return Result(code, out, err, self.folder, self._base)

    def close(self):
        for process in self._processes:
            if process.returncode is None:
                process.kill()
                process.communicate()
