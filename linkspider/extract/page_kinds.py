"""Says what a page is, if it is not content: for seeds, internal pages and external links alike.

Structure comes first. A page with an article's worth of prose is content, whatever it says. A
whole heading counts on any other page, and a phrase only on one with few words and few links.
"""

import re
from collections.abc import Iterable
from html import unescape
from itertools import islice
from typing import NamedTuple

from turbohtml import Document

from linkspider.core import limits
from linkspider.core.records import Link
from linkspider.extract import html_pieces
from linkspider.platforms import dead_pages as known

_SEPARATOR = re.compile(r"\s[-|:/\u2013\u2014\u00b7\u2022\u00bb]+\s|:\s")
_UNSEEN = (
    "template, noscript, dialog, [hidden], [aria-hidden=true], [style*='none'], .hidden, .d-none,"
    " .modal"
)
_PROSE = "p, :is(main, article) li"  # Other lists may be menus.
_CODE = "script, frame, iframe, meta[http-equiv]"
_IS_CONTENT = "meta[property='og:type']:is([content^=article], [content^=video], [content=object])"
_WORDS_OF_AN_ARTICLE, _LONGEST_HEADING = 200, 200
_FEW_LETTERS, _FEW_LINKS = 700, 10  # That is about a hundred words.
_LETTERS_AROUND_A_FORM = 1_000  # besides the text of links
_NO_TEXT = "script, style, template, svg, select"
_TYPED = "input:is([type=text], [type=email], [type=tel], :not([type])), textarea"
_PASSWORD = "input[type=password i]"
_HEADING = re.compile(r"<(?:title|h1)\b[^<>]*>(?:\s*<[^<>]*>){0,3}([^<]{1,200})", re.IGNORECASE)

Kind = tuple[str, str]  # one of those in platforms/dead_pages.py, and a detail


class Diagnosis(NamedTuple):
    """What a page is."""

    kind: Kind | None = None  # None for content
    is_sparse: bool = False  # It has a few words and a few links.


def diagnose(url: str, text: str, links: Iterable[Link] | None) -> Diagnosis:
    """The page's links, if they have been read, spare most pages a second parsing."""
    if known.VIDEO_URL.match(url) and known.REMOVED_VIDEO.search(text):
        return Diagnosis((known.SOFT_404, "the video has been removed"))
    start = text[: limits.ERROR_PAGE_BYTES]
    hyperlinks = (link for link in links or () if link.element == "a[href]")
    ways_on = len(list(islice(hyperlinks, _FEW_LINKS + 1)))
    if ways_on > _FEW_LINKS and not _gives_a_hint(start):
        return Diagnosis()
    tree = html_pieces.parse_tree(start)
    if _is_article(tree):
        return Diagnosis()
    if kind := _by_heading(tree) or _by_code(tree):
        return Diagnosis(kind)
    if len(text) > len(start):  # The rest may hold any amount of content.
        return Diagnosis()
    has_scripts = bool(tree.select("script:not([type*=json])"))
    for each in tree.select(_NO_TEXT):
        each.extract()
    words = _words(" ".join(each.text for each in tree.select("head > title, body")))
    if _asks_for_password(tree, words):
        return Diagnosis((known.SIGN_IN, "it is a sign-in form"))
    ways_on = max(ways_on, len(tree.select("a[href]")))  # XHTML may read otherwise as HTML.
    if len(words) > _FEW_LETTERS or ways_on > _FEW_LINKS:
        return Diagnosis()
    can_be_passed = has_scripts or bool(tree.select("form"))
    title = _words(" ".join(each.text for each in tree.select("head > title")))
    if known.ASKS_FOR_PROOF.search(words if can_be_passed else title) or _is_captcha(tree):
        return Diagnosis(known.CHALLENGE_PAGE)
    kind = _by_phrase(words)
    if kind is None and has_scripts and not ways_on and _is_empty_without_scripts(tree):
        kind = known.SHELL, "it is empty until its scripts run"
    return Diagnosis(kind, is_sparse=len(words.split()) > 3)


def _gives_a_hint(start: str) -> bool:
    """Return whether a page with many links may yet be one of the kinds."""
    if "password" in start:
        return True
    headings = islice(_HEADING.finditer(start), 3)
    return any(_match(part) for found in headings for part in _parts(unescape(found[1])))


def _asks_for_password(tree: Document, words: str) -> bool:
    """A form with two such fields makes an account, and one among much text is a side box."""
    fields = [each for each in tree.select(_PASSWORD) if not each.closest(_UNSEEN)]
    in_links = sum(len(_words(each.text)) for each in tree.select("a"))
    return len(fields) == 1 and len(words) - in_links < _LETTERS_AROUND_A_FORM


def _is_captcha(tree: Document) -> bool:
    """A contact form may have one too, but it has several fields."""
    is_bare = len(tree.select(_TYPED)) <= 2 and not tree.select(
        "textarea:not([name*=captcha]), input[type=email]"
    )
    return is_bare and any(known.CAPTCHA.search(form.html) for form in tree.select("form"))


def _is_empty_without_scripts(tree: Document) -> bool:
    for each in tree.select("noscript"):
        each.extract()
    shown = " ".join(each.text for each in tree.select("body"))
    return not shown.strip() and not tree.select(
        "img, frame, iframe, video, meta[http-equiv=refresh i]"
    )


def _by_phrase(words: str) -> Kind | None:
    return next(
        ((kind, detail) for each, kind, detail in known.PHRASES if each.search(words)), None
    )


def _by_heading(tree: Document) -> Kind | None:
    titles = tree.select("head > title")[:1]
    headings = [each for each in tree.select("h1")[:2] if not each.closest(_UNSEEN)]
    title_parts = _parts(titles[0].text) if titles else []
    if found := [each for each in map(_match, title_parts) if each]:
        # Any more parts than the site's name would name a section or a thread.
        most_others = 0 if found[0][1] in known.OF_NO_SITE else 1
        return found[0] if len(title_parts) - len(found) <= most_others else None
    for parts in (_parts(each.text) for each in headings):
        # A heading has no site's name in it, so all of it must match.
        if parts and all(map(_match, parts)):
            return _match(parts[0])
    return None


def _parts(heading: str) -> list[str]:
    words = _words(heading[:_LONGEST_HEADING])
    return [part.strip(" .!") for part in _SEPARATOR.split(words) if part]


def _words(text: str) -> str:
    return " ".join(text.lower().replace("\u2019", "'").split())


def _match(part: str) -> Kind | None:
    return next(
        ((why, detail) for each, why, detail in known.HEADINGS if each.fullmatch(part)), None
    )


def _by_code(tree: Document) -> Kind | None:
    code = " ".join(element.html for element in tree.select(_CODE))
    return next(
        ((why, detail) for mark, why, detail in known.CODE_MARKS if mark.search(code)), None
    )


def _is_article(tree: Document) -> bool:
    words = sum(len(each.text.split()) for each in tree.select(_PROSE)[:200])
    return words > _WORDS_OF_AN_ARTICLE or bool(tree.select(_IS_CONTENT))
