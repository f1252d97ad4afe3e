"""A Visit to a file."""

from __future__ import annotations

import mimetypes
import os

from linkspider.core.records import Cut, Fault, Task, Visit
from linkspider.extract import responses
from linkspider.local.placing import Placing
from linkspider.local.tree import Tree, media_type, path_of


class Files:
    def __init__(self, tree: Tree, base_url: str | None) -> None:
        self.tree, self._base_url = tree, base_url

    def visit(self, task: Task) -> Visit:
        tree, path = self.tree, path_of(task.url)
        if not tree.has(path):
            detail = "there is no such file"
            if other := tree.in_other_case(path):
                detail += f'; the letter case of "{other}" differs'
            return Visit(task.ticket, task.url, fault=Fault.NO_SUCH_FILE, detail=detail)
        if tree.leaves(path):
            detail = "a symbolic link that leads out of the folders given"
            return Visit(task.ticket, task.url, fault=Fault.OUTSIDE, detail=detail)
        try:
            os.stat(path)
            is_plain = os.path.isfile(path)  # reading a pipe or a device would never end
            kind = (media_type(path) or mimetypes.guess_type(path)[0]) if is_plain else None
            headers = {"content-type": kind or "application/octet-stream"}
            body, most = b"", responses.wanted_bytes(task, 200, headers, b"") or 0
            if most:
                with open(path, "rb") as file:
                    body = file.read(min(most, os.fstat(file.fileno()).st_size) + 1)
        except OSError as error:
            detail = f"cannot read it: {error.strerror}"
            return Visit(task.ticket, task.url, fault=Fault.UNREADABLE, detail=detail)
        return self.read(task, headers, body[:most], Cut.SIZE if len(body) > most else None)

    def read(self, task: Task, headers: dict[str, str], body: bytes, cut: Cut | None) -> Visit:
        placing = Placing(self.tree, self._base_url, task.url)
        return responses.to_visit(task, 200, headers, body, cut, placing.base, placing.place)
