"""The redirects that a static host reads from the site's own files: _redirects and vercel.json."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from linkspider.core.errors import UsageError
from linkspider.local.tree import Tree, folders_above

_PLACEHOLDER = re.compile(r":([a-zA-Z]\w*)|\$(\d)")
# A path's parts are a name with its pattern and its count, a pattern alone, a star, or plain text.
_PART = re.compile(r"(/?):([a-zA-Z]\w*)(\((?:[^()]|\([^()]*\))*\))?([*+?]?)|(\(.*\))|(/?\*)|(.)")


class Redirect(NamedTuple):
    """One rule. A catch-all answers any path with one page, as a script's shell needs."""

    pattern: re.Pattern[str]
    target: str
    is_catch_all: bool


class HostRedirects:
    """The rules of one built folder, in the order in which the host tries them."""

    def __init__(self, tree: Tree, root: str) -> None:
        rules = list(_netlify(tree.text(f"{root}_redirects")))
        # Vercel's file lies in the project, which is above the folder that is built.
        files = (f"{each}vercel.json" for each in folders_above(root, tree.bound(root) or root))
        if path := next(filter(tree.look_up, files), None):
            rules += _vercel(path, tree.text(path))
        self._rules = [rule for each in rules if (rule := _compiled(*each))]

    def target_of(self, path: str) -> tuple[str, bool] | None:
        """Return where the first matching rule sends the path, and whether it is a catch-all."""
        for rule in self._rules:
            if found := rule.pattern.fullmatch(path):
                return _filled(rule.target, found), rule.is_catch_all
        return None


def _netlify(text: str) -> Iterator[tuple[str, str, bool]]:
    for line in text.splitlines():
        words = re.sub(r"(?:^|\s)#.*", "", line).split()
        source, target, status, *conditions = [*words, "", "", ""]
        status = status.rstrip("!") or "301"
        # A rule for one query, country or role does not hold for everyone, and a 404 is no way out.
        is_general = "=" not in target.partition("?")[0] and not any(conditions)
        if source.startswith("/") and target and is_general and re.fullmatch(r"200|3\d\d", status):
            yield source, target, status == "200"


def _vercel(path: str, text: str) -> list[tuple[str, str, bool]]:
    try:
        config = json.loads(text)
        return [
            (str(rule["source"]), str(rule["destination"]), kind == "rewrites")
            for kind in ("redirects", "rewrites")
            for rule in config.get(kind, ())
            if "has" not in rule
        ]
    except ValueError as error:
        raise UsageError(f"{path} is not valid JSON: {error}") from None
    except (AttributeError, KeyError, TypeError):
        raise UsageError(f"{path}: each redirect needs a source and a destination") from None


def _compiled(source: str, target: str, is_rewrite: bool) -> Redirect | None:
    try:
        pattern = re.compile(_PART.sub(_as_pattern, source.removesuffix("/")) + "/?")
    except re.error:  # The host would refuse this rule too.
        return None
    is_local = target.startswith("/") and not _PLACEHOLDER.search(target)
    return Redirect(pattern, target, is_rewrite and is_local and pattern.groups > 0)


def _as_pattern(part: re.Match[str]) -> str:
    slash, name, own, count, group, star, character = part.groups()
    if star:
        return "(?:/(?P<splat>.*))?" if star == "/*" else "(?P<splat>.*)"
    if name:
        named = f"{slash}(?P<{name}>{own or ('.+' if count in ('*', '+') else '[^/]+')})"
        return f"(?:{named})?" if count in ("*", "?") else named
    return group or re.escape(character)


def _filled(target: str, found: re.Match[str]) -> str:
    values = found.groupdict("") | {str(n): value for n, value in enumerate(found.groups(""), 1)}
    bare = re.sub(r"(:[a-zA-Z]\w*)[*+]", r"\1", target)
    return _PLACEHOLDER.sub(lambda name: values.get(name[1] or name[2], name[0]), bare)
