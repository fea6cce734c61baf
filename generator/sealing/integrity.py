"""Comparing the files in a folder with a list of digests."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

import msgspec

from generator.outputs.checksums import digest_file
from generator.workers import in_threads


class FileChange(msgspec.Struct, frozen=True):
    change: Literal["changed", "missing", "added"]
    file: str

    def __str__(self) -> str:
        return f"{self.change}: {self.file if self.file.isprintable() else ascii(self.file)}"


def walk(folder: Path, prefix: str = "") -> Iterator[str]:
    """Yields everything but folders, by relative path. A link is listed and never followed."""
    for entry in list(os.scandir(folder / prefix)):
        if entry.is_dir(follow_symlinks=False):
            yield from walk(folder, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name


def digest_folder(folder: Path) -> dict[str, str]:
    """Returns the digest of each file below a folder.

    Whatever is not a plain file gets an empty digest, which matches nothing.
    """

    def digest(path: Path) -> str:
        return digest_file(path) if path.is_file() and not path.is_symlink() else ""

    names = list(walk(folder))
    return dict(zip(names, in_threads("Hashing files", digest, [folder / name for name in names]), strict=True))


def compare_files(before: Mapping[str, str], after: Mapping[str, str]) -> list[FileChange]:
    return [
        FileChange("missing" if name not in after else "added" if name not in before else "changed", name)
        for name in sorted(before.keys() | after.keys())
        if before.get(name) != after.get(name)
    ]


def below(folder: str, digests: Mapping[str, str]) -> dict[str, str]:
    """Returns the digests of one folder, by their paths inside it."""
    prefix = f"{folder}/"
    return {path.removeprefix(prefix): digest for path, digest in digests.items() if path.startswith(prefix)}
