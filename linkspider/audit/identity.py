"""Who a host takes us for. A page that was stored for one visitor is not reused for another."""

import hashlib
from functools import lru_cache

from linkspider.options import Options
from linkspider.options.definition import CREDENTIALS, DEFAULT_AGENT


class Identity:
    """Gives a short text that changes with what a host is told about us."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._agent = "" if options.user_agent == DEFAULT_AGENT else f" {options.user_agent}"
        secrets = [getattr(options, name) for name in CREDENTIALS]
        secrets += [seed.login for seed in options.seed if seed.login]
        secrets += [seed.with_token for seed in options.seed if seed.with_token]
        self._for_the_site = repr(secrets) if options.credentials() else ""

    def at(self, host: str, is_internal: bool) -> str:
        secrets = self._for_the_site if is_internal else ""
        if header := self._options.host_rule(host).header:
            secrets += repr(header)
        return self._agent + (f" {_digest(secrets, self._options.site)}" if secrets else "")


@lru_cache(maxsize=256)
def _digest(secrets: str, salt: str) -> str:
    """It is stored, so it is slow to compute, and too short to confirm a guess."""
    data = secrets.encode("utf-8", "backslashreplace")
    return hashlib.pbkdf2_hmac("sha256", data, salt.encode(), 200_000, dklen=2).hex()
