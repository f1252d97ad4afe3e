"""The account of what a run read, against what is known to exist. A pass needs most of it."""

from dataclasses import dataclass, field

from linkspider.core import urls
from linkspider.core.verdicts import Reason
from linkspider.core.wording import count, shorten
from linkspider.findings import replaced_pages
from linkspider.findings.history import Baseline
from linkspider.findings.rules import not_content, soft_404
from linkspider.findings.rules.base import Crawl
from linkspider.options.definition import CREDENTIALS, SPECS, WHAT
from linkspider.platforms import dead_pages as kinds
from linkspider.platforms import file_types
from linkspider.store.runs import Run

TOO_LITTLE_READ = "too_little_read"

_FEW_PAGES = 8  # Fewer that went unread may each be that page's own failure.
_PAGES_OF_A_SITE = 20  # A smaller site may well halve, and so many are more than a form's links.
_WHAT = [*(name for name, spec in SPECS.items() if spec.group == WHAT), *CREDENTIALS]
_ACCEPT = "If that is the site as it should be, pass max_drop=none (--max-drop none)."


@dataclass
class Coverage:
    """What became of the pages that the run knew of."""

    read: int  # as content
    replaced: list[tuple[int, str]]
    stand_ins: set[int] = field(default_factory=set)  # They answered 200, and prove nothing.
    # Each has a URL and a cause, which was not the user's choice.
    unread: list[tuple[str, str]] = field(default_factory=list)
    seed_stand_in: tuple[str, str] | None = None


def weigh(crawl: Crawl) -> Coverage:
    store, is_signed_in = crawl.store, crawl.options.has_credentials
    replaced = replaced_pages.find(crawl)
    account = Coverage(store.run.counts["pages"], replaced, {id for id, _ in replaced})
    for row, (kind, detail) in store.evidence.not_content():
        # A default page in place of an inner one is not called dead, but it is no content either.
        if kind != kinds.PARKED and not_content.is_expected(row, kind):
            continue
        if row.is_seed:
            account.seed_stand_in = account.seed_stand_in or (row.url, detail)
        if row.chain is None and row.internal and store.evidence.was_followed(row.url_id):
            account.stand_ins.add(row.url_id)
            # A members' area is no part of what a stranger audits, and a dead page is a finding.
            if kind in (kinds.OUTAGE, kinds.CHALLENGE) or (kind == kinds.SIGN_IN and is_signed_in):
                account.unread.append((row.url, detail))
    account.read -= len(account.stand_ins)
    account.unread += [
        (url, detail)
        for url, reason, detail in store.unread.unanswered()
        if (is_signed_in or reason != Reason.AUTH_REQUIRED)
        and not file_types.is_asset(urls.path(url))
    ]
    account.seed_stand_in = account.seed_stand_in or _seed_like_any_path(crawl)
    return account


def _seed_like_any_path(crawl: Crawl) -> tuple[str, str] | None:
    """Return a seed of a few words that its host gives for every path, in whatever language."""
    store = crawl.store
    for origin in store.origins.all():
        seed = None if origin.is_folder else soft_404.seed_that_every_path_serves(crawl, origin)
        content_id = seed and store.evidence.content_at(seed)
        if seed and content_id and store.contents.traits(content_id).is_sparse:
            return seed, "it has only a few words, and the host gives it for every path"
    return None


def shortfall(crawl: Crawl, account: Coverage, baseline: Baseline | None) -> tuple[str, str] | None:
    """Return the reason and the detail of a run that read too little to pass."""
    saved, most = crawl.store.run.saved, crawl.options.max_drop
    last = crawl.store.last_complete_run()
    if account.seed_stand_in:
        _, oddity = account.seed_stand_in
        if most is None or (last and last.saved.accepted_seed == oddity):
            saved.accepted_seed = oddity
    if most is None or saved.files_digest or saved.is_recheck or crawl.options.scope == "list":
        return None
    before, source = _pages_known(crawl, last, baseline)
    now = crawl.store.run.counts["pages"] - len(account.replaced)
    if before >= _PAGES_OF_A_SITE and now < before and 100 * (before - now) >= most * before:
        replaced = len(account.replaced)
        besides = f" besides {replaced:,} that have turned into one page" if replaced else ""
        return "coverage_dropped", (
            f"it followed {count(now, 'page')}{besides}, and {source} followed {before:,}. If the"
            " site has really shrunk, run once with max_drop=none (--max-drop none)."
        )
    if account.seed_stand_in and not saved.accepted_seed and account.read < _PAGES_OF_A_SITE:
        url, detail = account.seed_stand_in
        return TOO_LITTLE_READ, f"the seed {shorten(url)} is not the site: {detail}. {_ACCEPT}"
    if len(account.unread) >= _FEW_PAGES and len(account.unread) > account.read:
        url, detail = account.unread[0]
        return TOO_LITTLE_READ, (
            f"it read {count(account.read, 'page')} and could not read {len(account.unread):,},"
            f" such as {shorten(url)} ({shorten(detail)}). {_ACCEPT}"
        )
    return None


def _pages_known(crawl: Crawl, last: Run | None, baseline: Baseline | None) -> tuple[int, str]:
    """Return how many pages the site had when it was last audited in this way, and who says so."""
    if last:
        return last.counts["pages"], "the last complete run"
    options = crawl.store.run.options
    if baseline and all(
        baseline.options.get(name, options[name]) == options[name] for name in _WHAT
    ):
        return baseline.pages, "the baseline's run"
    return 0, ""
