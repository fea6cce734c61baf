"""Writing the files of a site, and keeping their digests."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from generator.outputs.checksums import Digests


class SiteFolder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._made: set[str] = set()
        self._digests: Digests = {}

    def write(self, name: str, data: bytes | str | Iterable[bytes | memoryview]) -> None:
        """Fails if the name is taken: two pages must never claim one path."""
        if (parent := name.rpartition("/")[0]) not in self._made:
            (self._path / parent).mkdir(parents=True, exist_ok=True)
            self._made.add(parent)
        digest = hashlib.sha256()
        with (self._path / name).open("xb") as stream:
            for chunk in [data.encode()] if isinstance(data, str) else [data] if isinstance(data, bytes) else data:
                stream.write(chunk)
                digest.update(chunk)
        self._digests[name] = digest.hexdigest()

    def take_digests(self) -> Digests:
        """Of the files written since the last call. A worker hands these back."""
        digests, self._digests = self._digests, {}
        return digests
