"""Finding the files of a content folder."""

import os
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from generator.reading import limits

SUPERSEDED_FOLDER = "superseded"
"""Holds the copies that a pull has replaced. No build reads it."""
_LEFT_BY_SYSTEMS = {"thumbs.db", "desktop.ini", "__macosx", "icon\r"}


class InputFile(NamedTuple):
    path: str
    name: str
    """Relative to the content folder, with forward slashes."""
    size: int = 0
    stamp: tuple[int, ...] = ()
    """Changes whenever the file does."""
    fault: str = ""
    """Why it cannot be opened, if that is already known."""


@dataclass
class Finder:
    """Lists the files of a content folder, and notes those that `ignore` passes over."""

    content: Path
    ignore: Sequence[str]
    ignored: list[str] = field(default_factory=list)

    def files(self, name: str) -> list[InputFile]:
        """Returns the file of this name, or all below the folder of this name, in order."""
        path = self.content / name
        return list(self._visit(str(path), name, frozenset())) if os.path.lexists(path) else []

    def is_passed_over(self, name: str) -> bool:
        base = name.rpartition("/")[2]
        if base.startswith((".", "~$")) or base.lower() in _LEFT_BY_SYSTEMS or base.endswith(":Zone.Identifier"):
            return True
        if any(fnmatchcase(name, pattern.rstrip("/")) or fnmatchcase(base, pattern) for pattern in self.ignore):
            self.ignored.append(name)
            return True
        return False

    def is_out_of_sight(self, name: str) -> bool:
        """Says whether a file, or any folder above it, is passed over."""
        path = PurePosixPath(name)
        return any(self.is_passed_over(str(each)) for each in (path, *path.parents[:-1]))

    def _visit(self, path: str, name: str, above: frozenset[str]) -> Iterator[InputFile]:
        if self.is_passed_over(name):
            return
        try:
            status = os.stat(path)  # noqa: PTH116 - a Path for each of 50,000 files costs more than the look-up
            entries = sorted(os.listdir(path)) if stat.S_ISDIR(status.st_mode) else None  # noqa: PTH208
        except OSError as error:
            yield InputFile(path, name, fault=f"It cannot be opened: {error.strerror}. Check its link and permissions.")
            return
        if stat.S_ISREG(status.st_mode):
            yield InputFile(path, name, status.st_size, (status.st_mtime_ns, status.st_ctime_ns, status.st_ino))
        elif entries is None:
            yield InputFile(path, name, fault="It is not an ordinary file. Remove it, or list it under `ignore`.")
        elif len(above) >= limits.NESTING:
            yield InputFile(path, name, fault=f"It is deeper than the limit of {limits.NESTING} folders. Move it up.")
        # A link back to a folder above holds nothing new. Some drives give all folders one inode, so paths decide.
        elif (identity := os.path.realpath(path)) not in above:
            for entry in entries:
                printable = os.fsencode(entry).decode(errors="replace")
                yield from self._visit(path + os.sep + entry, f"{name}/{printable}", above | {identity})
