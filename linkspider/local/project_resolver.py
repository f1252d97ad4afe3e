"""Which source a link in a generator's project means. build_doubts.py judges the rest."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from linkspider.core import file_urls, fragments, urls
from linkspider.core.file_urls import Mark
from linkspider.core.records import IN_MARKUP, UNDEFINED_REFERENCE, Document, Link
from linkspider.local import addresses, disk_urls
from linkspider.local.addresses import Addresses
from linkspider.local.build_doubts import BuildDoubts
from linkspider.local.github_resolver import mark_lines
from linkspider.local.projects import Project
from linkspider.local.repository import Repositories
from linkspider.local.site_resolver import served_file
from linkspider.local.tree import Entry, folders_above, joined
from linkspider.platforms import file_types, generators, link_tags
from linkspider.platforms.link_tags import Names
from linkspider.runtime.paths import path_of, url_of


class ProjectResolver:
    """Resolves the links of one project's pages. A path that is returned may be missing."""

    def __init__(
        self,
        project: Project,
        base_url: str | None,
        static: Sequence[str],
        repositories: Repositories,
    ) -> None:
        self._project, self._tree, self._generator = project, project.tree, project.generator
        self._base_url, self._static = base_url, static or project.static
        self._addresses = Addresses(project)
        self._doubts = BuildDoubts(project, self._static, self._addresses, repositories)

    def base(self, page: str) -> str:
        return disk_urls.of(page)

    def resolve_links(self, page: str, document: Document) -> None:
        path = path_of(page)
        document.links = [link for link in document.links if self._resolve(path, link)]
        own = set(document.anchors or ())
        has_other_labels = document.traits.has_generated_text or self._doubts.labels_come_from(path)
        for link in document.links:
            if link.url.startswith(UNDEFINED_REFERENCE):
                if has_other_labels or self._project.says(self._generator.defines_labels):
                    self._doubt_label(page, link, link.url.removeprefix(UNDEFINED_REFERENCE))
            elif link.url == page and not fragments.is_found(link.fragment, own):
                if self._doubts.shares_anchors(path) or _is_made(link.fragment):
                    self._doubt_label(page, link, link.fragment)
            elif link.url != page and file_types.is_source(link.url) and _is_made(link.fragment):
                link.fragment = ""

    def as_suggestion(self, path: str) -> str | None:
        """Return a file's URL with its address, or None if this project does not publish it."""
        project, source = self._project, self._project.source_of(path)
        if source is None or not file_types.is_page(path):
            is_served = source or any(map(path.startswith, self._static))
            return url_of(path) if is_served or self._generator.links_from_root else None
        address = self._addresses.of(path)
        is_known = self._generator.has_addresses and not self._doubts.is_unplaced(path)
        slash = "/" if address.is_folder or self._has_folders(path) else ""
        published = joined(source, address.path) + slash if is_known else ""
        return file_urls.with_address(url_of(path), published) if project.builds(path) else None

    @staticmethod
    def _doubt_label(page: str, link: Link, label: str) -> None:
        link.url, link.fragment = file_urls.marked(f"{page}/{label}", Mark.LABEL), ""

    def _resolve(self, page: str, link: Link) -> bool:
        """Give the link its URL, and return False if it is a template that only the build reads."""
        for tag in self._generator.link_tags:
            found = re.fullmatch(tag.pattern, link.href.strip())
            if found and not link_tags.has_template(found[2]):
                path, _, fragment = (found[1] + found[2]).partition("#")
                link.fragment = quote(fragment, safe="%/:!~=+") if link.element[:2] == "a[" else ""
                link.url = self._tagged(page, tag.names, disk_urls.decoded(path.partition("?")[0]))
                return True
        if link_tags.has_template(link.href):
            return False
        if (path := disk_urls.path_on_disk(link.url)) is not None:
            is_file = self._tree.look_up(path) is Entry.FILE
            if not (is_file and mark_lines(link, path, link.url.endswith(f"?{Mark.LINES}"))):
                link.url = self._relative(page, path, link)
            return True
        inner = disk_urls.path_under(link.url, self._base_url)
        if (inner := disk_urls.path_from_root(link.url) if inner is None else inner) is not None:
            link.url = self._absolute(page, inner)
        return True

    def _tagged(self, page: str, names: Names, path: str) -> str:
        if names is Names.ADDRESS:
            return self._absolute(page, path.lstrip("/"))
        source = self._source(page)
        if names is Names.PAGE:
            start = source if path.startswith("/") else posixpath.dirname(page)
            file = joined(start, path.lstrip("/"))
            near = (self._page_of(each) for each in (file, joined(source, path.lstrip("/"))))
            named = sorted(
                self._addresses.pages_named(path), key=lambda p: not p.startswith(source)
            )
            if found := next(filter(None, (*near, *named)), None) if path else page:
                return url_of(found)
            return self._doubts.url_of_page(page, file)
        file = joined(self._project.folder if names is Names.PROJECT_FILE else source, path)
        return url_of(file) if self._tree.look_up(file) else self._doubts.url_of_source(page, file)

    def _relative(self, page: str, path: str, link: Link) -> str:
        """`path` is where the link leads from the page's file."""
        written = disk_urls.decoded(re.split("[?#]", link.href.strip())[0])
        if file_types.is_source(path.rstrip("/")):  # MkDocs forgives a slash after guide.md.
            path = path.rstrip("/")
        is_by_file = link.flags & IN_MARKUP or self._generator.rewrites_html or not written
        if is_by_file and self._tree.look_up(path) in (Entry.FILE, Entry.OUTSIDE):
            return url_of(path)
        source = self._source(page)
        served = [joined(folder, written) for folder in self._published_in(page)]
        if is_by_file and file_types.is_source(path):
            others = [joined(source, written)] if self._generator.links_from_root else []
            files = map(self._source_file, [path, *others])
            found = next(filter(None, files), None)
            return url_of(found) if found else self._doubts.url_of_source(page, path)
        for each in served:
            if f"{each}/".startswith(source) and (
                found := self._served(source, each[len(source) :])
            ):
                return url_of(found)
        is_asset = file_types.is_asset(path)
        return self._doubts.url_of_relative(
            page, path if is_by_file and is_asset else served[0], written
        )

    def _absolute(self, page: str, inner: str) -> str:
        source, project = self._source(page), self._project
        paths = [inner]
        for base in [*project.base_paths, *filter(None, [self._base_path()])] * 2:
            paths += [each[len(base) :] for each in paths if f"{each}/".startswith(base)]
        for path in dict.fromkeys(paths):
            if found := next(filter(None, self._from_any_top(page, source, path)), None):
                return url_of(found)
        path, section = min(paths, key=len), f"{posixpath.basename(source.rstrip('/'))}/"
        path = path.removeprefix(section) if self._generator.has_sections else path
        return self._doubts.url_of_absolute(page, source, path)

    def _from_any_top(self, page: str, source: str, path: str) -> Iterator[str | None]:
        project = self._project
        if file_types.is_source(path):
            # Where the site's root is not known, any folder above the page may be it.
            above = folders_above(page, self._tree.bound(page) or source)
            yield from (self._source_file(top + path) for top in (source, *above, *project.sources))
            return
        yield self._served(source, path)
        # Each further folder of sources is served under its own name, or else beside the others.
        for each in project.sources if self._generator.has_sections else ():
            name = posixpath.basename(each.rstrip("/"))
            yield self._served(each, path.removeprefix(f"{name}/") if path != name else "")
        if file_types.is_asset(path) or not file_types.is_source(page):
            tops = (self._tree.root(page), self._tree.bound(page) or source)
            yield from (self._static_file(top + path) for top in tops)

    def _served(self, source: str, path: str) -> str | None:
        """Return the source or the static file that is published at this path."""
        if file_types.is_source(path):
            return None
        static = (self._static_file(top + path) for top in (source, *self._static))
        if not self._generator.has_addresses or file_types.is_asset(path):
            return next(filter(None, static), None)
        page = self._addresses.page_at(source, addresses.plain(path))
        return page or next(filter(None, static), None)

    def _static_file(self, path: str) -> str | None:
        file = served_file(self._tree, path)
        return file if self._tree.look_up(file) else None

    def _source_file(self, path: str) -> str | None:
        if self._tree.look_up(path):
            return path
        return self._page_of(path) if self._generator.links_by_address else None

    def _page_of(self, path: str) -> str | None:
        """Return the page that is published where a source at this path would be."""
        if self._tree.look_up(path) is Entry.FILE:
            return path
        if (source := self._project.source_of(f"{path}/")) is None:
            return None
        inner = path[len(source) :]
        found = self._addresses.page_of_path(source, inner)
        return found or self._addresses.page_at(source, addresses.plain(inner))

    def _published_in(self, page: str) -> list[str]:
        """Return the folders that the page's relative links may count from, the likeliest first."""
        source = self._project.source_of(page)
        if source is None:
            return [posixpath.dirname(page)]
        address = self._addresses.of(page)
        own = joined(source, address.path)
        if address.is_folder or not address.path:
            return [own]
        as_file, is_folder = posixpath.dirname(own), self._has_folders(page)
        if self._generator.has_either_address or self._project.says(
            self._generator.other_addresses
        ):
            return [own if is_folder else as_file, own, as_file, posixpath.dirname(page)]
        return [own if is_folder else as_file]

    def _has_folders(self, page: str) -> bool:
        """Return whether guide.md is most likely /guide/, and not /guide.html."""
        generator, says = self._generator, self._project.says
        has_folders = generator.has_folder_addresses != says(generator.other_addresses)
        return has_folders and file_types.is_source(page)

    def _source(self, page: str) -> str:
        project = self._project
        return project.source_of(page) or next(iter(project.sources), project.folder)

    def _base_path(self) -> str:
        return urls.path(self._base_url).lstrip("/") if self._base_url else ""


def _is_made(fragment: str) -> bool:
    return re.match(generators.MADE_ANCHOR, fragment) is not None
