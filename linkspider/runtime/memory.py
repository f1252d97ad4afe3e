"""Settings of the garbage collector and the allocator, for a process that is ours alone."""

import contextlib
import gc

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def prepare_for_imports() -> None:
    """Pause the collector until `tune`. That saves 6% of an audit of postgresql-doc-15."""
    gc.disable()


def tune() -> None:
    """Apply the settings, once the large imports are done."""
    # A page makes thousands of small tuples and no cycles, so frequent passes find nothing. They
    # would add 7 to 11% to an audit of each documentation site.
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    gc.enable()
    # Left to itself, glibc keeps the room that the largest page so far has needed, which is 6% more
    # memory on rust-doc. Another C library has no such call.
    with contextlib.suppress(ImportError, OSError, AttributeError, TypeError):
        import ctypes

        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 1024 * 1024)
        mallopt(_M_TRIM_THRESHOLD, 4 * 1024 * 1024)
