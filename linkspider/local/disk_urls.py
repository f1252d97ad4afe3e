"""The made-up web addresses under which local pages are read, so that every rule for URLs holds."""

from linkspider.runtime.paths import path_of

ORIGIN = "https://files.invalid"
# The whole disk is mapped under this. A link that is not under it counted from the site's root.
DISK = f"{ORIGIN}/.disk"


def of(page: str) -> str:
    return DISK + page.removeprefix("file://")


def path_on_disk(url: str) -> str | None:
    """Return the path that a relative link leads to, or None for any other link."""
    return decoded(url.partition("?")[0][len(DISK) :]) if url.startswith(f"{DISK}/") else None


def path_from_root(url: str) -> str | None:
    """Return the path of a link that starts with a slash, without that slash, or None."""
    if not url.startswith(f"{ORIGIN}/") or url.startswith(f"{DISK}/"):
        return None
    return decoded(url.partition("?")[0][len(ORIGIN) :]).lstrip("/")


def path_under(url: str, base_url: str | None) -> str | None:
    """Return the path of a URL that lies under `base_url`, from there, or None."""
    address = url.partition("?")[0]
    is_under = base_url is not None and f"{address}/".startswith(base_url)
    return decoded(address[len(base_url or "") :]) if is_under else None


def decoded(text: str) -> str:
    """Decode a path but leave its escaped slashes, so that none can bring a `..` with it."""
    return path_of(text.replace("%2f", "%252F").replace("%2F", "%252F").replace("?", "%3F"))
