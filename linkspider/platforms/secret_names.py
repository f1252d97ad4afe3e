"""The names under which a URL or a cookie carries a secret."""

import re

# Each pattern is searched for in a name that is in lower case.
SESSION = re.compile(
    r"sess(?:ion)?[-_]?(?:id|key|token)?$|(?:^|[-_.]|osc|php|zen)sid$|^(?:cfid|cftoken|zenid)$"
)
SIGNATURE = re.compile(
    r"(?:^|[-_])(?:sig|sign|signature|hmac|credential)$|^(?:hdnts|hdnea|key-pair-id)$"
)
EXPIRY = re.compile(r"(?:^|[-_])(?:expires?|expiry|expiration|exp|valid_?(?:to|until))(?:_?at)?$")
PASSWORD = re.compile(r"(?:^|[-_.\[])(?:pass|pwd|pw)]?$|passw(?:or)?[dt]")
TOKEN = re.compile(r"token|secret|jwt|(?:^|[-_])auth$|^authoriz|api[-_]?key$")
ONE_TIME = re.compile(r"nonce|[cx]srf|(?:^|[-_])sectok$")
_KEY = re.compile(r"key$|(?:^|[-_])(?:otp|ticket)$")
CODE = re.compile(r"code$")  # It is a secret only if it is long.
# A token with such a name selects the next page of a list.
PAGING = re.compile(r"page[-_]?(?:token|key|$)|^next|^prev(?!iew)|continu|cursor")
# However random it looks, a value with such a name says which thing is meant.
PUBLIC = re.compile(
    rf"id$|^(?:utm_|mc_|_)|^(?:[hpqv]|hash|sha|rev|ref|commit|list|ver|version)$|{PAGING.pattern}"
)

# In a path, a long random segment after one of these lets its holder in.
TOKEN_FOLDERS = frozenset(
    "token key auth login signin magic magic-link invite sso private preview s share shared".split()
)
# A feed reader cannot sign in, so the URL of a private feed holds its owner's key.
FEED = re.compile(r"[/.](?:feeds?|rss|atom|ical|ics)(?:[/.?]|$)", re.IGNORECASE)


def is_secret(name: str) -> bool:
    name = name.lower()
    kinds = SESSION, SIGNATURE, PASSWORD, TOKEN, ONE_TIME, _KEY
    return any(kind.search(name) for kind in kinds) and not PAGING.search(name)


def names_nothing(name: str) -> bool:
    """Return whether its value only proves who asks, and so cannot say what is asked for."""
    return any(kind.search(name.lower()) for kind in (SESSION, SIGNATURE, ONE_TIME))
