"""What the links of one page show about each other: which give orders, and which are titles."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from urllib.parse import unquote

from linkspider.core import redirects, shapes, urls
from linkspider.core.identifiers import is_id
from linkspider.core.records import EMBEDDED, Link
from linkspider.core.wording import fold
from linkspider.platforms import action_words as known
from linkspider.platforms import link_texts, secret_names
from linkspider.platforms.url_parts import Target, extension_of, words_of

_FEWEST_TITLES = 2  # beside each link that is in question
_WORDS_OF_A_SLUG = 3

# A URL up to its query, split at its slashes, with None for its id and for the word beside that.
Frame = tuple[str | None, ...]


class PageLinks:
    """Judges a hyperlink by its text, and by its siblings on the same page."""

    def __init__(self, page: str, links: Sequence[Link]) -> None:
        self._page = page
        self._links = [link for link in links if link.element.startswith(("a[", "area["))]
        self._titles: dict[tuple[Frame, int], set[tuple[str, str]]] = {}

    def orders(self) -> Iterator[Link]:
        """Yield the links whose text orders a change, or signs out."""
        for link in self._links:
            verb = link_texts.verb_of(link.text)
            if not (verb or link_texts.signs_out(link.text)) or not urls.is_web(link.url):
                continue
            if _is_plainly_page(link.url, self._page) or self.title_position(link) is not None:
                continue
            if verb is None or self._is_order(link, verb):
                yield link

    def title_position(self, link: Link) -> int | None:
        """Return which of the URL's parts is a title, as in /topic/17/delete-account/.

        It is one if it is the slug of the link's text, and differs from id to id among the link's
        siblings. The words of a row of actions, such as /17/edit and /17/delete, repeat.
        """
        parts = _parts(link.url)
        for word_at in (n for n, part in enumerate(parts) if _is_slug(part, link.text)):
            for id_at in (word_at - 1, word_at + 1):
                is_beside_id = id_at < len(parts) and is_id(parts[id_at])
                if is_beside_id and self._is_title(parts, word_at, id_at):
                    return word_at
        return None

    def has_own_text(self, link: Link, is_title: Callable[[str], bool] = bool) -> bool:
        """Return whether the links of its shape each have a text of their own, as articles do."""
        by_text = self._by_shape_and_text[shapes.of(link.url)]
        own = (text for text, found in by_text.items() if len(found) == 1 and text != link.text)
        titles = islice(filter(is_title, own), _FEWEST_TITLES)
        return len(by_text.get(link.text, ())) == 1 and len(list(titles)) == _FEWEST_TITLES

    def _is_order(self, link: Link, verb: str) -> bool:
        target, words = Target(link.url), words_of(link.text)
        if any(_is_slug(segment, link.text) for segment in target.segments):
            return False  # The text only repeats the URL, which has rules of its own.
        destroys = verb in known.DESTRUCTIVE_VERBS - known.ALSO_NOUNS - known.CANCELLING_VERBS
        is_of_all = verb in known.CLEARING_VERBS and not known.WHOLES.isdisjoint(words)
        is_formula = set(words) <= {verb, *known.OBJECTS, *known.WHOLES}
        if not (target.has_id or is_of_all or (destroys and (is_formula or target.parameters))):
            return False  # It has nothing to act on.
        if (target.is_download or secret_names.FEED.search(link.url)) and not destroys:
            return False  # It says "Save as PDF", or the like.
        if not destroys and link.url in self._named:
            return False  # A product's title and its button may well lead to one page.
        if is_formula:
            return True
        is_article = len(words_of("".join(target.segments[-1:]))) >= _WORDS_OF_A_SLUG
        return not (is_article and "-" in target.segments[-1]) and not self.has_own_text(
            link, link_texts.is_title
        )

    def _is_title(self, parts: list[str], word_at: int, id_at: int) -> bool:
        key = _frame(parts, word_at, id_at), word_at
        if key not in self._titles:
            self._titles[key] = self._titles_in(key[0], word_at, id_at)
        return (parts[id_at], parts[word_at]) in self._titles[key]

    def _titles_in(self, frame: Frame, word_at: int, id_at: int) -> set[tuple[str, str]]:
        """Return each id with its title, among the links that fit the frame."""
        words_by_id: dict[str, set[str]] = defaultdict(set)
        innocent = set()
        for link in self._links:
            parts = _parts(link.url)
            if len(parts) == len(frame) - 1:  # A record that has a bare address needs no title.
                parts.insert(word_at, "")
            if _frame(parts, word_at, id_at) == frame and is_id(parts[id_at]):
                words_by_id[parts[id_at]].add(parts[word_at])
                if _is_slug(parts[word_at], link.text) and link_texts.is_title(link.text):
                    innocent.add(parts[word_at])
        uses = Counter(word for words in words_by_id.values() for word in words)
        only = {id: min(words) for id, words in words_by_id.items() if len(words) == 1}
        proof = sum(uses[word] == 1 for word in innocent.intersection(only.values()))

        def is_proven(word: str) -> bool:
            doubt = 2 if fold(word) in known.DESTRUCTIVE_VERBS else 1  # Few titles are just that.
            return proof >= _FEWEST_TITLES * uses[word] * doubt

        return {(id, word) for id, word in only.items() if is_proven(word)}

    @cached_property
    def _named(self) -> set[str]:
        return {link.url for link in self._links if link_texts.is_title(link.text)}

    @cached_property
    def _by_shape_and_text(self) -> dict[str, dict[str, set[str]]]:
        found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for link in self._links:
            if urls.is_web(link.url):
                found[shapes.of(link.url)][link.text].add(link.url)
        return found


def is_script_or_stylesheet(link: Link) -> bool:
    is_stylesheet = link.element == "link[href]" and "stylesheet" in link.text.lower()
    return bool(link.flags & EMBEDDED) and (is_stylesheet or link.element == "script[src]")


def is_home_or_above(url: str, page: str) -> bool:
    is_above = f"{page.partition('?')[0]}/".startswith(url.removesuffix("/") + "/")
    return "?" not in url and (is_above or redirects.is_home(urls.path(url), "/"))


def without_title(url: str, position: int | None) -> str:
    """Return the URL with a word that means nothing in place of any title."""
    if position is None:
        return url
    start, mark, query = url.partition("?")
    parts = start.split("/")
    parts[position] = "a-title"
    return "/".join(parts) + mark + query


def _is_plainly_page(url: str, page: str) -> bool:
    is_file = "?" not in url and extension_of(url.rpartition("/")[2]) in ("html", "htm")
    return is_file or is_home_or_above(url, page)


def _parts(url: str) -> list[str]:
    return url.partition("?")[0].removesuffix("/").split("/")


def _frame(parts: list[str], *blanks: int) -> Frame:
    return tuple(None if n in blanks else part for n, part in enumerate(parts))


def _is_slug(segment: str, text: str) -> bool:
    return _letters(unquote(segment).removesuffix(".html")) == _letters(text) != ""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
