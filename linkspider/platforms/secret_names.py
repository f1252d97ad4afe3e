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
_KEY = re.compile(
    r"token|secret|nonce|[cx]srf|jwt|(?:^|[-_])(?:auth|otp|ticket|sectok)$|^authoriz"
    r"|(?:^|[-_]|api|access|auth|pass|feed|rss|user|private|share|secure)key$"
)
# A token with such a name selects the next page of a list.
PAGING = re.compile(r"page|next|prev|continu|cursor")
# In a seed's path, a random segment after one of these signs its holder in.
TOKEN_FOLDERS = frozenset("token key auth login signin magic magic-link invite sso access".split())


def is_secret(name: str) -> bool:
    name = name.lower()
    kinds = SESSION, SIGNATURE, PASSWORD, _KEY
    return any(kind.search(name) for kind in kinds) and not PAGING.search(name)
