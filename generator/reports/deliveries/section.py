"""The delivery history of one period and system: its cards and tabs."""

from collections import Counter
from collections.abc import Mapping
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
    Feed,
    Status,
    total,
)
from generator.reports.daily import Daily, Total, stacked
from generator.reports.deliveries import tables
from generator.reports.deliveries.figures import Figures
from generator.reports.frames import daily_chart, in_scope, of_system
from generator.reports.links import filtered
from generator.reports.parts import Card, Chart, Headline, Tab, Table
from generator.reports.report import Report
from generator.reports.watch.section import WatchedSection
from generator.reports.watch.watchlist import Watchlist
from generator.subjects.subject import Subject
from generator.tones import Tone
from generator.wording import NOTHING, count, plural, rounded_percent, share, span_of


class DeliveriesSection(WatchedSection):
    def __init__(
        self,
        report: Report[Any],
        period: Period,
        system: str | None,
        watchlist: Watchlist,
        reports_of: Mapping[Feed, Mapping[Day, DailyReport]],
        figures: Figures,
    ) -> None:
        super().__init__(report, period, system, watchlist)
        self._reports_of, self._figures = reports_of, figures

    @cached_property
    def _reports(self) -> list[DailyReport]:
        stored = (self._reports_of.get(Feed(each.subject.system, each.subject.key), {}) for each in self.timelines)
        return [report for own in stored for day, report in own.items() if day in self.period.days]

    @cached_property
    def _counts(self) -> Counts:
        return total([report.counts for report in self._reports])

    @cached_property
    def summary(self) -> Mapping[str, Any]:
        counts, reports, tally = self._counts, self._reports, self.tally
        return {
            "report_days": len(reports),
            "items": sum(counts),
            "expected": counts.expected,
            **counts._asdict(),
            "sent_percent": _rounded(counts.percent),
            "days_all_sent": sum(0 < report.counts.sent == report.counts.expected for report in reports),
            "cutoff_checked": sum(report.cutoff is not None for report in reports),
            "cutoff_missed": sum(report.missed_cutoff for report in reports),
            "due_days": tally.due_days,
            "missing_days": tally.missing_days,
            "unreported": tally.unreported,
            "delivered_percent": _rounded(tally.delivered_percent),
            "on_time_days": tally.on_time_days,
            "on_time_percent": _rounded(tally.on_time_percent),
        }

    @cached_property
    def days_with_data(self) -> int:
        return len({report.day for report in self._reports})

    def newest(self) -> float | None:
        return max((report.newest or 0 for report in self._reports), default=0) or None

    def measures(self) -> Mapping[str, float | None]:
        if not (shared := super().measures()):
            return {}
        return {
            "min_sent_percent": self.tally.delivered_percent,
            "min_on_time_percent": self.tally.on_time_percent,
            "max_cutoff_missed": self.tally.missed_cutoffs if self.summary["cutoff_checked"] else None,
            **shared,
        }

    def all_well(self) -> str:
        sent, expected = self.tally.good, self.tally.expected
        if sent < expected:
            return f"{count(sent)} of {count(expected)} items were sent and none of the rest is overdue"
        if expected < 2:
            return "the one expected item was sent" if expected else "no item was expected"
        return f"all {count(expected)} expected items were sent"

    @cached_property
    def daily(self) -> Daily:
        tallies = self.daily_tallies()
        of_feeds = tallies[["day", "system", "good", "unreported", "due_days", "on_time_days"]]
        rows = stacked(*self._figures.daily, of_feeds.assign(due=tallies["expected"] + tallies["unreported"]))
        return Daily(rows, "report_days")

    def cards(self) -> list[Card]:
        figures, counts, tally = self.summary, self._counts, self.tally
        checked, missed = figures["cutoff_checked"], figures["cutoff_missed"]
        return [
            Card(
                "Report days",
                count(figures["report_days"]),
                "The daily reports stored for the period: one for each report and day.",
                span_of(self.period.days),
                link=tables.BY_DAY.name,
                total=Total("report_days", note="{span}"),
            ),
            Card(
                "Items sent",
                share(counts.percent),
                "Items sent, of those expected. Every item is expected unless it is marked not available.",
                f"{count(counts.sent)} of {count(counts.expected)} expected",
                Tone.PLAIN if not counts.expected else Tone.WARN if counts.short else Tone.GOOD,
                tables.NOT_SENT.name,
                total=Total(
                    "sent", "expected", "{sent} of {expected} expected", {"short": Tone.WARN, "sent": Tone.GOOD}
                ),
            ),
            Card(
                "Delivered",
                share(tally.delivered_percent),
                "Items sent, of those expected and those that were due and never reported. A missing day counts the "
                "feed's usual number of items. Planned days are left out.",
                f"{count(tally.unreported)} never reported",
                Tone.BAD if tally.unreported else Tone.PLAIN,
                self.name,
                Headline("Items delivered", tally.delivered_percent, better=1, is_share=True, key="items_sent"),
                Total("good", "due", "{unreported} never reported", {"unreported": Tone.BAD}),
            ),
            Card(
                "On time",
                share(tally.on_time_percent),
                "Due days on which everything was sent, by the time that site.toml sets if it sets one, and no cutoff "
                "was missed. Planned days are left out.",
                f"{count(tally.on_time_days)} of {plural(tally.due_days, 'due day')}",
                link=self.name,
                headline=Headline("Days on time", tally.on_time_percent, better=1, is_share=True),
                total=Total("on_time_days", "due_days", "{on_time_days} of {due_days:due day}"),
            ),
            Card(
                "Days all sent",
                count(figures["days_all_sent"]),
                "Report days on which something was expected and all of it was sent.",
                f"of {plural(figures['report_days'], 'report day')}",
                link=filtered(tables.BY_DAY.name, share=share(100)),
                total=Total("days_all_sent", note="of {report_days:report day}"),
            ),
            *map(self._fault_card, (FAILED, NO_DATA, HELD_BACK)),
            Card(
                "Cutoff missed",
                count(missed) if checked else NOTHING,
                "Report days on which the cutoff check found something not sent, even if it was sent later.",
                f"of {count(checked)} checked" if checked else "not checked",
                Tone.BAD if missed else Tone.PLAIN,
                filtered(tables.BY_DAY.name, cutoff="missed"),
                Headline("Cutoffs missed", missed, better=-1) if checked else None,
                Total(
                    "cutoff_missed", "", "of {cutoff_checked} checked", {"cutoff_missed": Tone.BAD}, "cutoff_checked"
                ),
            ),
        ]

    def _fault_card(self, status: Status) -> Card:
        number = self.summary[status.key]
        return Card(
            status.text.capitalize(),
            count(number),
            status.help,
            f"of {count(self._counts.expected)}",
            status.tone if number else Tone.PLAIN,
            filtered(tables.NOT_SENT.name, status=status.text),
            Headline("Items failed", number, better=-1) if status is FAILED else None,
            Total(status.key, note="of {expected}", tones={status.key: status.tone}),
        )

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

    def tables_of(self, subject: Subject) -> list[Table]:
        return [
            tables.PROBLEM_ITEMS.of(self._figures.problem_items, ("report", subject.name)),
            tables.REASONS.of(self._figures.reasons_by_feed, ("report", subject.name)),
        ]

    def _chart(self) -> Chart:
        by_status: list[Counter[Day]] = [Counter() for _ in STATUSES]
        for report in self._reports:
            for by_day, number in zip(by_status, report.counts, strict=True):
                by_day[report.day] += number
        series = [
            (status.text.capitalize(), status.tone, by_day) for status, by_day in zip(STATUSES, by_status, strict=True)
        ]
        return daily_chart("Items a day, by status", self.period.days, series, Counts._fields)


def _rounded(percent: float | None) -> float | None:
    return None if percent is None else rounded_percent(percent, 2)
