"""Knows by its URL a view that software makes of its own content: edit, history, diff and so on.

A view is always a variant of some content, so a plain /login or /export is none.
"""

import re
from functools import cache
from typing import NamedTuple

from linkspider.core import parameters, sign_in_pages, urls
from linkspider.core.identifiers import is_record_id
from linkspider.platforms import content_systems, markup
from linkspider.platforms.content_systems import ViewRule


class View(NamedTuple):
    """A family of views."""

    kind: str
    pattern: str  # It matches the family's URLs, and is shown for use in `allow_generated`.
    may_be_empty: bool = False
    is_certain: bool = False  # It is no file that a page loads, whichever element names it.

    def __str__(self) -> str:
        return f"{self.kind} ({self.pattern})"


RED_LINK = "red link"

_AT, _END = r"(?<=[?&;])", r"(?=$|[&;])"
_HASH = r"(?=[0-9a-f]{40}(?:$|\W))"
# These parameters make a view of any page.
_MARKED = (
    ViewRule(RED_LINK, markup.RED_LINK_URL.pattern.replace("[?&]", _AT)),
    ViewRule("diff", rf"{_AT}diff=(?=\d|prev|next|cur)"),
    ViewRule("old revision", rf"{_AT}(?:oldid=(?=\d)|(?:hb|hpb?|h(?!.*hb=)|rev|commit)={_HASH})"),
    ViewRule("reply", rf"{_AT}reply_?to(?:com|_?id)?=(?=\d)"),
    ViewRule("print", rf"{_AT}print(?:able)?=(?=(?:1|yes|true|on|print|pdf){_END})"),
    ViewRule("share", rf"{_AT}share=(?=twitter|x{_END}|facebook|linkedin|email|reddit|pinterest)"),
)
# These do so beside whatever names the content. `view` and `mode` may also pick a page's own tabs.
_DO, _VIEW = "action|act|a|do|op|cmd|task", "action|act|do|op|cmd|task|view|mode|format|output"
_SELECTED = tuple(
    ViewRule(kind, rf"{_AT}(?:{names})=(?:{values}){_END}")
    for kind, names, values in (
        ("edit", _VIEW, r"edit|editpost|viewsource"),
        ("edit", _DO, r"source|raw"),
        ("history", _DO, r"history|revisions|versions|blame|annotate"),
        ("diff", _VIEW, r"diff"),
        ("reply", _VIEW, r"reply|quote"),
        ("print", _VIEW, r"print|printable|printpage"),
        ("sign-in", _VIEW, r"log_?in|sign_?in|lostpassword|resendpwd"),
        ("export", _DO, r"export\w*"),
    )
)
_RETURNS = rf"{_AT}(?:return\w*|redirect\w*|next|back_?url|destination|continue|goto|came_from)="
# In a repository's browser, a commit's hash follows the view's name or is its `id`.
_AT_A_COMMIT = (
    r"/(?:commits?|tree|blob|blame|raw|plain|diff|patch|log|compare|archive)"
    rf"(?=/{_HASH}|/[^?]*\?(?:.*&)?id={_HASH})"
)
_AFTER_AN_ID = {
    "edit": "edit",
    "revisions": "history",
    "diff": "diff",
    "reply": "reply",
    "print": "print",
}
# Beside a file of a repository are its other views, with one word of the path changed.
_OF_A_FILE = ("src", "blob", "tree", "browser", "file")
_BESIDE_A_FILE = {
    **dict.fromkeys(("blame", "annotate", "commits", "log", "history"), "history"),
    **dict.fromkeys(("diff", "comparison"), "diff"),
    **dict.fromkeys(("raw", "plain"), "export"),
    "edit": "edit",
}
_EXPORT = re.compile(r"(?:format|export|output)=(?:csv|tsv|txt|json|xml|rss|atom|ics)")
_SORT = re.compile(
    r"(?:sort|sorting|ordering|(?:sort|order)_?(?:by|field|key|column))=.+|C=[NMSD]"
    r"|(?:sort_?)?(?:order|dir|direction|O)=(?i:asc|desc|a|d|name|date|title|price|newest|oldest)"
    r"|desc=1"
)
_MAY_BE_A_VIEW = re.compile(
    rf"\?|/(?:{'|'.join(_AFTER_AN_ID)})/?$|/(?:{'|'.join(_BESIDE_A_FILE)})/|[0-9a-f]{{40}}"
)


def may_be_a_view(url: str) -> bool:
    """Return False for most URLs, at little cost. A platform's own rules may still name them."""
    return _MAY_BE_A_VIEW.search(url) is not None


def view_of(url: str, page: str, platform: str | None) -> View | None:
    """Return the family of a URL that is linked from `page`, which `platform` made."""
    target = urls.target(url)
    general = _general_view(url, target, page) if may_be_a_view(url) else None
    if general and general.kind == RED_LINK:
        return general
    rules = content_systems.BY_NAME[platform].views if platform in content_systems.BY_NAME else ()
    own = _first(rules, target)
    if own and general:  # The general rule says better what kind it is.
        return general._replace(may_be_empty=own.may_be_empty)
    return own or general


def _general_view(url: str, target: str, page: str) -> View | None:
    query, path = parameters.of(url), urls.path(url)
    is_script = "." in (path.rstrip("/").rpartition("/")[2] or ".")
    is_of_content = not is_script or any(parameters.names_content(*each) for each in query)
    if view := _first(_MARKED + _SELECTED if is_of_content else _MARKED, target):
        return view
    if query and sign_in_pages.is_about_account(url):
        return _first((ViewRule("sign-in", _RETURNS),), target)
    if not page.startswith(urls.WEB):
        return None
    if sorting := _sorting(url, page):
        return View("sort", f"[?&;]{re.escape(sorting)}=")
    page_path = urls.path(page)
    if path == page_path and (export := _export(query)):
        return View("export", export)
    if word := _changed_word(page_path, path):
        return View(_BESIDE_A_FILE[word], f"/{word}/")
    folder, _, last = url.rstrip("/").rpartition("/")
    if (
        last in _AFTER_AN_ID
        and folder == page.rstrip("/")
        and is_record_id(folder.rpartition("/")[2])
    ):
        return View(_AFTER_AN_ID[last], f"/{last}/?$")
    # An article elsewhere on the site may well cite one commit.
    is_within = path.split("/")[1] == page_path.split("/")[1]
    return _first((ViewRule("old revision", _AT_A_COMMIT),), target) if is_within else None


def _export(query: list[parameters.Parameter]) -> str | None:
    return next(filter(_EXPORT.fullmatch, map("=".join, query)), None)


def _changed_word(page_path: str, path: str) -> str | None:
    """Return the view's name, if the page shows a repository's file and the path is beside it."""
    before, after = page_path.split("/"), path.split("/")
    if len(before) != len(after):
        return None
    changed = [n for n in range(len(before)) if before[n] != after[n]]
    if len(changed) != 1 or not any(after[changed[0] + 1 :]):
        return None
    (n,) = changed
    return after[n] if before[n] in _OF_A_FILE and after[n] in _BESIDE_A_FILE else None


def _sorting(url: str, page: str) -> str | None:
    """Return the parameter by which the link only sorts its own page anew.

    The next page of a sorted list is content, and so is a sorted list that another page links.
    """

    def without_order(query: list[parameters.Parameter]) -> set[parameters.Parameter]:
        kept = (each for each in query if not _SORT.fullmatch("=".join(each)))
        return {each for each in kept if not parameters.is_first_page(*each)}

    query = parameters.of(url)
    names = [name for name, value in query if _SORT.fullmatch(f"{name}={value}")]
    if not names or urls.path(url) != urls.path(page):
        return None
    wanted, shown = without_order(query), without_order(parameters.of(page))
    is_same_list = wanted <= shown and all(
        parameters.is_page_number(*each) for each in shown - wanted
    )
    return names[0] if is_same_list else None


def _first(rules: tuple[ViewRule, ...], target: str) -> View | None:
    for kind, pattern, *traits in rules:
        if found := _compiled(pattern).search(target):
            return View(kind, re.escape(found[found.lastindex or 0]), *traits)
    return None


_compiled = cache(re.compile)
