"""Giving freed memory back to the system, so that the peak does not grow with the input."""

import ctypes
import os
import sys
import time

_SECONDS_BETWEEN_RETURNS = 0.5

_returned_at = 0.0


def use_system_allocator() -> None:
    """Makes Arrow use the system's allocator. Call it before Arrow is imported."""
    # Arrow's own allocator holds on to what it frees, which adds a quarter to the peak.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


def return_free_memory() -> None:
    global _returned_at
    _returned_at = time.monotonic()
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    # Without this, a download of 1 GB takes three times the memory. Only glibc has it.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def return_free_memory_at_times() -> None:
    """Returns free memory, unless that was done a moment ago.

    Long loops call it, since glibc often cannot reuse a freed buffer of Arrow's, and its heap would grow with the
    input.
    """
    if time.monotonic() - _returned_at > _SECONDS_BETWEEN_RETURNS:
        return_free_memory()
