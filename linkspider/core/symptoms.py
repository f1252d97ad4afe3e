"""What an answer would say about its site, if every URL there were answered so.

One 401 is a members' page, and one redirect is a moved page. The same symptom on URL after URL may
mean that the site has stopped giving its pages, which audit/policies/outages.py then looks into.
"""

from typing import NamedTuple

from linkspider.core import failures, outline, sign_in_pages, urls
from linkspider.core.failures import Trouble
from linkspider.core.outline import Outline
from linkspider.core.records import FetchResult


class Symptom(NamedTuple):
    """A kind of answer. Two redirects or two pages show one symptom only if they are alike."""

    kind: Trouble
    target: str | None = None
    outline: Outline | None = None

    def is_like(self, other: "Symptom | None") -> bool:
        if other is not None and self.outline is not None:
            return self.outline.is_like(other.outline)
        return self == other

    def key(self) -> "Symptom":
        """Return what all symptoms that are like this one have in common."""
        return self._replace(outline=self.outline and self.outline.without_hrefs())


# A bare "Service unavailable" comes as one of these. Any other file says nothing of the site, as
# files are often served while the application behind the pages is not.
_MESSAGE_TYPES = (None, "text/html", "text/plain", "application/json")


def of(result: FetchResult) -> Symptom | None:
    """Return the answer's symptom, or None if it says nothing of its site."""
    status, trouble = result.status, failures.of(result).trouble
    if result.outline and trouble is not Trouble.CHALLENGE:
        return of_outline(result.outline)
    if trouble or status is None:
        return Symptom(trouble) if trouble else None
    if result.location is not None:
        return of_redirect(result.location)
    is_message = status != 304 and not result.document and result.content_type in _MESSAGE_TYPES
    return Symptom(Trouble.PAGE, None, outline.EMPTY) if is_message else None


def of_outline(page: Outline) -> Symptom:
    return Symptom(Trouble.CUT_OFF) if page.is_cut_off else Symptom(Trouble.PAGE, None, page)


def of_redirect(location: str) -> Symptom:
    target = urls.parse(location) or ""
    if sign_in_pages.is_sign_in(target):
        return Symptom(Trouble.SIGN_IN)
    return Symptom(Trouble.REDIRECT, target.partition("?")[0])  # Its query may say where we were.
