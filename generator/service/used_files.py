"""Sources: the input files that were used."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from generator.file_names import safe_name
from generator.masking import mask
from generator.reports.frames import each_of, frame_of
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


def input_anchor(file: str) -> str:
    """Returns a file's place in a seal's page of inputs."""
    return safe_name(mask(file))


def source_blocks(sources: Sequence[UsedFile], ignored: Sequence[str], *, is_sealed: bool = False) -> list[Block]:
    """Returns the tables of Sources.

    With `is_sealed`, each name leads to its place in the page of inputs, which lies beside a seal's site.
    """
    table, rows = SOURCES, frame_of(UsedFile, sorted(sources, key=lambda source: source.file))
    if is_sealed:
        name, *others = SOURCES.columns
        table = replace(SOURCES, columns=(replace(name, link="input"), *others))
        rows = rows.assign(input=each_of(rows["file"], lambda file: f"/../inputs.html#{input_anchor(file)}"))
    blocks: list[Block] = [table.of(rows)]
    if ignored:
        blocks.append(IGNORED.of(frame_of(_Ignored, [_Ignored(name) for name in ignored])))
    return blocks
