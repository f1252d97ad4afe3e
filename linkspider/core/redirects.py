"""What a whole redirect chain means for the link at its start."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from linkspider.core import limits, urls
from linkspider.core.sign_in_pages import is_about_account, is_sign_in, names_account
from linkspider.core.verdicts import PERMANENT, Outcome, Reason, Verdict
from linkspider.platforms.locales import LANGUAGES

_HOME = re.compile(
    rf"(?:(?:{LANGUAGES})(?:[-_](?:[a-z]{{2}}|han[st]))?(?:/|$))?(?:(?:index|default|home)(?:\.\w+)?/?)?",
    re.IGNORECASE,
)


class Hop(NamedTuple):
    """One request of a redirect chain, with the status that it got."""

    url: str
    status: int | None


def endless(chain: Sequence[Hop]) -> Outcome:
    looped = len({hop.url for hop in chain}) < len(chain)
    detail = "redirects in a loop" if looped else f"more than {limits.REDIRECTS} redirects"
    return Outcome(Verdict.BROKEN, Reason.REDIRECT_LOOP, detail)


def judge_chain(chain: Sequence[Hop], end: Outcome) -> Outcome:
    """Return the outcome of the chain's first URL, given `end`, the outcome of its last."""
    if end.verdict is Verdict.OK and _ends_at_sign_in(chain):
        detail = f"redirects to a sign-in page, {chain[-1].url.partition('?')[0]}"
        return Outcome(Verdict.UNVERIFIED, Reason.AUTH_REQUIRED, detail)
    return end


def describe(chain: Sequence[Hop]) -> str:
    """Return every hop in words, as in "301 to A, then 302 to B"."""
    return ", then ".join(f"{hop.status} to {to.url}" for hop, to in pairwise(chain))


def moved_to(chain: Sequence[Hop]) -> str | None:
    """Return where the link should point, following the hops for as long as they are permanent."""
    count = next((n for n, hop in enumerate(chain) if hop.status not in PERMANENT), len(chain) - 1)
    return chain[count].url if chain[count].url != chain[0].url else None


def falls_to_home(chain: Sequence[Hop], root: str = "/") -> bool:
    """Return whether a deep link ends on its site's home page, as a deleted page's often does."""
    first, last = chain[0].url, chain[-1].url
    # A link that sends a visitor into a language for now, as a language switch does, is no sign.
    language = re.match(rf"/(?:{LANGUAGES})\b", urls.path(last)) if urls.is_web(last) else None
    is_switch = (
        language
        and chain[0].status not in PERMANENT
        and not urls.path(first).startswith(language[0])
    )
    return (
        urls.same_site(first, last)
        and not is_switch
        and "?" not in last
        and is_home(urls.path(last), root)
        and not is_home(urls.path(first), root)
        and not names_account(first)
    )


def is_home(path: str, root: str) -> bool:
    inside = path[len(root) :] if f"{path}/".startswith(root) else path[1:]
    return _HOME.fullmatch(inside) is not None


def _ends_at_sign_in(chain: Sequence[Hop]) -> bool:
    return (
        any(hop.status not in PERMANENT for hop in chain[:-1])
        and is_sign_in(chain[-1].url)
        and not is_about_account(chain[0].url)
    )
