"""Keeping freed memory for reuse, and giving it back to the system before the peak grows with the input."""

import ctypes
import os
import sys
import time

_SECONDS_BETWEEN_RETURNS = 0.5
_SMALL_PEAK_KB = 400_000
"""Below this, a process keeps what it frees, since taking it again costs time."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
"""The numbers of two of glibc's options."""

_returned_at = 0.0


def set_up_allocator() -> None:
    """Makes Arrow use the system's allocator, and that reuse large buffers. Call it before Arrow is imported."""
    # Arrow's own allocator holds on to what it frees, which adds a quarter to the peak.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Left alone, glibc hands each file's buffers back at once, and the system must clear them again for the next.
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_MMAP_THRESHOLD, 16 << 20)
        set_option(_M_TRIM_THRESHOLD, 64 << 20)


def return_free_memory() -> None:
    global _returned_at
    _returned_at = time.monotonic()
    # Without this, a download of 1 GB takes three times the memory. It trims glibc's heap, and so not only Arrow's.
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()


def return_free_memory_at_times() -> None:
    """Returns free memory, unless that was done a moment ago or this process has never held much.

    Long loops call it, since glibc often cannot reuse a freed buffer of Arrow's, and its heap would grow with the
    input.
    """
    if time.monotonic() - _returned_at > _SECONDS_BETWEEN_RETURNS and not _has_small_peak():
        return_free_memory()


def _has_small_peak() -> bool:
    if sys.platform != "linux":
        return False
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < _SMALL_PEAK_KB
