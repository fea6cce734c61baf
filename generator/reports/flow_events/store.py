"""The events of one environment, each once, served in slices of time that fit in memory."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from generator.records.downloads import Download
from generator.records.flows import Names
from generator.reports.flow_events.pieces import ROWS_A_MARK, Piece
from generator.reports.flow_events.repeats import without_repeats
from generator.reports.spill import Spill

PRODUCTION = "production"
ROWS_A_SLICE = 160_000


class StoredReport(NamedTuple):
    file: str
    sha256: str
    pieces: Sequence[Piece]
    download: Download | None
    is_whole: bool
    """Nothing is known to be missing from it."""

    @property
    def named_flows(self) -> list[str]:
        """The flows that its record or its rows name outright."""
        in_rows = (flow for piece in self.pieces for flow in piece.flows["flow_id"].unique().to_pylist())
        return [*in_rows, *(self.download.flow_ids if self.download else ())]

    @property
    def only_flow(self) -> str:
        return self.download.flow_ids[0] if self.download and len(self.download.flow_ids) == 1 else ""


class Unrecorded(NamedTuple):
    """A download that has no record, so that only its events say what it is of."""

    instants: range
    flow_ids: frozenset[str]
    is_whole: bool


def instants_of(pieces: Sequence[Piece]) -> range:
    return range(min(piece.first for piece in pieces), max(piece.last for piece in pieces) + 1)


def _downloads_in(report: StoredReport) -> list[list[Piece]]:
    """Splits a file into its downloads, which may have been joined end to end or as the sheets of a workbook."""
    return [list(pieces) for _, pieces in groupby(report.pieces, lambda piece: piece.part)]


@dataclass(frozen=True, eq=False)
class EventStore:
    """The stored downloads of one environment."""

    environment: str
    names: Names
    reports: Sequence[StoredReport]
    spill: Spill
    stored_days: range | None
    keeps_records: bool
    """Some of its downloads have a record, whether or not they are of the days that were read."""

    def flows_in(self, pieces: Iterable[Piece]) -> set[str]:
        return {flow for piece in pieces for flow in self.names.flows_of(piece.flows).to_pylist()}

    @cached_property
    def unrecorded(self) -> list[Unrecorded]:
        return [
            Unrecorded(instants_of(pieces), frozenset(self.flows_in(pieces) - {""}), report.is_whole)
            for report in self.reports
            if not report.download
            for pieces in _downloads_in(report)
        ]

    @cached_property
    def _pieces(self) -> list[tuple[int, int, Piece]]:
        """Each has the numbers of its report and its download. A file that is the same to the byte adds nothing."""
        first_copies = {report.sha256: number for number, report in reversed(list(enumerate(self.reports)))}
        downloads = ((n, pieces) for n in sorted(first_copies.values()) for pieces in _downloads_in(self.reports[n]))
        return [
            (report, download, piece)
            for download, (report, pieces) in enumerate(downloads)
            for piece in pieces
            if piece.spilled
        ]

    @cached_property
    def _marks(self) -> NDArray[np.int64]:
        return np.sort(np.concatenate([np.empty(0, np.int64), *(piece.marks for _, _, piece in self._pieces)]))

    def slices(self, instants: range) -> list[range]:
        start, stop = self._marks.searchsorted([instants.start, instants.stop])
        step = ROWS_A_SLICE // ROWS_A_MARK
        cuts = sorted({instants.start, *self._marks[start + step : stop : step].tolist(), instants.stop})
        return [range(*pair) for pair in pairwise(cuts)]

    def events(self, instants: range) -> pa.Table | None:
        """Returns the events of these instants in order of time, with `flow_id` worked out where it can be, and
        `report` as a number in `reports`.
        """
        parts = list(self._parts(instants))
        if not parts:
            return None
        events = without_repeats(pa.concat_tables(parts))
        return _with_flows(events, self.names.flows_of(events))

    def _parts(self, instants: range) -> Iterator[pa.Table]:
        for number, download, piece in self._pieces:
            is_near = piece.first < instants.stop and piece.last >= instants.start
            if is_near and piece.spilled and (table := self.spill.rows(piece.spilled, instants)):
                if only := self.reports[number].only_flow:
                    table = _with_flows(table, pc.if_else(pc.equal(table["flow_id"], ""), only, table["flow_id"]))
                table = table.append_column("report", pa.array(np.full(len(table), number, np.int32)))
                yield table.append_column("download", pa.array(np.full(len(table), download, np.int32)))


def _with_flows(events: pa.Table, flows: pa.ChunkedArray) -> pa.Table:
    return events.set_column(events.schema.get_field_index("flow_id"), "flow_id", flows)
