"""Delimited text to rows. Arrow parses a block that is well formed; any other is read one record at a time."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from generator.reading import limits
from generator.reading.problems import Faults, Unreadable

Rows = tuple[pa.Table, Callable[[], Sequence[int]]]
"""Text columns named by position, and a way to find the line of each row."""

_QUOTE, _NEWLINE = ord('"'), ord("\n")
_REREADS = 8
"""How many times over a block may be read in search of closing quotes."""

csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_BYTES))


def as_table(rows: Sequence[Sequence[str]], width: int) -> pa.Table:
    columns = zip(*rows, strict=True) if rows else [()] * width
    return pa.table({str(place): pa.array(column, pa.string()) for place, column in enumerate(columns)})


class Delimited:
    def __init__(self, delimiter: str, width: int, faults: Faults) -> None:
        self._delimiter, self._width, self._faults = delimiter, width, faults

    def read(self, blocks: Iterator[bytes], line: int) -> Iterator[Rows]:
        """`line` is the number of the first line in `blocks`."""
        pending = b""
        for block in chain(blocks, [None]):
            if not (text := pending + (block or b"")):
                continue
            if (table := self._quickly(text)) is not None:
                used = len(text)
                yield table, partial(self._lines_of, text, line)
            else:
                rows, lines, used = self._carefully(text, line, block is None, self._faults)
                yield as_table(rows, self._width), partial(list, lines)
            line += int(np.count_nonzero(np.frombuffer(text, np.uint8, used) == _NEWLINE))
            pending = text[used:]

    def _quickly(self, text: bytes) -> pa.Table | None:
        # Arrow swallows the rows after a stray quote, and takes a file cut off inside quotes as whole.
        codes = np.frombuffer(text, np.uint8)
        quotes = np.flatnonzero(codes == _QUOTE)
        opening, closing = quotes[0::2], quotes[1::2]
        neighbours = np.concatenate([codes[opening[opening > 0] - 1], codes[closing[closing < len(codes) - 1] + 1]])
        is_stray = ~np.isin(neighbours, [_QUOTE, _NEWLINE, ord(self._delimiter)])
        if len(quotes) % 2 or is_stray.any() or b"\0" in text:
            return None
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(text),
                pyarrow.csv.ReadOptions(
                    column_names=[str(place) for place in range(self._width)],
                    use_threads=False,
                    block_size=len(text) + 1,
                ),
                pyarrow.csv.ParseOptions(delimiter=self._delimiter, newlines_in_values=True),
                pyarrow.csv.ConvertOptions(
                    column_types={str(place): pa.string() for place in range(self._width)}, check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            return None
        return table if _longest_field(table) <= limits.ROW_BYTES else None

    def _lines_of(self, text: bytes, line: int) -> list[int]:
        return self._carefully(text, line, True, Faults())[1]

    def _carefully(
        self, text: bytes, line: int, is_last: bool, faults: Faults
    ) -> tuple[list[list[str]], list[int], int]:
        """The good rows, their lines, and the bytes used: all, unless the text ends inside a record."""
        lines = io.StringIO(text.decode()).readlines()
        rows, numbers, at, reread = [], [], 0, 0
        cursor = _Cursor(lines)
        reader = csv.reader(cursor, delimiter=self._delimiter, strict=True, skipinitialspace=self._delimiter != "\t")
        while at < len(lines):
            cursor.at = at
            try:
                row = next(reader)
            except csv.Error as error:
                rest = sum(map(len, lines[at : cursor.at]))
                if "end of data" in str(error) and not is_last and rest <= limits.ROW_BYTES:
                    return rows, numbers, len(text) - len("".join(lines[at:]).encode())
                faults.add(line + at, _quote_cause(str(error), is_last))
                if (reread := reread + rest) > _REREADS * len(text) + limits.MB:
                    raise Unreadable("Its quotes do not pair up, line after line. Download the file again.") from None
                at += 1  # Whatever followed a stray quote may be good rows.
                continue
            if cause := self._row_cause(row, is_cut=not lines[cursor.at - 1].endswith("\n")):
                faults.add(line + at, cause)
                at += 1
                continue
            if len(row) >= self._width:
                rows.append(row[: self._width])
                numbers.append(line + at)
            at = cursor.at
        return rows, numbers, len(text)

    def _row_cause(self, row: list[str], is_cut: bool) -> str:
        text = "".join(row)
        if "\0" in text:
            return "The row holds binary data. Download the file again."
        if not text.strip(" \x1a") or (len(row) >= self._width and not any(row[self._width :])):
            return ""
        if is_cut and len(row) < self._width:
            return "The file is cut off in the middle of this row. Download it again."
        return f"The row has {len(row)} fields where the header has {self._width}. Check its separators and quotes."


class _Cursor:
    """Lines for the csv module, from a place that can be moved back."""

    def __init__(self, lines: list[str]) -> None:
        self._lines, self.at = lines, 0

    def __iter__(self) -> "_Cursor":
        return self

    def __next__(self) -> str:
        if self.at == len(self._lines):
            raise StopIteration
        self.at += 1
        return self._lines[self.at - 1]


def _longest_field(table: pa.Table) -> int:
    large = (column for column in table.columns if column.nbytes > limits.ROW_BYTES)
    return max((pc.max(pc.binary_length(column)).as_py() for column in large), default=0)


def _quote_cause(error: str, is_last: bool) -> str:
    if "field limit" in error or ("end of data" in error and not is_last):
        return f"A quote is not closed, or a field is longer than the limit of {limits.ROW_BYTES >> 20} MB. Correct it."
    if "end of data" in error:
        return "A quote is never closed: the file is cut off in this row, or the quote is stray. Download it again."
    return "A quote is out of place. Double any quote that is inside a quoted field."
