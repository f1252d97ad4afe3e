"""What a whole redirect chain means for the link at its start."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from linkspider.core import limits, urls
from linkspider.core.verdicts import PERMANENT, Outcome, Reason, Verdict
from linkspider.platforms.locales import LANGUAGES

_SIGN_IN = re.compile(
    r"/(?:(?:wp-|service|user)?(?:log|sign)[-_]?(?:in|on)|authwall|oauth2?/(?:[^/]+/)*authorize"
    r"|openid-connect/auth|sessions?/new)(?:\.\w+)?(?:[/;?]|$)|/(?:sso|saml2?)[^?]*\?",
    re.IGNORECASE,
)
# Where one script serves every page, its query or a wiki's title names the form.
_SIGN_IN_ROUTE = re.compile(
    r"[/=]special:userlogin(?![a-z])"
    r"|[?&;](?:do|action|act|op|mode|view|task|page|module|route|r|q)=(?:\w+[/.])?"
    r"(?:log|sign)[-_]?(?:in|on)(?:$|[&;])",
    re.IGNORECASE,
)
_ACCOUNT = re.compile(
    r"(?<![a-z])(?:(?:log|sign)[-_]?(?:in|on|out|off|up)|register)(?![a-z])", re.IGNORECASE
)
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
        and not _ACCOUNT.search(urls.path(first))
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


def is_about_account(url: str) -> bool:
    """Return whether whoever asks for this URL expects a sign-in page."""
    return _ACCOUNT.search(urls.path(url)) is not None or is_sign_in(url)


def is_surely_sign_in(url: str) -> bool:
    """Return whether it is a sign-in page, and not just under one, as /docs/login/overview is."""
    path = re.sub(r"/index\.\w+$", "/", urls.path(url))
    return is_sign_in(url) and (
        "?" in url or any(m.end() == len(path) for m in _SIGN_IN.finditer(path))
    )


def is_sign_in(url: str) -> bool:
    if not urls.is_web(url):
        return False
    # A search for the word "login" is not a sign-in form.
    route = re.sub(r"(?<=[?&])q=\w+(?:&|$)", "", urls.target(url))
    path = urls.path(url) + ("?" if "?" in url else "")
    return bool(_SIGN_IN.search(path) or _SIGN_IN_ROUTE.search(unquote(route)))
