"""Settings of the garbage collector and the allocator, for a process that is ours alone."""

import contextlib
import gc
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def prepare_for_imports() -> None:
    """Pause the collector until `tune`, as what the imports make is no garbage."""
    gc.disable()


def tune() -> None:
    """Apply the settings, once the large imports are done."""
    # A page makes thousands of small tuples and no cycles, so frequent passes find nothing.
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    gc.enable()
    # Left to itself, glibc keeps the room that the largest page so far has needed. With lower
    # bounds, an ordinary page's tree would cost a third more in page faults.
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, 1024 * 1024)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, 4 * 1024 * 1024)


def release_unused() -> None:
    """Give the room that pages have left free back to the system. Any process may call this."""
    _call_glibc("malloc_trim", 0)


def prepare_for_exit() -> None:
    """Keep the collector from taking a finished crawl apart, as the process is about to end."""
    gc.freeze()


def forget_generators() -> None:
    """Stop the running event loop from listing async generators, which it would close at its end.

    Scrapy makes a dozen for each response, and each is still closed when it is collected.
    """
    sys.set_asyncgen_hooks(firstiter=None)


def _call_glibc(name: str, *arguments: int) -> None:
    """Do nothing on a system with another C library."""
    with contextlib.suppress(ImportError, OSError, AttributeError, TypeError):
        import ctypes

        getattr(ctypes.CDLL(None), name)(*arguments)
