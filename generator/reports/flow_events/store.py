"""The events of one environment, each once, served in slices of time that fit in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from generator.records.downloads import Download
from generator.records.events import OWN_COLUMNS
from generator.records.flows import Names
from generator.reports.flow_events.pieces import ROWS_A_MARK, Piece
from generator.reports.spill import Spill

ROWS_A_SLICE = 80_000


class StoredReport(NamedTuple):
    file: str
    sha256: str
    pieces: Sequence[Piece]
    download: Download | None
    is_whole: bool
    """Nothing is known to be missing from it."""

    @property
    def only_flow(self) -> str:
        return self.download.flow_ids[0] if self.download and len(self.download.flow_ids) == 1 else ""


@dataclass(frozen=True, eq=False)
class EventStore:
    environment: str
    names: Names
    reports: Sequence[StoredReport]
    spill: Spill
    stored_days: range | None

    @cached_property
    def _pieces(self) -> list[tuple[int, Piece]]:
        """With the number of each one's report. A copy that is the same to the byte adds nothing."""
        first_copies = {report.sha256: number for number, report in reversed(list(enumerate(self.reports)))}
        return [(n, piece) for n in sorted(first_copies.values()) for piece in self.reports[n].pieces if piece.spilled]

    @cached_property
    def _marks(self) -> NDArray[np.int64]:
        return np.sort(np.concatenate([np.empty(0, np.int64), *(piece.marks for _, piece in self._pieces)]))

    def slices(self, instants: range) -> list[range]:
        start, stop = self._marks.searchsorted([instants.start, instants.stop])
        step = ROWS_A_SLICE // ROWS_A_MARK
        cuts = sorted({instants.start, *self._marks[start + step : stop : step].tolist(), instants.stop})
        return [range(*pair) for pair in pairwise(cuts)]

    def events(self, instants: range) -> pa.Table | None:
        """In order of time, with `flow_id` worked out where it can be, and `report` as a number in `reports`."""
        parts = list(self._parts(instants))
        if not parts:
            return None
        events = pa.concat_tables(parts)
        events = _take(events, _order_without_repeats(events))
        return _with_flows(events, self.names.flows_of(events))

    def _parts(self, instants: range) -> Iterator[pa.Table]:
        for number, piece in self._pieces:
            is_near = piece.first < instants.stop and piece.last >= instants.start
            if is_near and piece.spilled and (table := self.spill.rows(piece.spilled, instants)):
                if only := self.reports[number].only_flow:
                    table = _with_flows(table, pc.if_else(pc.equal(table["flow_id"], ""), only, table["flow_id"]))
                yield table.append_column("report", pa.array(np.full(len(table), number, np.int32)))


def _with_flows(events: pa.Table, flows: pa.ChunkedArray) -> pa.Table:
    return events.set_column(events.schema.get_field_index("flow_id"), "flow_id", flows)


def _take(table: pa.Table, order: NDArray[np.intp]) -> pa.Table:
    """Files that are in order of time give a few long runs of rows, which need not be copied."""
    starts = [0, *(np.flatnonzero(np.diff(order) != 1) + 1).tolist(), len(order)]
    if len(starts) > 200:
        return table.take(order)
    return pa.concat_tables(table.slice(order[start], stop - start) for start, stop in pairwise(starts))


def _order_without_repeats(events: pa.Table) -> NDArray[np.intp]:
    """`events` are in order of report. Only rows of an instant that two files have can be copies."""
    times = events["time"].to_numpy()
    order = np.argsort(times, kind="stable")
    report = events["report"].to_numpy()[order]
    if report.min() == report.max():
        return order
    starts = np.flatnonzero(np.diff(times[order], prepend=0))
    sizes = np.diff(starts, append=len(order))
    is_in_later_file: NDArray[np.bool_] = report != np.repeat(report[starts], sizes)
    is_contested = np.repeat(is_in_later_file[starts + sizes - 1], sizes)
    if not is_contested.any():
        return order
    # Downloads that overlap nearly always agree row for row, which is quick to see.
    rows = events.drop_columns("report")
    originals, copies = order[is_contested & ~is_in_later_file], order[is_in_later_file]
    if len(originals) == len(copies) and _take(rows, originals).equals(_take(rows, copies)):
        return order[~is_in_later_file]
    contested, is_repeat = np.sort(order[is_contested]), np.zeros(len(order), bool)
    is_repeat[contested] = _is_repeat(_take(events, contested))
    return order[~is_repeat[order]]


def _is_repeat(candidates: pa.Table) -> NDArray[np.bool_]:
    """Marks rows so that each distinct row is left as often as the file that has it most often."""
    fields = [_as_text(candidates[name]) for name in OWN_COLUMNS if _has_values(candidates[name])]
    # No field holds a zero byte, so rows are equal exactly when these keys are.
    identity = pc.binary_join_element_wise(*fields, "\0").combine_chunks().dictionary_encode().indices.to_numpy()
    report = candidates["report"].to_numpy()
    nth_in_file = _rank_within(identity, report)
    lacks_flow = pc.equal(candidates["flow_id"], "").to_numpy()
    return _rank_within(identity, nth_in_file, preference=lacks_flow) > 0


def _has_values(column: pa.ChunkedArray) -> bool:
    return any(len(chunk.buffers()[-1] or b"") for chunk in column.chunks)


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column if pa.types.is_string(column.type) else column.cast(pa.string()).fill_null("")


def _rank_within(
    one: NDArray[np.integer], other: NDArray[np.integer], preference: NDArray[np.bool_] | None = None
) -> NDArray[np.int64]:
    """Each row's place among the rows with the same two keys: by `preference`, then as they come."""
    key = (one.astype(np.int64) << 31) | other
    order = np.argsort(key if preference is None else key * 2 + preference, kind="stable")
    places = np.arange(len(key))
    is_first = np.concatenate([[True], np.diff(key[order]) != 0])
    ranks = np.empty(len(key), np.int64)
    ranks[order] = places - np.maximum.accumulate(places * is_first)
    return ranks
