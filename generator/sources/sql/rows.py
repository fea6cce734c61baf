"""What the table reader makes of a database's rows: the day of each, what it is about, and whether it is final."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from generator.pulling.session import DamagedFile, Failure
from generator.reading.discovery import InputFile
from generator.reading.problems import Unreadable
from generator.reading.scan import Scan
from generator.records.corrections import TO_SEND, WAITING
from generator.records.runs import IN_PROGRESS
from generator.settings import Settings
from generator.sources.table import corrections, deliveries, runs
from generator.text import decode
from generator.wording import local

Cells = tuple[str, ...]


class Row(NamedTuple):
    cells: Cells
    day: int | None = None
    """None if the row has no time of its own, or the reader refuses it."""
    subject: tuple[str | int | None, ...] = ()
    """The run, task, item or correction that the row is about; empty if the reader refuses the row."""
    order: tuple[int, ...] = ()
    """Of two rows about one subject, the later has the greater."""
    is_unfinished: bool = False


@dataclass(frozen=True)
class _Kind:
    read_columns: Callable[[Scan], Iterator[pa.Table]]
    subject: tuple[str, ...]
    order: tuple[str, ...]
    unfinished: tuple[str, ...]


_KINDS = {
    "executions": _Kind(runs.read_columns, ("job", "id", "apart", "task"), ("attempt", "started"), (IN_PROGRESS,)),
    "deliveries": _Kind(
        deliveries.read_columns, ("system", "report", "day", "group", "item"), ("attempt", "time"), ("waiting",)
    ),
    "corrections": _Kind(
        corrections.read_columns,
        ("system", "group", "day", "id", "ondate"),
        ("received",),
        (*TO_SEND, WAITING),
    ),
}


@dataclass(frozen=True)
class RowReader:
    """Passes rows through the reader that builds use, so that [[tables]] means the same to a pull."""

    settings: Settings
    folder: str
    scratch: Path

    def read(self, header: Cells, rows: Sequence[Cells]) -> list[Row]:
        kind = _KINDS[self.folder.partition("/")[0]]
        found = [Row(cells) for cells in rows]
        # With one line for each row, the line that the reader gives finds the row again.
        self.scratch.write_bytes(as_csv(map(_on_one_line, (header, *rows))))
        file = InputFile(str(self.scratch), f"{self.folder}/2000-01-01.csv", self.scratch.stat().st_size)
        with closing(Scan(file, self.settings)) as scan:
            try:
                for table in kind.read_columns(scan):
                    for line, *facts in _facts(table, kind, scan):
                        found[line - 2] = Row(rows[line - 2], *facts)
            except Unreadable as error:
                scan.faults.fatal = str(error)
                raise Failure(scan.faults.reason()) from None
        return found

    def read_file(self, path: Path) -> tuple[Cells, list[Row]]:
        csv.field_size_limit(2**31 - 1)
        try:
            lines = csv.reader(io.StringIO(decode(path.read_bytes()), newline=""), strict=True)
            header, *rows = (tuple(cells) for cells in lines if "".join(cells).strip())
            if any(len(row) != len(header) for row in rows):
                raise ValueError("a row does not fit the header")
        except (ValueError, csv.Error) as error:
            raise DamagedFile(error) from None
        return header, self.read(header, rows)


def as_csv(rows: Iterable[Cells]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(errors="replace")


def _on_one_line(cells: Cells) -> Cells:
    return tuple(cell[:1000].replace("\r", " ").replace("\n", " ") for cell in cells)


def _facts(table: pa.Table, kind: _Kind, scan: Scan) -> Iterator[tuple[Any, ...]]:
    def values(*names: str) -> Iterator[tuple[Any, ...]]:
        return zip(*(table[name].to_pylist() for name in names), strict=True)

    if "day" in table.column_names:
        days = table["day"].to_pylist()
    else:
        zone = scan.settings.zone
        days = [None if start is None else local(start, zone).toordinal() for start in table["started"].to_pylist()]
    orders = (tuple(value or 0 for value in order) for order in values(*kind.order))
    unfinished = (status in kind.unfinished for status in table["status"].to_pylist())
    return zip(table["line"].to_pylist(), days, values(*kind.subject), orders, unfinished, strict=True)
