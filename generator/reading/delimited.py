"""Delimited text to rows. Arrow parses a block that is well formed; any other is read one record at a time."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.csv

from generator.reading import limits
from generator.reading.problems import Faults, Unreadable
from generator.wording import plural

Rows = tuple[pa.Table, Callable[[], Sequence[int]]]
"""Text columns named by position, and a way to find the line of each row."""

_QUOTE, _NEWLINE = ord('"'), ord("\n")
_REREADS = 8
"""How many times over a block may be read in search of closing quotes."""
_STRAY_QUOTE = "A quote is out of place. Remove it, or double it if it is inside a quoted field."
_CUT_OFF = "The file is cut off in the middle of this row. Download it again."
_DECORATION = re.compile(r"[-=+]{3,}|\(\d+ rows?( affected)?\)|\d+ rows? (selected\.|in set .*)|Completion time: .*")
"""What the clients of databases print around a table."""

csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_BYTES))


def as_table(rows: Sequence[Sequence[str]], width: int) -> pa.Table:
    columns = zip(*rows, strict=True) if rows else [()] * width
    return pa.table({str(place): pa.array(column, pa.string()) for place, column in enumerate(columns)})


class _Marks:
    """Where the quotes and line ends of a text are. Line n lies between edges n and n + 1."""

    def __init__(self, text: bytes) -> None:
        codes = np.frombuffer(text, np.uint8)
        places = np.flatnonzero(codes <= _QUOTE)  # One pass finds both kinds, and little else.
        kinds = codes[places]
        self.quotes = places[kinds == _QUOTE]
        self.edges = np.concatenate([[-1], places[kinds == _NEWLINE], [len(text)]])
        self.line_ends = len(self.edges) - 2
        self.is_inside_quotes = self.quotes.searchsorted(self.edges) % 2 == 1

    def first_lines(self, line: int) -> list[int]:
        """Returns the line on which each row starts, if the text is well formed and starts at `line`."""
        starts_a_row = (np.diff(self.edges) > 1) & ~self.is_inside_quotes[:-1]
        return (np.flatnonzero(starts_a_row) + line).tolist()


class Delimited:
    def __init__(self, delimiter: str, width: int, is_padded: bool, faults: Faults) -> None:
        """`is_padded` says that spaces follow the separators."""
        self._delimiter, self._width, self._is_padded, self._faults = delimiter, width, is_padded, faults

    def read(self, blocks: Iterator[bytes], line: int) -> Iterator[Rows]:
        """Yields the rows of each block. `line` is the number of the first line in `blocks`."""
        pending = b""
        for block in chain(blocks, [None]):
            if not (text := self._without_long_lines(pending + (block or b""), line)):
                continue
            marks = _Marks(text)
            if (table := self._parse_with_arrow(text, marks)) is not None:
                pending = b""
                yield table, partial(marks.first_lines, line)
            else:
                rows, lines, pending = self._parse_row_by_row(text, line, is_last=block is None)
                yield as_table(rows, self._width), partial(list, lines)
            line += marks.line_ends - pending.count(b"\n")

    def _without_long_lines(self, text: bytes, line: int) -> bytes:
        start = 0
        while len(text) - start > limits.ROW_BYTES:
            if after := text.rfind(b"\n", start, start + limits.ROW_BYTES + 1) + 1:
                start = after
                continue
            cause = f"The line is longer than the limit of {limits.size(limits.ROW_BYTES)}. Shorten it."
            self._faults.add(line + text.count(b"\n", 0, start), cause)
            end = text.find(b"\n", start)
            text = text[:start] + (text[end:] if end >= 0 else b"")
        return text

    def _parse_with_arrow(self, text: bytes, marks: _Marks) -> pa.Table | None:
        if b"\0" in text or (len(marks.quotes) and not self._has_sound_quotes(text, marks)):
            return None
        try:
            return pyarrow.csv.read_csv(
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

    def _has_sound_quotes(self, text: bytes, marks: _Marks) -> bool:
        """Says whether Arrow can be trusted with the quotes of this text.

        Arrow swallows the rows after a stray quote, and takes a file cut off inside quotes as whole.
        """
        codes, quotes, edges = np.frombuffer(text, np.uint8), marks.quotes, marks.edges
        opening, closing = quotes[0::2], quotes[1::2]
        if len(quotes) % 2 or (closing - opening).max() > limits.ROW_BYTES:
            return False
        neighbours = np.concatenate([codes[opening[opening > 0] - 1], codes[closing[closing < len(codes) - 1] + 1]])
        if not np.isin(neighbours, [_QUOTE, _NEWLINE, ord(self._delimiter)]).all():
            return False
        # A line that ends inside quotes, yet has all its separators, may be a whole row with a stray quote.
        inside = np.flatnonzero(marks.is_inside_quotes)
        spans = zip((edges[inside - 1] + 1).tolist(), edges[inside].tolist(), edges[inside + 1].tolist(), strict=True)
        delimiter, full = self._delimiter.encode(), self._width - 1
        return not any(
            text.count(delimiter, start, end) == full
            and (after == end + 1 or text.count(delimiter, end, after) == full)
            for start, end, after in spans
        )

    def _parse_row_by_row(self, text: bytes, line: int, is_last: bool) -> tuple[list[list[str]], list[int], bytes]:
        """Returns the good rows, their lines, and the start of a record that goes on in the next block."""
        lines = [each.decode() for each in text.splitlines(keepends=True)]
        rows: list[list[str]] = []
        numbers: list[int] = []
        at = reread = 0
        cursor = _Cursor(lines)
        reader = csv.reader(cursor, delimiter=self._delimiter, strict=True, skipinitialspace=self._is_padded)
        while at < len(lines):
            cursor.at, has_ended = at, True
            try:
                row = next(reader)
                cause = self._row_cause(row, lines[at : cursor.at])
            except csv.Error as error:
                has_ended = "end of data" in str(error)
                if has_ended and not is_last and len(rest := "".join(lines[at:]).encode()) <= limits.ROW_BYTES:
                    return rows, numbers, rest
                cause = _quote_cause(str(error), is_last)
            if not cause:
                if len(row) >= self._width:
                    rows.append(row[: self._width])
                    numbers.append(line + at)
                at = cursor.at
                continue
            self._faults.add(line + at, cause)
            if (reread := reread + sum(map(len, lines[at : cursor.at]))) > _REREADS * len(text) + limits.MB:
                raise Unreadable("Its quotes do not pair up, line after line. Download the file again.")
            # What followed a stray quote may be good rows; the further lines of one bad row are not.
            is_one_row = has_ended and not any(map(self._is_like_a_row, lines[at + 1 : cursor.at]))
            at = cursor.at if is_one_row else at + 1
        return rows, numbers, b""

    def _is_like_a_row(self, line: str) -> bool:
        return line.count(self._delimiter) >= self._width - 1

    def _row_cause(self, row: list[str], lines: list[str]) -> str:
        text = "".join(row)
        if not text.strip() or (len(row) == 1 and _DECORATION.fullmatch(text.strip())):
            return ""
        if len(row) < self._width and not lines[-1].endswith("\n"):
            return _CUT_OFF
        if "\0" in text:
            return "The row holds binary data. Download the file again."
        if len(row) < self._width or any(row[self._width :]):
            return (
                f"The row has {plural(len(row), 'field')} where the header has {self._width}. "
                "Check its separators and quotes."
            )
        # Two stray quotes in one column would pass for a field of several lines.
        is_several_rows = lines[1:] and all(
            each.count(self._delimiter) == self._width - 1 for each in lines if each != "\n"
        )
        return _STRAY_QUOTE if is_several_rows else ""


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


def _quote_cause(error: str, is_last: bool) -> str:
    if "field limit" in error or ("end of data" in error and not is_last):
        most = limits.size(limits.ROW_BYTES)
        return f"A quote is not closed, or a field is longer than the limit of {most}. Correct it."
    if "end of data" in error:
        return "A quote is never closed: the file is cut off in this row, or the quote is stray. Download it again."
    return _STRAY_QUOTE
