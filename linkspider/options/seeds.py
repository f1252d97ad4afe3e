"""Parses seeds as people type them: URLs, bare hosts, files, folders and @lists."""

import codecs
import os.path
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from linkspider.core.masks import Masks
from linkspider.options import seed_lists, textfile, values
from linkspider.platforms import file_types
from linkspider.runtime.paths import as_folder, path_of, url_of, with_slashes

_BARE_HOST = re.compile(r"(?:[^/@]*@)?(?P<name>\[[^]]*]|[^/:?#]+)(?P<port>:\d+)?(?:[/?#]|$)")

_READABLE = tuple(file_types.MEDIA_TYPES)
_SNIFFED_BYTES = 8000  # as git does


# These stand for a list's URL, where its entries have no file.
TYPED, STANDARD_INPUT = "list:arguments", "list:stdin"


class Entry(NamedTuple):
    """Where a list has a seed. A list is often an export that nobody has read."""

    list: str  # its URL
    line: int
    written: str = ""  # if that is not the seed's URL
    expected: str = ""  # where a redirect map says that it ends


@dataclass(frozen=True, slots=True)
class Seed:
    """A URL to start from, with the user and password that were typed in it."""

    url: str
    login: tuple[str, str] | None = field(default=None, repr=False)
    entry: Entry | None = field(default=None, compare=False)
    with_token: str | None = field(default=None, repr=False)  # the real URL, if `url` is masked


def masked(seeds: Iterable[Seed], is_list: bool = False) -> tuple[Seed, ...]:
    """Take the tokens out of the seeds' URLs. A list's entries are links, and stay as they are."""
    masks = Masks()

    def one(seed: Seed) -> Seed:
        is_link = (is_list and seed.entry) or not seed.url.startswith("http")
        url = seed.url if is_link else masks.hide(seed.url, is_seed=True)
        return seed if url == seed.url else replace(seed, url=url, with_token=seed.url)

    return tuple(map(one, seeds))


def split(text: str) -> list[str | Seed]:
    """Return the words to parse, with the seeds of each list in its place."""
    words = [text] if values.exists(text.removeprefix("@")) else text.split()
    return [seed for word in words for seed in (_read_list(word[1:]) if word[0] == "@" else [word])]


def _read_list(name: str) -> Iterator[Seed]:
    path = values.path(name)
    if name == "-":
        shown, url, text = "standard input", STANDARD_INPUT, _standard_input()
    else:
        shown, url, text = str(path), path.absolute().as_uri(), textfile.read(path)
    try:
        for line, cell in seed_lists.read(text, path.suffix.lower() in (".csv", ".tsv")):
            try:
                seed = parse(cell)
            except ValueError as error:
                raise ValueError(f"line {line}: {error}") from None
            yield Seed(seed.url, seed.login, Entry(url, line))
    except ValueError as error:
        raise ValueError(f"{shown}, {error}") from None


@cache  # The options are parsed once to find the site, and once more for its own table.
def _standard_input() -> str:
    return textfile.decode(sys.stdin.buffer.read(), "standard input")


def parse(text: str | Seed) -> Seed:
    if isinstance(text, Seed):
        return text
    if not text.startswith(("http://", "https://")) and (path := _local_path(text)):
        if len(path.drive) > len("C:"):
            raise ValueError(f"{text!r} is on a network share; audit a copy on a local drive")
        return Seed(url_of(as_folder(path) if path.is_dir() else with_slashes(path)))
    return parse_url(text)


def parse_url(text: str) -> Seed:
    from ada_url import URL

    from linkspider.core import urls

    whole = text if re.match(r"[a-zA-Z][\w+.-]*:/", text) else _as_host(text)
    if whole is None:
        if text.startswith(("./", "../", "/", "~")):
            values.refuse_if_sealed("a file")
        cause = "is not a URL, a folder or a file; a URL starts with https://"
        raise ValueError(f"{_shown(text)} {cause}")
    try:
        url = URL(whole)
    except ValueError:
        raise ValueError(f"{_shown(text)} is not a valid URL") from None
    if url.protocol not in ("http:", "https:"):
        cause = urls.flaw(url.href) or "only http and https sites can be audited"
        raise ValueError(f"{_shown(text)}: {cause}")
    login = (unquote(url.username), unquote(url.password)) if url.username or url.password else None
    return Seed(urls.without_userinfo(url.href).partition("#")[0], login)


def _shown(text: str) -> str:
    """Hide the password that an unparsable seed may hold anywhere before its last @."""
    text = Masks().hide_in_text(text)
    return repr(re.sub(r"(?s)^(\w+://)?.*@", lambda found: f"{found[1] or ''}***@", text))


def _local_path(text: str) -> Path | None:
    """Return the file or folder that is meant. A folder named like a host (a mirror) needs ./."""
    if text.startswith("file:///"):
        text = path_of(text.replace("?", "%3F"))
        if not values.path(text).exists():
            raise ValueError(f"there is no file or folder {text!r}")
    if not values.exists(text):
        if _is_mistyped_file(text):
            raise ValueError(f"there is no file {text!r}; for a site, start with https://")
        return None
    if values.path(text).is_dir() and _as_host(text):
        return None
    path, link = values.path(text).resolve(), values.path(text).parent.resolve() / Path(text).name
    if path.is_file() and path.is_relative_to(link.parent):
        path = link  # its links count from where the symbolic link stands
    has_reader = path.name.lower().endswith((*_READABLE, *file_types.OFFICE))
    if not path.is_dir() and not has_reader and not _is_text(path):
        raise ValueError(f"{text!r} is not a text, PDF or Office file")
    return path


def _is_text(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            start = file.read(_SNIFFED_BYTES)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    return b"\0" not in start or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def _is_mistyped_file(text: str) -> bool:
    """Return whether a word means a file. .md is a domain too, but hosts have no capitals."""
    is_word = re.fullmatch(r"[\w.-]+", text) is not None and text.lower().endswith(_READABLE)
    if not is_word or not text.endswith(".md") or text != text.lower():
        return is_word
    return values.exists(".") and bool(values.nearest(text, os.listdir(values.path(".")), 0.8))


def _as_host(text: str) -> str | None:
    from linkspider.core import addresses

    found = _BARE_HOST.match(text)
    if found and not text.startswith((".", "~", "mailto:")):
        name = found["name"].lower()
        if addresses.is_localhost(name) or name.startswith(("127.", "0.0.0.0", "[::1]")):
            return f"http://{text}"
        if "." not in name and ":" not in name and found["port"]:
            return f"http://{text}"
        if "." in name or ":" in name:
            return f"https://{text}"
    return None
