"""Telling the allocators how a build uses memory: large buffers again and again, in a few distinct steps."""

import ctypes
import os
import sys
import time

_TRIM_THRESHOLD, _TOP_PAD, _MMAP_THRESHOLD = -1, -2, -3
"""glibc's numbers for these settings."""
_SECONDS_BETWEEN_RETURNS = 0.5

_returned_at = 0.0


def reuse_buffers() -> None:
    """Call before Arrow is imported."""
    # Arrow's own allocator holds on to what it frees, which adds a quarter to the peak.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # glibc would hand each file's buffers back to the kernel and fault them in anew, at a tenth of the time.
    for setting, megabytes in ((_TRIM_THRESHOLD, 128), (_TOP_PAD, 16), (_MMAP_THRESHOLD, 32)):
        _call_glibc("mallopt", setting, megabytes << 20)


def return_free_memory() -> None:
    global _returned_at
    _returned_at = time.monotonic()
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    _call_glibc("malloc_trim", 0)


def return_free_memory_at_times() -> None:
    """For long loops. glibc often cannot reuse a freed buffer of Arrow's, so its heap grows with the input."""
    if time.monotonic() - _returned_at > _SECONDS_BETWEEN_RETURNS:
        return_free_memory()


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
