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
_KEY = re.compile(
    r"nonce|[cx]srf|(?:^|[-_])(?:otp|ticket|sectok)$"
    r"|(?:^|[-_]|access|auth|pass|feed|rss|user|private|share|secure)key$"
)
# A token with such a name selects the next page of a list.
PAGING = re.compile(r"page|next|prev|continu|cursor")
# However random it looks, a value with such a name says which thing is meant.
PUBLIC = re.compile(
    rf"id$|^(?:utm_|mc_|_)|^(?:[hpqv]|hash|sha|rev|ref|commit|list|ver|version)$|{PAGING.pattern}"
)

# In a path, a long random segment after one of these lets its holder in.
TOKEN_FOLDERS = frozenset("token key auth login signin magic magic-link invite sso private".split())
# A feed reader cannot sign in, so the URL of a private feed holds its owner's key.
FEED = re.compile(r"[/.](?:feeds?|rss|atom|ical|ics)(?:[/.?]|$)", re.IGNORECASE)


def is_secret(name: str) -> bool:
    name = name.lower()
    kinds = SESSION, SIGNATURE, PASSWORD, TOKEN, _KEY
    return any(kind.search(name) for kind in kinds) and not PAGING.search(name)
