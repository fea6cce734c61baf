"""A file in the user's cache folder. One that is missing, damaged or cannot be written only costs time."""

import contextlib
import hashlib
import os
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

from generator import __version__
from generator.files import replacing_file

Value = TypeVar("Value")

FILES_KEPT = 50
"""Of each kind."""


class CacheFile:
    def __init__(self, kind: str, *key: object) -> None:
        """Its name is a hash of the release and of `key`, which holds all that its content depends on."""
        folder = Path(os.environ.get("TALLYBOOK_CACHE") or platformdirs.user_cache_dir("tallybook"))
        name = hashlib.sha256(ascii((__version__, key)).encode()).hexdigest()[:32]
        self._path = folder / f"{name}.{kind}"

    def load(self, shape: type[Value]) -> Value | None:
        with contextlib.suppress(OSError, msgspec.DecodeError):
            stored = self._path.read_bytes()
            if stored[:32] == hashlib.sha256(stored[32:]).digest():
                return msgspec.json.decode(stored[32:], type=shape)
        return None

    def save(self, value: object) -> None:
        data = msgspec.json.encode(value)
        with contextlib.suppress(OSError):
            with replacing_file(self._path, is_expendable=True) as stream:
                Path(stream.name).chmod(0o600)  # Daily facts hold names and messages from the content.
                stream.write(hashlib.sha256(data).digest() + data)
            alike = self._path.parent.glob("[0-9a-f]" * 32 + self._path.suffix)
            for path in sorted(alike, key=lambda path: path.stat().st_mtime)[:-FILES_KEPT]:
                path.unlink()
