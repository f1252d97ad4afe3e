"""What a whole redirect chain means for the link at its start."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from linkspider.core import limits, urls
from linkspider.core.verdicts import PERMANENT, Outcome, Reason, Verdict

_SIGN_IN = re.compile(
    r"/(?:(?:wp-|service|user)?(?:log|sign)[-_]?(?:in|on)|authwall|sso|saml2?"
    r"|oauth2?/(?:[^/]+/)*authorize|openid-connect/auth|sessions?/new)(?:\.\w+)?(?:[/;]|$)",
    re.IGNORECASE,
)
_ACCOUNT = re.compile(r"(?:log|sign)[-_]?(?:in|on|out|off|up)|register", re.IGNORECASE)
_HOME = re.compile(
    r"(?:[a-z]{2}(?:[-_][a-z]{2,4})?/?)?(?:(?:index|default|home)(?:\.\w+)?/?)?", re.I
)


class Hop(NamedTuple):
    url: str
    status: int | None


def endless(chain: Sequence[Hop]) -> Outcome:
    looped = len({hop.url for hop in chain}) < len(chain)
    detail = "redirects in a loop" if looped else f"more than {limits.REDIRECTS} redirects"
    return Outcome(Verdict.BROKEN, Reason.REDIRECT_LOOP, detail)


def judge_chain(chain: Sequence[Hop], end: Outcome) -> Outcome:
    """`chain` runs from the linked URL to the last one, whose own outcome is `end`."""
    if end.verdict is Verdict.OK and _meets_sign_in(chain):
        detail = f"redirects to a sign-in page, {chain[-1].url.partition('?')[0]}"
        return Outcome(Verdict.UNVERIFIED, Reason.AUTH_REQUIRED, detail)
    return end


def moved_to(chain: Sequence[Hop]) -> str | None:
    """Where the link should point: as far as the hops are permanent."""
    count = next((n for n, hop in enumerate(chain) if hop.status not in PERMANENT), len(chain) - 1)
    return chain[count].url if chain[count].url != chain[0].url else None


def falls_to_home(chain: Sequence[Hop], root: str = "/") -> bool:
    """Whether a deep link ends on its own site's home page, as a deleted page's often does."""
    first, last = chain[0].url, chain[-1].url
    return (
        urls.same_site(first, last)
        and "?" not in last
        and is_home(urls.path(last), root)
        and not is_home(urls.path(first), root)
        and not _ACCOUNT.search(urls.path(first))
    )


def is_home(path: str, root: str) -> bool:
    inside = path[len(root) :] if f"{path}/".startswith(root) else path[1:]
    if not _HOME.fullmatch(inside):
        return False
    # Two letters may be a language, or just a short name: only a folder counts as one.
    return len(inside) != 2


def _meets_sign_in(chain: Sequence[Hop]) -> bool:
    return (
        any(hop.status not in PERMANENT for hop in chain[:-1])
        and _SIGN_IN.search(urls.path(chain[-1].url)) is not None
        and not _ACCOUNT.search(chain[0].url.partition("?")[0])
        and not _SIGN_IN.search(urls.path(chain[0].url))
    )
