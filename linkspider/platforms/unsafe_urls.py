"""Rules that tell, from a URL alone, whether requesting it may change something.

Each public function returns the cause in words, or None for a URL that is safe by that rule.
"""

import re
from collections.abc import Iterable, Set
from functools import lru_cache
from itertools import pairwise
from urllib.parse import unquote

from linkspider.core import urls
from linkspider.core.identifiers import HEX, is_hex_of_length, is_id, is_record_id, looks_random
from linkspider.core.wording import fold, shorten
from linkspider.platforms import action_words as known
from linkspider.platforms import secret_names
from linkspider.platforms.url_parts import Target, ends_in_date, extension_of, words_of

_CART = re.compile("|".join(known.CART_ACTIONS), re.IGNORECASE)
_MAY_ACT_ALONE = re.compile("cart|basket|bag|wish|buy|unsub|opt.?out|confirm|vote|verify|activate")
_TOKEN_NAME = re.compile("|".join(known.TOKEN_NAMES), re.IGNORECASE)
_INFLECTION = re.compile(known.INFLECTIONS)
_SIGN_OUT_URL = re.compile(known.SIGN_OUT_URL)
_FLAG = re.compile(r"[a-z_-]{3,}")  # as in /tickets/4/?take
_DESTRUCTIVE_STARTS = tuple(known.DESTRUCTIVE_VERBS)
_ANY_VERB = known.VERBS | known.NOUN_VERBS | known.SUBMITTING_VERBS
_ACTION_PARAMETERS = known.ACTION_PARAMETERS | known.VAGUE_ACTION_PARAMETERS

_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2,4})?")
_YES = ("1", "y", "yes", "true")


def self_acting(url: str) -> str | None:
    """Return why the URL may act even for a visitor who is not signed in."""
    decoded = unquote(url)
    if not _MAY_ACT_ALONE.search(decoded.lower()):
        return None
    target, verbs = Target(url), known.SELF_ACTING_VERBS
    if target.has_token:
        verbs |= known.SELF_ACTING_WITH_TOKEN
    has_id = target.has_id_parameter or any(map(is_record_id, target.segments))
    is_page = _is_file(target) or target.is_in_manual(len(target.segments))
    if has_id and _CART.search(decoded) and not is_page:
        return "it changes a shopping cart"
    verb = _verb_in_path(target, verbs) or _verb_as_name(target, verbs)
    return _naming(verb or (_verb_as_action(target, verbs) if has_id else None))


def destructive(url: str) -> str | None:
    """Return why the URL may lose data."""
    target, verbs = Target(url), known.DESTRUCTIVE_VERBS
    return _naming(_verb_in_path(target, verbs) or _verb_as_action(target, verbs))


def plainly_destructive(url: str) -> str | None:
    """Return why the URL would do harm on a site that asks nobody to sign in."""
    rest = urls.target(url)
    if "?" not in rest and not any(map(_may_be_destructive, rest.split("/"))):
        return None  # Most URLs end here, as every link of a site is asked about.
    target, verbs = Target(url), known.DESTRUCTIVE_VERBS - known.NAMES_OF_PAGES
    is_static = (
        not target.parameters
        and rest.endswith((".html", ".htm"))
        and not is_id(target.segments[-1])
    )
    verb = None if is_static else _verb_in_path(target, verbs)
    if len(target.parameters) > 1 or target.has_id:
        verb = verb or _verb_as_action(target, verbs)
    verb = verb or _verb_as_name(target, verbs if target.has_id_parameter else {"delete"})
    if verb := verb or _verb_of_script(target, verbs):
        return _naming(verb)
    if _has_anti_forgery_token(target):
        named = (*target.segments, *(name for name, _ in target.parameters))
        in_names = (_verb_of_segment(name, _ANY_VERB) for name in named)
        if len(target.segments) > 1 and is_id(target.segments[-2]) and _has_named_token(target):
            return "it carries an anti-forgery token"  # The word after the id is its verb.
        return _naming(_verb_as_action(target, _ANY_VERB) or next(filter(None, in_names), None))
    return _confirmation(target) if target.has_id and not target.is_download else None


def state_changing(url: str) -> str | None:
    """Return why the URL may change something for a user who is signed in."""
    target = Target(url)
    verb = (
        _verb_as_action(target, _ANY_VERB)
        or _verb_in_path(target, known.VERBS, known.NOUN_VERBS)
        or _verb_as_name(target, known.VERBS)
        or _verb_beside_name(target)
        or _clearing_verb(target)
        or _adding_verb(target)
    )
    if verb:
        return _naming(verb)
    if _has_anti_forgery_token(target):
        return "it carries an anti-forgery token"
    pages = (cause for pattern, cause in known.WRITING_PAGES.items() if re.search(pattern, url))
    return _confirmation(target) or next(pages, None)


def unknown_action(url: str) -> str | None:
    """Return the action that the URL asks for on a record, unless that is known only to read."""
    if "?" not in url or "utm_" in url:  # A campaign's link is made for anyone to follow.
        return None
    if not (target := Target(url)).has_id or _is_file(target):
        return None
    is_flag = _FLAG.fullmatch(url.partition("?")[2]) is not None
    for name, value in target.parameters:
        if (is_flag or _says_what_to_do(name, value)) and not _only_reads(words_of(value or name)):
            action = shorten(f"{name}={value}".rstrip("="), 60)
            return f"its action, {action}, is not known to be one that only reads"
    return None


def back_end(url: str, roots: Iterable[str]) -> str | None:
    """Return the path of the back end that holds the URL.

    The application may begin at any folder above one of `roots`, which are URLs within it.
    """
    target = Target(url)
    if ("do", "admin") in target.parameters:  # DokuWiki's has no path of its own.
        return "?do=admin"
    names = [name.lower() for name in target.segments]
    position = next((n for n, name in enumerate(names) if name in known.BACK_ENDS), None)
    if position is None or target.is_in_manual(position):
        return None
    above = _without_prefixes(names[:position])
    folders = (_without_prefixes([s.lower() for s in Target(root).segments]) for root in roots)
    # No other software uses WordPress's name, so that needs no known root.
    if not above or names[position] == "wp-admin" or any(f[: len(above)] == above for f in folders):
        return "/".join(["", *above, names[position], ""])
    return None


def is_sign_out_url(url: str) -> bool:
    return _SIGN_OUT_URL.search(fold(unquote(urls.target(url)))) is not None


@lru_cache(maxsize=4096)  # A site's folders repeat.
def _may_be_destructive(segment: str) -> bool:
    return any(word.startswith(_DESTRUCTIVE_STARTS) for word in words_of(unquote(segment)))


def _says_what_to_do(name: str, value: str) -> bool:
    last = _last_word(name)
    if last in known.ACTION_PARAMETERS:
        # A number after these two is more often the id of a task, or of a thread's first post.
        return bool(words_of(value)) or (value.isdigit() and name.lower() not in ("op", "task"))
    if words_of(name) == [last] and last in known.VAGUE_ACTION_PARAMETERS:
        return len(value) > 2 and not is_id(value)
    return False


def _only_reads(words: list[str]) -> bool:
    """Return whether an action's name is one for reading, as "viewtopic" and "user_list" are."""
    if not words:
        return False
    nouns = [word for word in words if word not in known.READING_VERBS]
    if words[0] in known.READING_VERBS or words[-1] in known.READING_ENDS:
        return True
    if set(nouns) <= known.READING_NOUNS:
        return True
    return words[0].removeprefix("get") in known.READING_NOUNS or any(
        words[0].startswith(verb) or words[0].removesuffix(verb) in known.READING_NOUNS
        for verb in known.JOINED_READING_VERBS
    )


def _confirmation(target: Target) -> str | None:
    for name, value in target.parameters:
        if name.lower() in ("confirm", "confirmed") and value.lower() in _YES:
            return "it confirms an action"
        if name == "_method" and value.lower() not in ("", "get", "head"):
            return "it stands for another method than GET"
    return None


def _is_file(target: Target) -> bool:
    return extension_of("".join(target.segments[-1:])) in known.FILE_EXTENSIONS


def _last_word(name: str) -> str:
    return "".join(words_of(name.partition("[")[0])[-1:])


def _naming(verb: str | None) -> str | None:
    return verb and f'it names the action "{verb}"'


def _verb_as_action(target: Target, verbs: Set[str]) -> str | None:
    """Find a verb such as that of ?action=trash or ?task=article.publish."""
    for name, value in target.parameters:
        if (
            name in known.PAGE_PARAMETERS
            and value in verbs & known.VERBS
            and target.has_id_parameter
        ):
            return value
        if _last_word(name) in _ACTION_PARAMETERS:
            # DokuWiki also writes do[save]=1.
            words = words_of(f"{name.partition('[')[2]} {value}")
            if verb := next(filter(None, (_verb_within(word, verbs) for word in words)), None):
                return verb
    return None


def _verb_within(word: str, verbs: Set[str]) -> str | None:
    if word in verbs:
        return word
    for verb in known.COMPOUND_STARTS:
        if verb in verbs and word.startswith(verb):
            rest = word.removeprefix(verb)
            if not _INFLECTION.fullmatch(rest) and not rest.startswith(("et", "down")):
                return verb
    ending = next((end for end in known.COMPOUND_ENDS if word.endswith(end)), None)
    return ending if "delete" in verbs else None


def _verb_as_name(target: Target, verbs: Set[str]) -> str | None:
    """Find a verb such as that of ?delete=17, ?deleteid=17 or ?vote=up&id=4."""
    for name, value in target.parameters:
        verb = _verb_of_segment(name.removesuffix("id").replace("_", "-"), verbs)
        # Google Drive's downloads say confirm=t.
        if value.lower() in ("0", "no", "false") or (verb == "confirm" and target.is_download):
            continue
        if verb and (target.has_id_parameter or (value and name in known.DESTRUCTIVE_VERBS)):
            return verb
    return None


def _verb_in_path(
    target: Target, verbs: Set[str], only_after_id: Set[str] = frozenset()
) -> str | None:
    """Find a verb beside an id, as in /items/17/delete, /delete/17 or /delete.php?id=17."""
    segments, either = target.segments, verbs | only_after_id
    for position, segment in enumerate(segments):
        before = segments[max(position - 3, 0) : position]
        after = segments[position + 1 : position + 4]
        is_manual = target.is_in_manual(position)
        if is_manual and ("-" in segment or extension_of(segment) in ("html", "htm")):
            continue
        # A title may follow an id, but it rarely comes before one: /17/remove-stains.
        nouns = {name.removesuffix("s") for name in before}
        verb = _verb_of_segment(segment, either, nouns)
        if verb and before and is_id(before[-1]):
            is_version = is_manual and before[-2:-1] == ["docs"] and len(before[-1]) < 3
            is_dated = ends_in_date(before)
            is_day_or_month = is_dated and len(before[-1]) != len("2024")
            is_destructive = verb in known.DESTRUCTIVE_VERBS and not is_day_or_month
            if is_destructive or not (is_version or is_dated):
                return verb
        if verb in only_after_id and segment.lower() == verb:
            continue
        if verb is None:
            verb = _verb_of_segment(segment, verbs & known.DELETING_VERBS, words_of(segment)[:3])
        if verb and _has_id_after(target, verb, after):
            return verb
    return None


def _has_id_after(target: Target, verb: str, after: list[str]) -> bool:
    if verb in known.DESTRUCTIVE_VERBS and target.has_token:
        return True
    if after[1:] and after[0].lower() in known.OBJECTS - {"page"}:
        after = after[1:]
    if after and (is_id if verb in known.DESTRUCTIVE_VERBS else is_record_id)(after[0]):
        return True
    return set(after) <= known.OBJECTS and target.has_id_parameter


def _verb_beside_name(target: Target) -> str | None:
    """Find a verb whose object has a name for an id, as in /users/ann/ban or /delete/my-post."""
    segments = [name.lower() for name in target.segments]
    if not segments or target.is_in_manual(len(segments)):
        return None
    if len(segments) > 2 and segments[-1] in known.VERBS and not ends_in_date(segments[:-1]):
        collection = segments[-3]
        if collection in known.COLLECTIONS or (collection.endswith("s") and len(collection) > 3):
            return segments[-1]
    if len(segments) > 1 and segments[-2] == "delete" and not extension_of(segments[-1]):
        return segments[-2]
    return _verb_of_script(target, known.DESTRUCTIVE_VERBS)


def _verb_of_script(target: Target, verbs: Set[str]) -> str | None:
    """Find the verb of /delete.php?file=report.pdf, whose object is in its query."""
    name = "".join(target.segments[-1:]).lower()
    is_script = extension_of(name) in known.SCRIPT_EXTENSIONS and bool(target.parameters)
    is_page = target.is_in_manual(len(target.segments))
    return _verb_of_segment(name, verbs) if is_script and not is_page else None


def _adding_verb(target: Target) -> str | None:
    """Find the verb of /lists/birthday/add/17. With no id after it, it only shows a form."""
    for before, name in pairwise(target.segments):
        is_to_a_list = (
            name.startswith("add") and _verb_of_segment(name, {"add"}) and "to" in words_of(name)
        )
        if (before == "add" and is_record_id(name)) or (is_to_a_list and is_record_id(before)):
            return "add"
    return None


def _clearing_verb(target: Target) -> str | None:
    """Find a verb that needs no id, as in /cart/empty or /inbox/delete-all."""
    *before, last = ["", *target.segments]
    verb = _verb_of_segment(last, known.CLEARING_VERBS)
    is_whole = "all" in words_of(last) or "".join(before[-1:]).lower() in known.SINGLETONS
    is_page = target.is_in_manual(len(target.segments)) or extension_of(last) in ("html", "htm")
    return verb if is_whole and not is_page else None


def _verb_of_segment(segment: str, verbs: Set[str], nouns: Iterable[str] = ()) -> str | None:
    """Return the verb of a name such as "delete", "mark-as-read" or "deleteWidget.php".

    With hyphens, the verb may be joined only to a usual object or to one of `nouns`.
    """
    extension = extension_of(segment)
    if extension and extension not in known.SCRIPT_EXTENSIONS | {"html", "htm"}:
        return None
    stem = segment[: len(segment) - len(extension)].rstrip(".")
    words = words_of(stem)
    if any(character.isdigit() for character in stem):
        return None
    if (joined := "".join(words)) in verbs:
        return joined
    verb = next((word for word in (*words[:1], *words[-1:]) if word in verbs), None)
    is_script = extension in known.SCRIPT_EXTENSIONS
    is_code = is_script or ("-" not in stem and (stem[:1].islower() or "_" not in stem))
    if verb and ((is_code and len(words) < 4) or set(words) <= {verb, *nouns, *known.OBJECTS}):
        return verb
    # Scripts are often named without separators: deleteuser.php.
    return _verb_within(joined, verbs) if is_script and len(words) == 1 else None


def _has_named_token(target: Target) -> bool:
    return any(value and _TOKEN_NAME.search(name) for name, value in target.parameters)


def _has_anti_forgery_token(target: Target) -> bool:
    # Magento writes its parameters into the path.
    in_path = pairwise(target.segments)
    if any(_TOKEN_NAME.search(n) and "-" not in n and looks_random(v) for n, v in in_path):
        return True
    for name, value in target.parameters:
        lowered = name.lower()
        if (value and _TOKEN_NAME.search(name)) or value.endswith("+\\"):  # MediaWiki's ending
            return True
        # Joomla and Simple Machines make the name itself random.
        is_joomla = is_hex_of_length(name, 32) and value == "1"
        if is_joomla or (is_hex_of_length(value, 32) and HEX.fullmatch(name) and len(name) > 6):
            return True
        is_token = lowered.endswith("token") and looks_random(value)
        is_phpbb_hash = lowered == "hash" and is_hex_of_length(value, 8)
        is_paging = secret_names.PAGING.search(lowered)
        if ((is_token and not is_paging) or is_phpbb_hash) and not target.is_download:
            return True
    return False


def _without_prefixes(names: list[str]) -> list[str]:
    """Drop the front script and a language code, which stand before an application's own paths."""
    names = [name for name in names if extension_of(name) not in known.SCRIPT_EXTENSIONS]
    return names[:-1] if names and _LANGUAGE.fullmatch(names[-1]) else names
