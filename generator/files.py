"""Files that appear whole or not at all, and the files that ship with the package."""

import os
import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO, Literal

from generator.errors import UsageError


def packaged(name: Literal["themes", "sample"]) -> Path:
    """Finds a folder that ships with Tallybook, in a checkout or installed."""
    package = Path(__file__).parent
    installed = package / name
    return installed if installed.is_dir() else package.parent / {"themes": "themes", "sample": "content"}[name]


@contextmanager
def replacing_file(
    path: Path, *, signature: bytes | None = None, partial: Path | None = None, is_expendable: bool = False
) -> Iterator[BinaryIO]:
    """Writes to `partial`, by default a file beside `path`, which takes its place only when the block ends well.

    With a `signature`, an existing file is replaced only if its start holds it, which shows that Tallybook wrote it.
    Unless the file `is_expendable`, this waits until it is on the disk.
    """
    if signature is not None and path.exists():
        _require_signature(path, signature)
    # A dot file, so that builds pass over what a killed run leaves behind.
    partial = partial or path.with_name(f".tallybook-{secrets.token_hex(6)}.partial")
    partial.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial.open("xb") as stream:
            yield stream
            if not is_expendable:
                stream.flush()
                os.fsync(stream.fileno())
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _require_signature(path: Path, signature: bytes) -> None:
    if path.is_file():
        with path.open("rb") as existing:
            start = existing.read(4096)
        if not start or signature in start:
            return
    raise UsageError(f"{path} exists, and Tallybook did not write it. Move it away, or choose another --out.")


@contextmanager
def holding_lock(path: Path, warn: Callable[[str], None]) -> Iterator[None]:
    """Takes the lock file `path`. If another run has it, this says so and waits."""
    import filelock

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(path)
    try:
        held = lock.acquire(blocking=False)
    except filelock.Timeout:
        warn(f"Waiting for another run of Tallybook, which holds {path}.")
        held = lock.acquire()
    with held:
        yield


def write_temporary(file: IO[bytes], data: bytes) -> None:
    """Writes to a temporary file. That has no name, so an error names its folder."""
    try:
        file.write(data)
        file.flush()
    except OSError as error:
        raise OSError(error.errno, error.strerror, tempfile.gettempdir()) from None
