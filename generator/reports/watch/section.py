"""A section whose report has subjects."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from generator.periods import Period
from generator.reports.finding import Finding
from generator.reports.parts import Calendar
from generator.reports.report import Report, Section
from generator.reports.watch.calendar import MOST_CELLS, calendar_of
from generator.reports.watch.findings import findings_of
from generator.reports.watch.watchlist import Watchlist
from generator.subjects.tally import Tally, total
from generator.subjects.timeline import Timeline


class WatchedSection(Section):
    def __init__(self, report: Report[Any], period: Period, system: str | None, watchlist: Watchlist) -> None:
        super().__init__(report, period, system)
        self._watchlist = watchlist

    @property
    def timelines(self) -> Sequence[Timeline]:
        return self._watchlist.timelines(self.period, self.system)

    @cached_property
    def tally(self) -> Tally:
        return total(timeline.tally(self.period.days) for timeline in self.timelines)

    def daily_tallies(self) -> pd.DataFrame:
        """Returns a row for each subject and day, with its `system`, its `name` and the figures of a `Tally`."""
        rows = [
            (day, each.subject.system, each.subject.name, *tally)
            for each in self.timelines
            for day, tally in each.tallies(self.period.days).items()
        ]
        frame = pd.DataFrame(rows, columns=["day", "system", "name", *Tally._fields])
        return frame.astype(dict.fromkeys(["day", *Tally._fields], "int64") | {"system": "str", "name": "str"})

    @property
    def expects_data(self) -> bool:
        """Where it is known when a subject is due, its own findings say what is missing."""
        is_judged = (each.has_schedule or each.silence or each.is_idle(self.period.days) for each in self.timelines)
        return super().expects_data and not any(is_judged)

    def findings(self) -> Iterator[Finding]:
        return (finding for timeline in self.timelines for finding in findings_of(timeline, self.period.days))

    def measures(self) -> Mapping[str, float | None]:
        if not self.timelines and not self.stored_days:
            return {}  # An empty folder, as `init` leaves it: nothing is known that could be silent.
        return {"max_silent_days": max((len(timeline.silence) for timeline in self.timelines), default=None)}

    def calendar(self) -> Calendar:
        return self.calendar_of(self.period.days, MOST_CELLS // len(self.period.days))

    def calendar_of(self, days: range, most_rows: int) -> Calendar:
        return calendar_of(self, self._watchlist.kind, days, most_rows)
