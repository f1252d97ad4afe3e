"""Imports Scrapy without the parts that our own commands never use.

Scrapy imports Twisted's reactor, Twisted's HTTP code and pyOpenSSL even where no reactor runs. That
takes 15 MB, and a third of Scrapy's time to load. So Scrapy is given a stand-in for each such
module, which imports the real one if anything uses it after all.
"""

import contextlib
import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from types import ModuleType
from typing import Any

# These are the modules, each with the functions that Scrapy imports from it by name.
_DEFERRED: dict[str, tuple[str, ...]] = {
    "twisted.internet.asyncioreactor": (),
    "twisted.web.http": (),
    "scrapy.utils.versions": ("get_versions",),
    "charset_normalizer": ("from_bytes",),
}


@contextlib.contextmanager
def deferring_unused_parts() -> Iterator[None]:
    """Give the imports in the block stand-ins. A module that is already imported stays."""
    stand_ins = {name: _StandIn(name) for name in _DEFERRED if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        yield
    finally:
        for stand_in in stand_ins.values():
            stand_in.withdraw()


class _StandIn(ModuleType):
    """Takes a module's place, and hands out its attributes."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # The import system looks for these.
            raise AttributeError(name)
        return self._deferred(name) if name in _DEFERRED[self.__name__] else self._real(name)

    def withdraw(self) -> None:
        """Let later imports find the real module."""
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]

    def _deferred(self, function: str) -> Callable[..., Any]:
        return lambda *given, **named: self._real(function)(*given, **named)

    def _real(self, name: str) -> Any:
        self.withdraw()
        return getattr(import_module(self.__name__), name)
