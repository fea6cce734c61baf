"""Sources: the input files that were used."""

from collections.abc import Sequence
from typing import NamedTuple

from generator.reports.frames import frame_of
from generator.reports.parts import Block, Column, Kind, Table


class UsedFile(NamedTuple):
    file: str
    sha256: str
    records: int
    first: int | None
    last: int | None


class _Ignored(NamedTuple):
    file: str


SOURCES = Table(
    "sources",
    "Files used",
    (
        Column("file", "File", Kind.CODE, "Its path in the content folder."),
        Column("records", "Records", Kind.COUNT, "The reports, logs, rows or executions read from it."),
        Column("first", "First day", Kind.DAY, "The earliest day that it has records for."),
        Column("last", "Last day", Kind.DAY, "The latest day that it has records for."),
        Column("sha256", "SHA-256", Kind.CODE, "The digest of the file as it is stored, as sha256sum prints it."),
    ),
    empty="No file has records for these days.",
    note="The period before is here too, to compare. Older files only add to the daily history, and are not listed.",
)
IGNORED = Table(
    "sources-ignored",
    "Passed over",
    (Column("file", "File or folder", Kind.CODE, "It matches `ignore` in site.toml, and was not read."),),
    empty="Nothing was passed over.",
    note="These match `ignore` in site.toml, and count in no figure.",
)


def source_blocks(sources: Sequence[UsedFile], ignored: Sequence[str]) -> list[Block]:
    blocks: list[Block] = [SOURCES.of(frame_of(UsedFile, sorted(sources, key=lambda source: source.file)))]
    if ignored:
        blocks.append(IGNORED.of(frame_of(_Ignored, [_Ignored(name) for name in ignored])))
    return blocks
