"""The text summary: what a person needs to fix the site, by dead target."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from linkspider.core.verdicts import Reason, Verdict
from linkspider.reports.terminal import paint, plain
from linkspider.store.views import Finding, RunView

# By verdict: the heading, its colour, and how many findings and sources of each to show.
_SECTIONS = {
    Verdict.BROKEN: ("Broken", "red", 50, 3),
    Verdict.UNVERIFIED: ("Could not be verified", "yellow", 10, 1),
    Verdict.WARNING: ("Warnings", "yellow", 10, 1),
}
_ABOUT_REDIRECTS = (Reason.PERMANENT_REDIRECT, Reason.REDIRECT_LOOP)
_FIXED_SHOWN = 10
_URL_LENGTH = 200


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


def place(line: int | None, element: str, text: str) -> str:
    """Where on its page a link stands."""
    parts = [f"line {line}" * bool(line), plain(element, 40) * (element != "a[href]")]
    return " ".join(filter(None, [*parts, f'"{plain(text, 40)}"' * bool(text)]))


def render(view: RunView, colour: bool = False) -> str:
    return "".join(f"{line}\n" for line in _Summary(view, colour).lines())


def headline(view: RunView) -> str:
    totals = _totals(view)
    parts = [
        count(totals[Verdict.BROKEN], "broken link")
        if totals[Verdict.BROKEN]
        else "No broken links",
        f"{totals[Verdict.UNVERIFIED]:,} unverified" * bool(totals[Verdict.UNVERIFIED]),
        count(totals[Verdict.WARNING], "warning") * bool(totals[Verdict.WARNING]),
    ]
    if view.run.facts.get("has_past") and totals[Verdict.BROKEN]:
        new = sum(
            n for verdict, _, _, is_new, n in view.tally() if is_new and verdict == Verdict.BROKEN
        )
        parts[0] += f" ({new:,} new)"
    return ", ".join(filter(None, parts))


def _totals(view: RunView) -> Counter[str]:
    totals: Counter[str] = Counter()
    for verdict, *_, number in view.tally():
        totals[verdict] += number
    return totals


class _Summary:
    def __init__(self, view: RunView, colour: bool) -> None:
        self._view, self._run, self._colour = view, view.run, colour
        self._totals = _totals(view)
        self._has_past = bool(view.run.facts.get("has_past"))

    def lines(self) -> Iterator[str]:
        for verdict in _SECTIONS:
            if self._totals[verdict]:
                yield from self._section(verdict)
        if fixed := self._run.counts.get("fixed"):
            yield self._paint(f"Fixed ({fixed:,})", "green")
            for record in islice(self._view.fixed(), _FIXED_SHOWN):
                yield f"  {plain(record['url'], _URL_LENGTH)}"
            yield from self._rest(fixed - _FIXED_SHOWN)
            yield ""
        yield from self._footer()

    def _section(self, verdict: Verdict) -> Iterator[str]:
        title, style, most, sources = _SECTIONS[verdict]
        yield self._paint(f"{title} ({self._totals[verdict]:,})", style)
        for finding in self._view.worst_findings(verdict, most):
            yield from self._finding(finding, sources)
        yield from self._rest(self._totals[verdict] - most)
        yield ""

    def _rest(self, hidden: int) -> Iterator[str]:
        if hidden > 0:
            yield f"  and {hidden:,} more, which a .json report lists"

    def _finding(self, finding: Finding, most: int) -> Iterator[str]:
        record = finding.record
        new = " (new)" * (self._has_past and record["change"] == "new")
        yield f"  {self._paint(plain(record['url'], _URL_LENGTH), 'bold')}{new}"
        cause = f"{record['detail']} [{record['reason']}]"
        if record["redirects"] and record["reason"] not in _ABOUT_REDIRECTS:
            cause += f", after a redirect to {record['redirects'][-1]['url']}"
        yield f"    {plain(cause, 2 * _URL_LENGTH)}"
        if record["suggestion"]:
            verb = "link to" if record["reason"] == Reason.PERMANENT_REDIRECT else "perhaps"
            yield f"    {verb} {plain(record['suggestion'], _URL_LENGTH)}"
        for source in self._view.sources(finding, most):
            where = self._paint(place(source["line"], source["element"], source["text"]), "dim")
            yield f"    on {plain(source['page'], _URL_LENGTH)} {where}"
        if record["source_count"] > most:
            yield self._paint(
                f"    and on {count(record['source_count'] - most, 'more page')}", "dim"
            )

    def _footer(self) -> Iterator[str]:
        run, counts = self._run, self._run.counts
        if counts.get("pages"):
            scope = run.facts.get("scope", [])
            names = ", ".join(scope[:3]) + f" and {len(scope) - 3:,} more" * (len(scope) > 3)
            yield f"Scope: {plain(names)}"
        if counts.get("urls"):
            tallies = [
                f"{counts[name]:,} {name}"
                for name in ("skipped", "ignored", "pending")
                if counts[name]
            ]
            yield (
                f"Checked {count(counts['urls'] - counts['skipped'], 'URL')} from"
                f" {count(counts['links'], 'link')} on {count(counts['pages'], 'page')}"
                + f" ({', '.join(tallies)})" * bool(tallies)
                + f" in {_duration(run.facts.get('seconds', 0))}."
            )
        if run.limits_hit:
            yield f"Pages were left unread because of {' and '.join(run.limits_hit)}."
        for kind in ("remarks", "ignore_remarks"):
            yield from map(plain, run.facts.get(kind, ()))
        if run.state == "complete":
            style = "red" if self._totals[Verdict.BROKEN] else "green"
            yield self._paint(f"{headline(self._view)}.", style)
        elif run.state == "running":
            yield f"Run {run.name} is under way, and has no findings until it ends."
        else:
            yield self._paint(f"Incomplete ({run.reason}): {plain(run.detail or '')}", "red")

    def _paint(self, text: str, style: str) -> str:
        return paint(text, style, self._colour)


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.1f} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 100 else f"{minutes // 60} h {minutes % 60} min"
