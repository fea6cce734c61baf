"""Which events a site holds as files: whole days, newest first, up to a limit; and older errors and ignored events."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial

import pyarrow as pa
import pyarrow.compute as pc

from generator.file_names import file_names
from generator.masking import mask
from generator.periods import MOST_DAYS, Day, Period
from generator.records.events import EventPlatform
from generator.reports.flow_events.facts import Facts
from generator.reports.flow_events.listing import headers, listed
from generator.reports.parts import Ledger, LedgerBatch, Remark
from generator.wording import full_day, iso_day, span

_ROWS_A_LEDGER = 40_000
"""Fewer would not be worth a step, and more would add to the peak of memory."""


class Retention:
    def __init__(
        self, facts: Mapping[str, Facts], days: Sequence[Day], most_events: int, platform: EventPlatform
    ) -> None:
        self._headers = headers(platform)
        self._facts, self._days, self._most_events = facts, days, most_events
        self.folder_of = file_names(facts)

    @cached_property
    def _counts(self) -> dict[str, dict[Day, tuple[int, int]]]:
        """For each environment and day of the site: all events, and the errors and ignored among them."""
        counts, days = {}, set(self._days)
        for environment, facts in self._facts.items():
            table = facts.steps.groupby("day")[["events", "errors", "ignored"]].sum()
            rows = zip(table.index.tolist(), table.to_numpy().tolist(), strict=True)
            counts[environment] = {
                day: (events, errors + ignored) for day, (events, errors, ignored) in rows if day in days
            }
        return counts

    @cached_property
    def _whole_from(self) -> Day:
        totals: Counter[Day] = Counter()
        for by_day in self._counts.values():
            totals.update({day: events for day, (events, _) in by_day.items()})
        held = 0
        for day in sorted(totals, reverse=True):
            if (held := held + totals[day]) > self._most_events:
                return day + 1
        return self._days[0]

    def _rows_held(self, environment: str, day: Day) -> int:
        events, notable = self._counts[environment].get(day, (0, 0))
        return notable if day < self._whole_from else events

    def download(self, environment: str, day: Day) -> tuple[str, str]:
        """Returns what a day's file holds, and the link to it."""
        if not self._rows_held(environment, day):
            return "", ""
        text = "All events" if day >= self._whole_from else "Errors and ignored"
        return text, f"/events/{self.folder_of[environment]}/{iso_day(day)}.csv"

    def remark(self, environment: str, period: Period | None = None) -> Remark:
        """Says what the site holds of a period, or of all its days."""
        days = period.days if period else self._days
        first, last = days[0], days[-1]
        if first >= self._whole_from:
            gaps = "" if len(days) == last - first + 1 else ", on the days of its periods"
            return Remark(f"This site holds every stored event of {span(first, last)}{gaps}.", site_only=True)
        end = min(last, self._whole_from - 1)
        whole = f"every event from {full_day(self._whole_from)} on; and for" if last > end else "for"
        command = ["tallybook", "events", f"--environment={mask(environment)}"]
        command += ["--from", iso_day(max(first, end - MOST_DAYS + 1)), "--to", iso_day(end)]
        return Remark(
            f"To stay within {self._most_events:,} events, this site holds {whole} {span(first, end)} only errors and "
            "ignored events. This command gives the rest:",
            shlex.join(command),
            site_only=True,
        )

    def ledgers(self) -> Iterator[Ledger]:
        for environment in self._facts:
            for days in self._runs_of_days(environment):
                yield Ledger(f"events/{self.folder_of[environment]}", partial(self._batches, environment, days))

    def _runs_of_days(self, environment: str) -> Iterator[range]:
        """Yields the days that are written together: enough of them to be worth a step, and of one kind."""
        start, rows = self._days[0], 0
        for day, following in zip(self._days, [*self._days[1:], 0], strict=True):
            rows += self._rows_held(environment, day)
            if rows >= _ROWS_A_LEDGER or following != day + 1 or following == self._whole_from:
                if rows:
                    yield range(start, day + 1)
                start, rows = following, 0

    def _batches(self, environment: str, days: range) -> Iterator[LedgerBatch]:
        facts = self._facts[environment]
        store, line = facts.store, facts.line
        if days.start >= self._whole_from:
            tables: Iterator[pa.Table | None] = (
                store.events(instants) for instants in store.slices(line.instants(days))
            )
        else:
            tables = _gathered(facts.notable(days))
        for events in tables:
            if events is not None:
                rows = listed(events, store.names, line.zone)
                days_held = line.days_of(events["time"].to_numpy())
                yield LedgerBatch(days_held, rows.rename_columns(self._headers), _trace(rows, environment))


def _gathered(tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    pending: list[pa.Table] = []
    for table in tables:
        pending.append(table)
        if sum(map(len, pending)) >= 2 * _ROWS_A_LEDGER:
            yield pa.concat_tables(pending)
            pending = []
    if pending:
        yield pa.concat_tables(pending)


def _trace(rows: pa.Table, environment: str) -> pa.Table:
    trace = pa.table(
        {
            "key": rows["key"],
            "time": rows["localTime"].cast(pa.int64()),
            "took": rows["took"],
            "environment": pa.repeat(environment, len(rows)),
            **{name: rows[name] for name in ("flow", "step", "type", "code", "message")},
        }
    )
    return trace.filter(pc.not_equal(trace["key"], ""))
