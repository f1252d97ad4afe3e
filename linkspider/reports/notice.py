"""Composes the short message that says what broke, what was fixed or why the run stopped."""

import re
from itertools import islice
from urllib.parse import quote

from linkspider.core.verdicts import Verdict
from linkspider.core.wording import count
from linkspider.findings.notes import ACTION_SENT
from linkspider.reports.summary import totals_by_change
from linkspider.reports.terminal import plain
from linkspider.store.views import RunView

SHOWN = 8
# In a chat, these would mention people or make links of their own.
_MARKUP = re.compile(r"[@<>`*\[\]]")


def compose(view: RunView) -> tuple[str, str] | None:
    """Return the title and body, or None if there is no news. Note on the run what was told."""
    run = view.run
    totals = totals_by_change(view)
    broke, known = totals[Verdict.BROKEN, "new"], totals[Verdict.BROKEN, "known"]
    fixed = sum(1 for _ in view.fixed(Verdict.BROKEN))
    parts, lines = [], []
    if run.state != "complete":
        parts.append(f"audit incomplete ({run.reason})")
        lines += [_escaped(run.detail or "", 400), ""]
    # A run that is resumed ends more than once.
    was_sent = run.saved.notified_broken == broke
    run.saved.notified_broken = broke
    if broke and not was_sent and not (run.reason == "seed_failed" and not run.counts["pages"]):
        parts.append(f"{count(broke, 'link')} broke")
        lines.append("Broke:")
        for finding in view.worst_findings(Verdict.BROKEN, min(broke, SHOWN)):
            record = finding.record
            lines.append(_escaped(f"- {record['url']} ({record['detail']})"))
            others = record["source_count"] - 1
            for source in view.sources(finding, 1):
                page = _escaped(f"  on {source['page']}")
                lines.append(f"{page} and {others:,} more" if others > 0 else page)
        lines += _rest(broke)
    if fixed:
        parts.append(f"{fixed:,} fixed")
        lines.append("Fixed:")
        lines += [_escaped(f"- {r['url']}") for r in islice(view.fixed(Verdict.BROKEN), SHOWN)]
        lines += _rest(fixed)
    if sent := run.saved.noted(ACTION_SENT):
        parts.append(f"{count(sent, 'request')} may have changed something")
    if not parts:
        return None
    if notes := run.saved.notes.values():
        lines += ["Notes:", *(f"- {_escaped(detail, 400)}" for _, detail in notes), ""]
    still_broken = f"; {known:,} still broken from before" if known else ""
    lines.append(f"Run {run.name}{still_broken}.")
    return f"{run.site}: {', '.join(parts)}", "\n".join(lines)


def _rest(total: int) -> list[str]:
    return [f"- and {total - SHOWN:,} more", ""] if total > SHOWN else [""]


def _escaped(text: str, length: int = 200) -> str:
    return _MARKUP.sub(lambda found: quote(found[0]), plain(text, length))
