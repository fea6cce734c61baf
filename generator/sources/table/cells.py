"""A batch of a table's rows, turned from text into values one column at a time."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from generator.reading.problems import BadRecord, Doubt
from generator.reading.tables import Batch
from generator.reading.time_columns import iso_instants
from generator.reading.times import Times
from generator.records.values import label, whole_number
from generator.sources.table.words import NO_VALUES, NULLS, Statuses
from generator.wording import excerpt, local

NO_STATUS = "no status"

_NO_TIME = r"^(0|(0000-00-00|0001-01-01|1753-01-01|9999-12-31).*|(1899-12-3[01]|19[07]0-01-01)([T ]00:00.*)?)$"
"""What databases store for a time that has not come."""
_TIME_OF_DAY = r"^\d{1,2}[:.]\d\d([:.]\d\d([.,]\d+)?)? ?([AaPp][Mm])? ?(Z|UTC|GMT)?([+-]\d\d(:?\d\d)?)?$"
_GARBLED = re.compile("[ÂÃÄÅâÐÑ]")


class Cells:
    """Each distinct value of a column is read once.

    A fault in a column that places the row costs the row. Any other costs only the cell, so that a failure is never
    lost to a slip beside it. Both are reported.
    """

    def __init__(self, batch: Batch, times: Times, statuses: Statuses) -> None:
        self._batch, self._times, self._statuses = batch, times, statuses
        self._causes: dict[int, str | BadRecord] = {}
        self._is_lost = np.zeros(len(batch.table), bool)
        self.unknown_statuses: set[str] = set()
        self.fields = [*batch.headers, *batch.others]
        """The file's columns, under our names where they have one."""

    def header(self, name: str) -> str:
        """Returns the file's name for one of our columns, if it has that column."""
        return self._batch.headers.get(name, "")

    def text(self, name: str, blanks: tuple[str, ...] = NO_VALUES) -> pa.Array:
        column = pc.utf8_trim_whitespace(self._batch.table[name]).combine_chunks()
        return pc.if_else(pc.is_in(pc.utf8_lower(column), pa.array(blanks)), "", column)

    def names(self, name: str, *, is_required: bool = False) -> pa.Array:
        """Reads names that people type, which are the same however their spaces and accents were saved."""
        column = self.text(name, NULLS)
        self.each(column, partial(_require_ungarbled, name), pa.null())
        return self.each(self.required(name, column) if is_required else column, label, pa.string())

    def days(self, name: str, column: pa.Array | None = None) -> pa.Array:
        written = self.required(name, self.text(name) if column is None else column)
        return self.each(written, partial(self._times.day_in_table, field=name), pa.int32(), is_required=True)

    def instants(self, name: str, on: pa.Array | None = None) -> pa.Array:
        """Reads times. A time of day alone is on its row's day in `on`."""
        column = self.text(name)
        column = pc.if_else(pc.match_substring_regex(column, _NO_TIME), "", column)
        known = iso_instants(column, self._times)
        if not known.null_count:
            return known
        rest = pc.if_else(pc.is_null(known), column, "")
        days = pa.repeat("", len(rest)) if on is None else on.cast(pa.string()).fill_null("")
        if not self._times.time_format:
            days = pc.if_else(pc.match_substring_regex(rest, _TIME_OF_DAY), days, "")

        def read(day_and_time: str) -> int | None:
            day, _, written = day_and_time.partition(" ")
            return self._times.instant_in_table(written, name, int(day) if day else None)

        both = pc.binary_join_element_wise(days, rest, " ")
        return pc.coalesce(known, self.each(both, read, pa.int64()))

    def start_and_end(self) -> tuple[pa.Array, pa.Array]:
        """Reads a run's times. A time of day alone is on the row's `date`, and such an end follows the start."""
        days = None
        if self.header("date"):
            dates = pc.if_else(self._is_time_of_day("started"), self.text("date"), "")
            days = self.each(dates, lambda date: self._times.day_in_table(date, "date") if date else None, pa.int32())
        started = self.instants("started", on=days)
        if not pc.any(is_bare := self._is_time_of_day("ended")).as_py():
            return started, self.instants("ended")
        zone = self._times.written_in
        starts = pc.if_else(is_bare, started, None).to_pylist()
        days = pa.array([start and local(start, zone).toordinal() for start in starts], pa.int32())
        is_past_midnight = pc.less(self.instants("ended", on=days), started).fill_null(False)
        return started, self.instants("ended", on=pc.if_else(is_past_midnight, pc.add(days, 1), days))

    def _is_time_of_day(self, name: str) -> pa.Array:
        return pc.match_substring_regex(self.text(name), _TIME_OF_DAY)

    def numbers(self, name: str) -> pa.Array:
        return self.each(self.text(name), partial(whole_number, field=name), pa.int64())

    def statuses(self) -> pa.Array:
        """Reads statuses. One that is not known stays as it is written, so that its row still counts."""
        header = self.header("status")
        column = self.text("status", NULLS)

        def require_known(written: str) -> None:
            if self._statuses.of(written, header):
                return
            if not written:
                raise BadRecord("The row has no status. Fill it in, or remove the row.")
            self.unknown_statuses.add(written)
            raise Doubt(f"The status {excerpt(written, 40)!r} is not a word that Tallybook knows.")

        self.each(column, require_known, pa.null())
        stated = self.each(column, lambda word: self._statuses.of(word, header) or word or NO_STATUS, pa.string())
        if not (beside := self.header("outcome")):
            return stated
        is_only_over = self.each(column, self._statuses.says_only_over, pa.bool_())
        outcomes = pc.if_else(is_only_over, self.text("outcome"), "")
        return pc.coalesce(self.each(outcomes, partial(self._statuses.of, header=beside), pa.string()), stated)

    def required(self, name: str, column: pa.Array) -> pa.Array:
        """Leaves out the rows in which this column is blank."""
        for row in pc.indices_nonzero(pc.equal(column, "")).to_pylist():
            self._note(row, f"The row has no {name}. Fill it in, or remove the row.", is_lost=True)
        return column

    def each(
        self, column: pa.Array, read: Callable[[str], Any], kind: pa.DataType, *, is_required: bool = False
    ) -> pa.Array:
        """Returns `read` of each cell, or null where that raises BadRecord."""
        encoded = column.dictionary_encode()
        values: list[Any] = []
        causes = {}
        for written in encoded.dictionary.to_pylist():
            try:
                values.append(read(written))
            except BadRecord as error:
                causes[len(values)] = error.with_traceback(None)
                values.append(None)
        if causes:
            places = encoded.indices.to_numpy()
            for row in np.flatnonzero(np.isin(places, list(causes))).tolist():
                self._note(row, causes[places[row]], is_lost=is_required)
        return pa.array(values, kind).take(encoded.indices)

    def rows(self, columns: dict[str, pa.Array]) -> pa.Table:
        """Reports the faults, and returns the rows that count, each with its line."""
        for row, cause in sorted(self._causes.items()):
            self._batch.reject(row, cause)
        table = pa.table({**columns, "line": pa.array(self._batch.lines(), pa.int64())})
        return table.filter(~self._is_lost) if self._is_lost.any() else table

    def _note(self, row: int, cause: str | BadRecord, *, is_lost: bool) -> None:
        self._causes.setdefault(row, cause)
        self._is_lost[row] |= is_lost


def _require_ungarbled(column: str, name: str) -> None:
    """Refuses a name that was decoded wrongly.

    One Windows-1252 line makes a whole UTF-8 file read as Windows-1252, and one system would then count as two.
    """
    if not _GARBLED.search(name):
        return
    try:
        meant = name.encode("cp1252").decode()
    except UnicodeError:
        return
    raise Doubt(
        f"{column} {excerpt(name, 40)!r} is a garbled {excerpt(meant, 40)!r}, as when a file mixes UTF-8 and "
        "Windows-1252. Save all of its lines as UTF-8."
    )
