"""Tables as people save them, read by header name."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain
from typing import TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from generator.memory import return_free_memory_at_times
from generator.reading import limits
from generator.reading.delimited import Delimited, Rows, as_table
from generator.reading.discovery import InputFile
from generator.reading.problems import BadRecord, Faults, Unreadable
from generator.reading.scan import Scan
from generator.settings import Settings
from generator.wording import excerpt, listing

Result = TypeVar("Result")

_DELIMITERS = ",;\t|"
_LONGEST_HEADER = 1 << 16


def plain_name(text: str) -> str:
    """A header or status without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", text).casefold()


@dataclass(frozen=True)
class Layout:
    required: tuple[str, ...]
    """The first of them is blank only in an empty row."""
    optional: tuple[str, ...] = ()
    dates: tuple[str, ...] = ()
    """The columns that can settle the order of day and month."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Headers that differ from our names."""
    remedy: str = "Name the columns in a header row, or list the file under `ignore` in site.toml."


@dataclass(frozen=True)
class Batch:
    table: pa.Table
    """Text columns under our names. An optional column that the file lacks is blank."""
    _lines: Callable[[], Sequence[int]]
    _faults: Faults

    def reject(self, row: int, cause: str) -> None:
        self._faults.add(self._lines()[row], cause)


def read_batches(scan: Scan, layout: Layout, most_rows: int) -> Iterator[Batch]:
    scan.times.all_dates = partial(_all_dates, scan.file, scan.settings, layout)
    total = 0
    for header, (table, lines) in _from_workbook(scan, layout) if scan.kind == "workbook" else _from_text(scan, layout):
        if (total := total + len(table)) > most_rows:
            raise Unreadable(f"It has more than the limit of {most_rows:,} rows. Split it by days.")
        named, kept = header.select(table, layout)
        yield Batch(named, cache(partial(_lines_kept, lines, kept)), scan.faults)
        return_free_memory_at_times()


def read_rows(scan: Scan, layout: Layout, use: Callable[[dict[str, str]], Result]) -> Iterator[Result]:
    """`use` of each row. A row for which it raises BadRecord costs only itself."""
    for batch in read_batches(scan, layout, limits.RECORDS):
        names = batch.table.column_names
        columns = [pc.utf8_trim_whitespace(column).to_numpy() for column in batch.table.columns]
        for number, row in enumerate(zip(*columns, strict=True)):
            try:
                yield use(dict(zip(names, row, strict=True)))
            except BadRecord as error:
                batch.reject(number, str(error))


def _lines_kept(lines: Callable[[], Sequence[int]], kept: pa.Array | None) -> Sequence[int]:
    return lines() if kept is None else pa.array(lines(), pa.int64()).take(pc.indices_nonzero(kept)).to_pylist()


def _all_dates(file: InputFile, settings: Settings, layout: Layout) -> set[str]:
    with closing(Scan(file, settings)) as scan:
        columns = (batch.table[name] for batch in read_batches(scan, layout, limits.ROWS) for name in layout.dates)
        return {text for column in columns for text in pc.utf8_slice_codeunits(column, 0, 16).unique().to_pylist()}


class _Header:
    def __init__(self, cells: Sequence[str], layout: Layout) -> None:
        self.cells = cells
        self.is_padded = any(cell != cell.strip() for cell in cells)
        ours = {plain_name(layout.spellings.get(name, name)): name for name in layout.required + layout.optional}
        self._names = [ours.get(plain_name(cell)) for cell in cells]
        self.known = len(set(filter(None, self._names)))
        self.missing = [layout.spellings.get(name, name) for name in layout.required if name not in self._names]

    def select(self, table: pa.Table, layout: Layout) -> tuple[pa.Table, pa.Array | None]:
        """Our columns, without empty rows and repeated headers; and which rows were kept, unless all."""
        if twice := next((name for name in filter(None, self._names) if self._names.count(name) > 1), None):
            raise Unreadable(f"Two columns are named {twice!r}. Remove or rename one.")
        if self.is_padded:
            table = pa.table([pc.utf8_trim_whitespace(column) for column in table.columns], table.column_names)
        kept = self._data_rows(table, self._names.index(layout.required[0]))
        table = table if kept is None else table.filter(kept)
        blank = pa.repeat("", len(table))
        names = layout.required + layout.optional
        return pa.table({n: table[self._names.index(n)] if n in self._names else blank for n in names}), kept

    def _data_rows(self, table: pa.Table, key: int) -> pa.Array | None:
        if not pc.any(pc.is_in(table[key], pa.array(["", self.cells[key].strip()]))).as_py():
            return None
        text = pc.utf8_trim(pc.binary_join_element_wise(*table.columns, ""), " \t")
        header = "".join(cell.strip() for cell in self.cells)
        return pc.invert(pc.is_in(text, pa.array(["", header]))).combine_chunks()


def _from_text(scan: Scan, layout: Layout) -> Iterator[tuple[_Header, Rows]]:
    blocks = scan.text_blocks()
    first = next(blocks)
    nearest: list[_Header] = []
    start = 0
    for number in range(1, limits.TITLE_ROWS + 2):
        end = first.find(b"\n", start) + 1 or len(first)
        line = first[start : min(end, start + _LONGEST_HEADER)].decode(errors="replace")
        for delimiter in _DELIMITERS:
            header = _Header(next(csv.reader([line], delimiter=delimiter), []), layout)
            if not header.missing:
                reader = Delimited(delimiter, len(header.cells), header.is_padded, scan.faults)
                yield from ((header, rows) for rows in reader.read(chain([first[end:]], blocks), number + 1))
                return
            nearest.append(header)
        if (start := end) == len(first):
            break
    raise _no_header(nearest, layout)


def _from_workbook(scan: Scan, layout: Layout) -> Iterator[tuple[_Header, Rows]]:
    from generator.reading.workbook import sheets

    unused: list[_Header] = []
    has_table = False
    for rows in sheets(scan.whole_bytes()):
        headers = [_Header(cells, layout) for cells in rows[: limits.TITLE_ROWS + 1]]
        if not (number := next((at for at, header in enumerate(headers, 1) if not header.missing), 0)):
            unused += headers
            continue
        has_table = True
        table = as_table(rows[number:], len(rows[number - 1]))
        yield headers[number - 1], (table, partial(range, number + 1, len(rows) + 1))
    # A sheet of something else is passed over, but not a sheet of data with a slip in its header.
    if not has_table or any(header.known >= len(layout.required) for header in unused):
        raise _no_header(unused, layout)


def _no_header(candidates: Iterable[_Header], layout: Layout) -> Unreadable:
    best = min(candidates, key=lambda header: len(header.missing), default=_Header([], layout))
    lacks = f"No header row has the column{'s' * (len(best.missing) > 1)} {listing(best.missing, 9)}."
    if len(best.missing) < len(layout.required):
        lacks += f" The nearest has: {excerpt(', '.join(best.cells), 300)}."
    return Unreadable(f"{lacks} {layout.remedy}")
