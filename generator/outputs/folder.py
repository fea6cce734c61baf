"""Writing the files of a site, and keeping their digests."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from generator.outputs.checksums import Digests
from generator.workers import spread

Result = TypeVar("Result")


class SiteFolder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._made: set[str] = set()
        self.digests: Digests = {}

    def write(self, name: str, data: bytes | str | Iterable[bytes | memoryview]) -> None:
        """Fails if the name is taken: two pages must never claim one path."""
        if (parent := name.rpartition("/")[0]) not in self._made:
            (self._path / parent).mkdir(parents=True, exist_ok=True)
            self._made.add(parent)
        digest = hashlib.sha256()
        with open(f"{self._path}/{name}", "xb") as stream:  # noqa: PTH123
            for chunk in [data.encode()] if isinstance(data, str) else [data] if isinstance(data, bytes) else data:
                stream.write(chunk)
                digest.update(chunk)
        self.digests[name] = digest.hexdigest()

    def share(self, label: str, jobs: Sequence[Callable[[], Result]], fewest: int = 1) -> list[Result]:
        """Runs jobs that write here, in all processes."""

        def run(job: Callable[[], Result]) -> tuple[Result, Digests]:
            self.digests = {}
            return job(), self.digests

        digests = self.digests
        outcomes = spread(label, run, jobs, fewest)
        self.digests = digests | {name: digest for _, written in outcomes for name, digest in written.items()}
        return [result for result, _ in outcomes]
