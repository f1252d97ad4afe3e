"""Reads a .json report back, as the baseline of another run."""

import json
from datetime import datetime
from pathlib import Path

from linkspider.core.errors import UsageError
from linkspider.findings.history import Baseline
from linkspider.options import textfile, values
from linkspider.reports.json import SCHEMA
from linkspider.store.history import Known


def read(path: Path) -> Baseline:
    with values.usage_errors("baseline"):
        text = textfile.read(path)
    try:
        report = json.loads(text)
        if report["schema"] > SCHEMA:
            raise UsageError(f"baseline: a newer linkspider wrote {path}; upgrade linkspider")
        findings = [
            Known(
                key=str(finding["id"]),
                url=str(finding["url"]),
                verdict=str(finding["verdict"]),
                reason=str(finding["reason"]),
                first_seen=datetime.fromisoformat(finding["first_seen"]).timestamp(),
                pages=[str(source["page"]) for source in finding["sources"]],
            )
            for finding in report["findings"]
            if finding["sources"] or finding["verdict"] == "warning"  # not a failed seed
        ]
        run = report.get("run", {})
        is_whole = run.get("state") == "complete" and not run.get("recheck")
        pages = int(run.get("counts", {}).get("pages", 0)) if is_whole else 0
        return Baseline(dict(run.get("options", {})), findings, pages)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise UsageError(f"baseline: {path} is not a .json report of linkspider's") from None
