"""Tables as people save them, read by header name."""

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice, pairwise
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from generator.memory import return_free_memory_at_times
from generator.reading import limits
from generator.reading.delimited import Delimited, Rows, as_table
from generator.reading.discovery import InputFile
from generator.reading.headers import Header, Layout, NoHeader, plain_name
from generator.reading.json_records import read_json
from generator.reading.problems import BadRecord, Faults, Unreadable
from generator.reading.scan import Scan
from generator.settings import Settings

__all__ = ["Batch", "Layout", "NoHeader", "plain_name", "read_batches"]

_DELIMITERS = ",;\t|"
_LONGEST_HEADER = 1 << 16
_RECORDS_AT_ONCE = 1 << 15
_RECORD = msgspec.json.Decoder(dict[str, Any])


@dataclass(frozen=True)
class Batch:
    """Some rows of a table."""

    table: pa.Table
    """Text columns under our names. An optional column that the file lacks is blank."""
    headers: Mapping[str, str]
    """The file's name for each of our columns that it has."""
    others: Sequence[str]
    """The names of its other columns."""
    part: int
    """Goes up at each new sheet and, if the layout asks for it, at each repeated header."""
    lines: Callable[[], Sequence[int]]
    _faults: Faults

    def reject(self, row: int, cause: str | BadRecord) -> None:
        self._faults.add(self.lines()[row], cause)


def read_batches(scan: Scan, layout: Layout, most_rows: int) -> Iterator[Batch]:
    scan.times.all_dates = partial(_all_dates, scan.file, scan.settings, layout)
    read = {"workbook": _from_workbook, "parquet": _from_parquet, "json": _from_json, "text": _from_text}[scan.kind]
    total, part, current = 0, 0, None
    for header, (table, lines) in read(scan, layout):
        if (total := total + len(table)) > most_rows:
            raise Unreadable(f"It has more than the limit of {most_rows:,} rows. Split it by days.")
        if current not in (None, header) and scan.kind == "workbook":
            part += 1
        current, lines = header, cache(lines)
        named, kept, repeats = header.select(table)
        headers = header.names | header.hint_names
        edges = [0, *(repeats if layout.has_parts else ()), len(named)]
        for number, (start, stop) in enumerate(pairwise(edges)):
            if number:  # A repeated header comes before it.
                part += 1
            own_lines = cache(partial(_lines_kept, lines, kept, start, stop))
            yield Batch(named[start:stop], headers, header.others, part, own_lines, scan.faults)
        return_free_memory_at_times()


def _lines_kept(lines: Callable[[], Sequence[int]], kept: pa.Array | None, start: int, stop: int) -> Sequence[int]:
    return lines()[start:stop] if kept is None else list(map(lines().__getitem__, kept[start:stop].to_pylist()))


def _all_dates(file: InputFile, settings: Settings, layout: Layout) -> set[str]:
    with closing(Scan(file, settings)) as scan:
        columns = (batch.table[name] for batch in read_batches(scan, layout, limits.ROWS) for name in layout.dates)
        return {text for column in columns for text in pc.utf8_slice_codeunits(column, 0, 16).unique().to_pylist()}


def _from_text(scan: Scan, layout: Layout) -> Iterator[tuple[Header, Rows]]:
    blocks = scan.text_blocks()
    first = next(blocks)
    nearest: list[Header] = []
    start = 0
    for number in range(1, limits.TITLE_ROWS + 2):
        end = first.find(b"\n", start) + 1 or len(first)
        line = first[start : min(end, start + _LONGEST_HEADER)].decode(errors="replace")
        for delimiter in _DELIMITERS:
            header = Header(next(csv.reader([line], delimiter=delimiter), []), layout)
            if not header.missing:
                reader = Delimited(delimiter, len(header.cells), header.is_padded, scan.faults)
                yield from ((header, rows) for rows in reader.read(chain([first[end:]], blocks), number + 1))
                return
            nearest.append(header)
        if (start := end) == len(first):
            break
    raise NoHeader(nearest, layout)


def _from_workbook(scan: Scan, layout: Layout) -> Iterator[tuple[Header, Rows]]:
    from generator.reading.workbook import sheets

    unused: list[Header] = []
    has_table = False
    for rows in sheets(scan.whole_bytes()):
        headers = [Header(cells, layout) for cells in rows[: limits.TITLE_ROWS + 1]]
        if not (number := next((at for at, header in enumerate(headers, 1) if not header.missing), 0)):
            unused += headers
            continue
        has_table = True
        table = as_table(rows[number:], len(rows[number - 1]))
        yield headers[number - 1], (table, partial(range, number + 1, len(rows) + 1))
    # A sheet of something else is passed over, but not a sheet of data with a slip in its header.
    if not has_table or any(len(header.names) >= len(layout.required) for header in unused):
        raise NoHeader(unused, layout)


def _from_parquet(scan: Scan, layout: Layout) -> Iterator[tuple[Header, Rows]]:
    """Yields a Parquet file's rows. A row's number stands for its line."""
    from generator.reading.parquet import ParquetTable

    stored = ParquetTable(scan.whole_bytes(), limits.RECORDS)
    header, line = Header(stored.names, layout), 1
    if header.missing:
        raise NoHeader([header], layout)
    for columns in stored.batches(header.used):
        table = header.table_of(columns)
        yield header, (table, partial(range, line, line + len(table)))
        line += len(table)


def _from_json(scan: Scan, layout: Layout) -> Iterator[tuple[Header, Rows]]:
    """Yields flat JSON records as rows.

    The columns are all the fields met so far, since a record may leave out those that it has no value for.
    """
    records = read_json(scan, _RECORD, lambda record: (scan.record_line, record))
    fields: dict[str, None] = {}
    while batch := list(islice(records, _RECORDS_AT_ONCE)):
        lines, rows = zip(*batch, strict=True)
        fields |= dict.fromkeys(chain.from_iterable(rows))
        if all(isinstance(value, dict) for value in rows[0].values()) and rows[0]:
            raise Unreadable('Its fields hold no plain values. If pandas wrote it, use to_json(orient="records").')
        header = Header(list(fields), layout)
        if header.missing:
            raise NoHeader([header], layout)
        columns = {name: pa.array([_as_text(row.get(name)) for row in rows], pa.string()) for name in header.used}
        yield header, (header.table_of(columns), partial(list, lines))


def _as_text(value: object) -> str:
    if isinstance(value, str | None):
        return value or ""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return ", ".join(value)
    if isinstance(value, dict) and len(value) == 1 and "$date" in value:  # As MongoDB exports a time.
        return _as_text(value["$date"])
    return msgspec.json.encode(value).decode().removesuffix(".0")
