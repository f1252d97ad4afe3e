"""The item that the spider yields for a URL."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from linkspider.audit.jobs import SettledLink


class UrlItem(dict[str, Any]):
    """A URL's line of the .jsonl report, with the fields of `linkspider.Result`.

    The spider yields it with only its `url` and its answer. Our two pipelines store that answer
    and fill the item, before any other runs.
    """

    link: SettledLink | None = None
    is_published = True  # It goes on to the user's pipelines and the feeds.

    @classmethod
    def of(cls, link: SettledLink, is_published: bool = True) -> UrlItem:
        item = cls(url=link.job.url)
        item.link, item.is_published = link, is_published
        return item

    def __getstate__(self) -> None:
        """Leave the answer out of a copy or a pickle, as it holds the running audit."""
