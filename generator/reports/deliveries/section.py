"""The delivery history of one period and system: its cards and tabs."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from generator.periods import Day, Period
from generator.records.items import (
    FAILED,
    HELD_BACK,
    NO_DATA,
    STATUSES,
    Counts,
    DailyReport,
    Status,
    total,
)
from generator.reports.deliveries import tables
from generator.reports.deliveries.figures import Figures
from generator.reports.deliveries.findings import feed_findings
from generator.reports.deliveries.history import History
from generator.reports.frames import daily_chart, in_scope, of_system
from generator.reports.parts import Calendar, CalendarRow, Card, Chart, Finding, Headline, Tab, filtered
from generator.reports.report import Report, Section
from generator.tones import Tone
from generator.wording import count, rounded_percent, share, span


class DeliveriesSection(Section):
    def __init__(
        self,
        report: Report[Any],
        period: Period,
        system: str | None,
        histories: Sequence[History],
        figures: Figures,
        calendar_row: Callable[[History], CalendarRow],
    ) -> None:
        super().__init__(report, period, system)
        self._histories, self._figures, self._calendar_row = histories, figures, calendar_row

    @cached_property
    def _reports(self) -> list[DailyReport]:
        return [report for history in self._histories for report in history.in_period]

    @cached_property
    def _counts(self) -> Counts:
        return total([report.counts for report in self._reports])

    @cached_property
    def summary(self) -> Mapping[str, Any]:
        counts, reports = self._counts, self._reports
        return {
            "report_days": len(reports),
            "items": sum(counts),
            "expected": counts.expected,
            **counts._asdict(),
            "sent_percent": None if counts.percent is None else rounded_percent(counts.percent, 2),
            "days_all_sent": sum(0 < report.counts.sent == report.counts.expected for report in reports),
            "cutoff_checked": sum(report.cutoff is not None for report in reports),
            "cutoff_missed": sum(report.missed_cutoff for report in reports),
        }

    @cached_property
    def days_with_data(self) -> int:
        return len({report.day for report in self._reports})

    @property
    def expects_data(self) -> bool:
        """Once a feed has reported, its silence is judged by its own weekdays and holidays instead."""
        is_known = bool(self._histories) or self.stored_days is not None
        return is_known and not self._has_reported

    @property
    def _has_reported(self) -> bool:
        return any(history.reports for history in self._histories)

    def newest(self) -> float | None:
        return max((report.newest or 0 for report in self._reports), default=0) or None

    def findings(self) -> Iterator[Finding]:
        return (finding for history in self._histories if self._has_reported for finding in feed_findings(history))

    def measures(self) -> Mapping[str, float | None]:
        if not self._histories and not self.stored_days:
            return {}  # An empty folder, as `init` leaves it: no feed is known that could be silent.
        return {
            "min_sent_percent": self._counts.percent,
            "max_cutoff_missed": self.summary["cutoff_missed"] if self.summary["cutoff_checked"] else None,
            "max_silent_days": max((len(history.silence) for history in self._histories), default=None),
        }

    def all_well(self) -> str:
        counts = self._counts
        if counts.short:
            return f"{count(counts.sent)} of {count(counts.expected)} items were sent and none of the rest is overdue"
        return f"all {count(counts.expected)} expected items were sent" if counts.expected else "no item was expected"

    def cards(self) -> list[Card]:
        figures, counts = self.summary, self._counts
        checked, missed = figures["cutoff_checked"], figures["cutoff_missed"]
        return [
            Card(
                "Report days",
                count(figures["report_days"]),
                "The daily reports stored for the period: one for each report and day.",
                span(self.period.days[0], self.period.days[-1]),
                link=tables.BY_DAY.name,
            ),
            Card(
                "Items sent",
                share(counts.percent),
                "Items sent, of those expected. Every item is expected unless it is marked not available.",
                f"{count(counts.sent)} of {count(counts.expected)} expected",
                Tone.PLAIN if not counts.expected else Tone.WARN if counts.short else Tone.GOOD,
                tables.NOT_SENT.name,
                Headline("Items sent", counts.percent, better=1, is_share=True),
            ),
            Card(
                "Days all sent",
                count(figures["days_all_sent"]),
                "Report days on which something was expected and all of it was sent.",
                f"of {count(figures['report_days'])} report days",
                link=tables.BY_DAY.name,
            ),
            *map(self._fault_card, (FAILED, NO_DATA, HELD_BACK)),
            Card(
                "Cutoff missed",
                count(missed),
                "Report days on which the cutoff check found something not sent, even if it was sent later.",
                f"of {count(checked)} checked",
                Tone.BAD if missed else Tone.PLAIN,
                filtered(tables.BY_DAY.name, cutoff="missed"),
                Headline("Cutoffs missed", missed, better=-1),
            ),
        ]

    def _fault_card(self, status: Status) -> Card:
        number = self.summary[status.key]
        return Card(
            status.text.capitalize(),
            count(number),
            status.help,
            "item" if number == 1 else "items",
            status.tone if number else Tone.PLAIN,
            filtered(tables.NOT_SENT.name, status=status.text),
            Headline("Items failed", number, better=-1) if status is FAILED else None,
        )

    def calendar(self) -> Calendar:
        notes = self.report.context.notes_on(self.period.days, self.system)
        noted = frozenset(day for day in self.period.days if any(day in note.days for note in notes))
        return Calendar(self.period.days, [self._calendar_row(history) for history in self._histories], noted)

    def tabs(self) -> list[Tab]:
        figures, own = self._figures, of_system(self.system)
        not_sent = tables.NOT_SENT.of(figures.not_sent, own)
        return [
            Tab(self.name, "Calendar", [replace(self.calendar(), drill_down=not_sent)]),
            Tab(tables.BY_DAY.name, "By day", [self._chart(), tables.BY_DAY.of(figures.by_day, own)]),
            Tab(tables.BY_GROUP.name, "By group", [tables.BY_GROUP.of(figures.by_group, own)]),
            Tab(tables.NOT_SENT.name, "Not sent", [not_sent]),
            Tab(tables.PROBLEM_ITEMS.name, "Problem items", [tables.PROBLEM_ITEMS.of(figures.problem_items, own)]),
            Tab(tables.REASONS.name, "Reasons", [tables.REASONS.of(figures.reasons, in_scope(self.system))]),
            Tab(tables.SEND_TIMES.name, "Send times", [tables.SEND_TIMES.of(figures.send_times, own)]),
        ]

    def _chart(self) -> Chart:
        by_status: list[Counter[Day]] = [Counter() for _ in STATUSES]
        for report in self._reports:
            for by_day, number in zip(by_status, report.counts, strict=True):
                by_day[report.day] += number
        series = [
            (status.text.capitalize(), status.tone, by_day) for status, by_day in zip(STATUSES, by_status, strict=True)
        ]
        return daily_chart("Items a day, by status", self.period.days, series)
