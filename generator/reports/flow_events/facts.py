"""Events reduced to daily facts that merge exactly, so that every period is a cheap view of them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from generator.periods import Day
from generator.reading.times import midnight
from generator.records.events import EventPlatform
from generator.reports.flow_events.row_groups import RowGroups, as_keys
from generator.reports.flow_events.store import EventStore
from generator.reports.reasons import reason_of
from generator.reports.spill import SpilledRows

STEP = ["flow_id", "export_id", "import_id", "position"]
CAUSE = ["source", "code", "classification", "reason"]
_FLAGS = {"errors": "error", "ignored": "ignore"}


@dataclass(frozen=True)
class DayLine:
    """A run of days, as the instants at which each starts."""

    days: range
    zone: ZoneInfo

    @cached_property
    def _midnights(self) -> NDArray[np.int64]:
        return np.array([midnight(day, self.zone) for day in range(self.days.start, self.days.stop + 1)])

    def instants(self, days: range) -> range:
        return range(self._midnights[days.start - self.days.start], self._midnights[days.stop - self.days.start])

    def day_of_each(self, times: NDArray[np.int64]) -> NDArray[np.int64]:
        """Returns the day of each of `times`, which are in order."""
        return np.repeat(np.arange(self.days.start, self.days.stop), np.diff(times.searchsorted(self._midnights)))

    def days_of(self, times: NDArray[np.int64]) -> list[tuple[Day, int]]:
        """Returns the days of `times`, which are in order, each with how many are its."""
        counts = np.diff(times.searchsorted(self._midnights))
        return [(self.days.start + int(at), int(counts[at])) for at in np.flatnonzero(counts)]


class Reduced(NamedTuple):
    """The facts of one slice of time."""

    instants: range
    steps: pa.Table
    """By day, step and type: how many events, and the time that each took."""
    runs: pa.Table
    causes: pa.Table
    notable: SpilledRows
    """The errors and ignored events, whole."""


def reduce_slice(store: EventStore, line: DayLine, instants: range) -> Reduced | None:
    if (events := store.events(instants)) is None:
        return None
    time, took = events["time"].combine_chunks(), _narrowed(events["took"].combine_chunks())
    keys = as_keys(_with_day(events, line), "day", *STEP, "type", "run_id")
    flags = {name: _is_of_type(keys["type"], kind) for name, kind in _FLAGS.items()}
    notable = events.filter(np.logical_or(*flags.values())).combine_chunks()

    by_step = RowGroups({name: keys[name] for name in ("day", *STEP, "type")})
    steps = by_step.table(events=by_step.sizes, taken=by_step.lists(took))
    by_run = RowGroups({name: keys[name] for name in ("day", "run_id", "flow_id")})
    counts = {name: by_run.count(is_of_kind) for name, is_of_kind in flags.items()}
    runs = by_run.table(events=by_run.sizes, **counts, first=by_run.first(time), last=by_run.last(time))
    return Reduced(instants, steps, runs, _causes(notable, line), store.spill.put_rows(notable))


def _narrowed(took: pa.Array) -> pa.Array:
    """Returns whole milliseconds as small integers, which take less room, and which Arrow ranks by counting."""
    with suppress(pa.ArrowInvalid):
        for kind in (pa.int32(), pa.int16()):
            took = took.cast(kind)
    return took


def _with_day(events: pa.Table, line: DayLine) -> pa.Table:
    return events.append_column("day", pa.array(line.day_of_each(events["time"].to_numpy())))


def _is_of_type(types: pa.DictionaryArray, kind: str) -> NDArray[np.bool_]:
    is_of_type: NDArray[np.bool_] = types.indices.to_numpy() == types.dictionary.index(kind).as_py()
    return is_of_type


def _causes(notable: pa.Table, line: DayLine) -> pa.Table:
    errors = _with_day(notable.filter(pc.equal(notable["type"], "error")), line)
    time, messages = errors["time"].combine_chunks(), errors["message"].combine_chunks()
    distinct = messages.dictionary_encode()
    reasons = pa.array([reason_of(message) for message in distinct.dictionary.to_pylist()], pa.string())
    groups = RowGroups(
        as_keys(errors.append_column("reason", reasons.take(distinct.indices)), "day", "flow_id", *CAUSE)
    )
    return groups.table(
        errors=groups.sizes, first=groups.first(time), last=groups.last(time), message=groups.last(messages)
    )


class Facts:
    """The facts of one environment, in order of day."""

    def __init__(self, store: EventStore, line: DayLine, slices: Sequence[Reduced], platform: EventPlatform) -> None:
        self.store, self.line, self.platform = store, line, platform
        self._notable = [(each.instants, each.notable) for each in slices]
        steps = _joined([each.steps for each in slices], ["day", *STEP, "type", "events", "taken"])
        self._taken = steps["taken"].combine_chunks()
        self.steps: pd.DataFrame = steps.drop_columns("taken").to_pandas()
        for name, kind in _FLAGS.items():
            self.steps[name] = self.steps["events"].where(self.steps["type"] == kind, 0)
        attempts = list(filter(platform.is_attempt, self.steps["type"].unique().tolist()))
        self.steps["attempts"] = self.steps["events"].where(self.steps["type"].isin(attempts), 0)
        runs = ["day", "run_id", "flow_id", "events", "errors", "ignored", "first", "last"]
        self.runs: pd.DataFrame = _joined([each.runs for each in slices], runs).to_pandas()
        causes = ["day", "flow_id", *CAUSE, "errors", "first", "last", "message"]
        self.causes: pd.DataFrame = _joined([each.causes for each in slices], causes).to_pandas()

    def percentiles(self, rows: NDArray[np.intp]) -> tuple[float | None, float | None]:
        """Returns the median and 95th percentile of the time taken, over these ascending rows of `steps`."""
        if not len(rows):
            return None, None
        is_one_run = rows[-1] - rows[0] == len(rows) - 1
        taken = self._taken[rows[0] : rows[-1] + 1] if is_one_run else self._taken.take(rows)
        median, p95 = pc.quantile(taken.flatten(), [0.5, 0.95], interpolation="linear").to_pylist()
        return median, p95 and round(p95, 6)

    def notable(self, days: range, *, newest_first: bool = False) -> Iterator[pa.Table]:
        """Yields the errors and ignored events of these days, a slice at a time."""
        wanted = self.line.instants(days)
        for instants, spilled in reversed(self._notable) if newest_first else self._notable:
            if wanted.start < instants.stop and (table := self.store.spill.rows(spilled, wanted)):
                yield table


def _joined(tables: Sequence[pa.Table], columns: Sequence[str]) -> pa.Table:
    numbers = {"day", "events", "errors", "ignored", "first", "last"}
    if not tables:
        return pa.table({name: pa.array([], pa.int64() if name in numbers else pa.string()) for name in columns})
    table = pa.concat_tables(tables, promote_options="permissive")
    return pa.table({name: table[name].cast(pa.int64()) if name in numbers else table[name] for name in columns})
