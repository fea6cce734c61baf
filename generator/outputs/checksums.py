"""SHA-256 digests of files, and lists of them in the form that `sha256sum` writes and checks."""

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path

CHECKSUMS_FILE = "SHA256SUMS"

Digests = dict[str, str]
"""Hexadecimal SHA-256 by relative path, with forward slashes."""

_LINE = re.compile(r"(?P<escaped>\\?)(?P<digest>[0-9a-f]{64}) [ *](?P<path>.+?)\r?")
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_file(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def write_checksums(folder: Path, digests: Mapping[str, str]) -> None:
    """Writes a folder's list of digests.

    Call this last, with every file: a file that it does not list counts as somebody else's.
    """
    (folder / CHECKSUMS_FILE).write_bytes(format_checksums(digests))


def read_checksums(folder: Path) -> Digests:
    return parse_checksums((folder / CHECKSUMS_FILE).read_bytes())


def format_checksums(digests: Mapping[str, str]) -> bytes:
    lines = []
    for path, digest in sorted(digests.items()):
        escaped = path.translate(str.maketrans(_ESCAPES))
        lines.append(f"{digest}  {path}\n" if escaped == path else f"\\{digest}  {escaped}\n")
    return "".join(lines).encode(errors="surrogateescape")


def parse_checksums(data: bytes) -> Digests:
    """Raises ValueError on a line that is malformed, repeats a path, or points outside the folder."""
    digests: Digests = {}
    lines = data.decode(errors="surrogateescape").removesuffix("\n").split("\n") if data else []
    for number, line in enumerate(lines, 1):
        if not (parts := _LINE.fullmatch(line)):
            raise ValueError(f"line {number} is not a digest followed by a path")
        path = parts["path"]
        if parts["escaped"]:
            path = re.sub(r"\\[\\nr]", lambda escape: _UNESCAPES[escape[0]], path)
        if path in digests or not stays_inside(path):
            raise ValueError(f"line {number} repeats a path, or points outside the folder")
        digests[path] = parts["digest"]
    return digests


def stays_inside(path: str) -> bool:
    steps = path.replace(os.sep, "/").split("/")
    return not {"", ".", ".."} & set(steps) and "\0" not in path and not Path(path).drive
