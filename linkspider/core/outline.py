"""A page's outline, by which one page is known under two URLs, or on two nights.

It leaves out the text, in which a maintenance page may stamp the time or a request's id.
"""

from typing import NamedTuple


class Outline(NamedTuple):
    """How many links a page has, with checksums of its title and of its links as written.

    A link to the page itself may say "try again", and so differ under each URL. It may also be in a
    menu, and so stay the same. So `is_like` takes either reading, and is not transitive.
    """

    links: int
    title: int
    hrefs: int  # with each link to the page itself left blank
    is_cut_off: bool = False  # The body ended before the page did.
    all_hrefs: int | None = None  # None if there is no such link

    def is_like(self, other: "Outline | None") -> bool:
        if other is None or self.without_hrefs() != other.without_hrefs():
            return False
        return self.hrefs == other.hrefs or self._as_written() == other._as_written()

    def without_hrefs(self) -> "Outline":
        """Return what all outlines that are like this one have in common."""
        return Outline(self.links, self.title, 0, self.is_cut_off)

    def _as_written(self) -> int:
        return self.hrefs if self.all_hrefs is None else self.all_hrefs

    def has_shrunk_from(self, earlier_links: int) -> bool:
        return self.links * 2 < earlier_links


EMPTY = Outline(0, 0, 0)
