"""Events as they are read, sorted by time and set aside on disk."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from generator.records.events import EventRows
from generator.reports.flow_events.row_groups import RowGroups, as_keys
from generator.reports.spill import Spill, SpilledRows

ROWS_A_MARK = 64
PLACING_COLUMNS = ["flow_id", "run_id", "export_id", "import_id"]


class Piece(NamedTuple):
    """Some rows of one file, in order of time."""

    part: int
    first: int
    last: int
    rows: int
    flows: pa.Table
    """The distinct values of `PLACING_COLUMNS` that it takes to tell which flows it has."""
    spilled: SpilledRows | None
    """Only the rows in the days wanted are kept."""
    marks: NDArray[np.int64]
    """The time of every `ROWS_A_MARK`th kept row, by which to cut the work into even parts."""


def set_aside(rows: EventRows, wanted: range, spill: Spill) -> Piece:
    """Spills the events of the `wanted` instants, and returns what stays in memory of them all."""
    events = rows.table
    times = events["time"].to_numpy()
    if (times[1:] < times[:-1]).any():
        order = np.argsort(times, kind="stable")
        events, times = events.take(order), times[order]
    first, last = int(times[0]), int(times[-1])
    named = events["flow_id"].unique()
    if "" in named.to_pylist():
        flows = RowGroups(as_keys(events, *PLACING_COLUMNS)).table()
    else:
        flows = pa.table(dict.fromkeys(PLACING_COLUMNS, named))
    start, stop = times.searchsorted([wanted.start, wanted.stop])
    spilled = spill.put_rows(events[start:stop]) if stop > start else None
    return Piece(rows.part, first, last, len(events), flows, spilled, times[start:stop:ROWS_A_MARK].copy())
