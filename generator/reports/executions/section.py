"""The executions of one period: cards, tabs and findings."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from generator.periods import Day, Period
from generator.records.runs import COMPLETE, FAILURES, IN_PROGRESS, STATUSES
from generator.reports.executions.figures import FIGURES, Figures
from generator.reports.executions.tables import BY_DAY, BY_TRIGGER, HISTORY, REASONS
from generator.reports.frames import daily_chart, number
from generator.reports.parts import Card, Finding, Headline, Severity, Tab, filtered
from generator.reports.report import Report, Section
from generator.tones import Tone
from generator.wording import count, day_before, duration, excerpt, listing, percent_of, plural, share


class ExecutionsSection(Section):
    def __init__(self, report: Report[Any], period: Period, figures: Figures) -> None:
        super().__init__(report, period, None)
        self._figures = figures

    @cached_property
    def summary(self) -> Mapping[str, Any]:
        rows = self._figures.executions
        took = number(rows["took"].dropna().median()) if rows["took"].count() else None
        return {
            **{name: int(rows[name].to_numpy().sum()) for name in ("executions", *FIGURES, "failed")},
            "stuck": len(self._figures.stuck),
            "took_median_s": None if took is None else took / 1000,
        }

    @cached_property
    def days_with_data(self) -> int:
        return self._figures.executions["day"].nunique()

    @property
    def _percent_complete(self) -> float | None:
        return percent_of(self.summary["complete"], self.summary["executions"] - self.summary["in_progress"])

    def newest(self) -> float | None:
        return number(self._figures.executions["created"].max())

    def measures(self) -> Mapping[str, float | None]:
        return {
            "min_complete_percent": self._percent_complete,
            "max_executions_failed": self.summary["failed"] if self.days_with_data else None,
            "max_executions_stuck": self.summary["stuck"] if self.days_with_data else None,
        }

    def all_well(self) -> str:
        return "no execution failed"

    def cards(self) -> list[Card]:
        figures = self.summary
        errors, took = figures["failed"] - figures["timeout"], figures["took_median_s"]
        return [
            Card(
                "Executions", count(figures["executions"]), "Each id counts once, on the day it was created.", "created"
            ),
            Card(
                "Complete",
                share(self._percent_complete),
                "Executions that finished with no error and in time, of all that finished.",
                f"{count(figures['complete'])} of {count(figures['executions'] - figures['in_progress'])} finished",
                Tone.WARN if figures["failed"] else Tone.GOOD if figures["complete"] else Tone.PLAIN,
                filtered(HISTORY.name, status=COMPLETE),
                Headline("Executions complete", self._percent_complete, better=1, is_share=True),
            ),
            Card(
                "Errors",
                count(errors),
                "Executions that ended in Execution Error, Complete with Error or System Error.",
                "ended in an error",
                Tone.BAD if errors else Tone.PLAIN,
                filtered(HISTORY.name, status=FAILURES[1:]),
            ),
            Card(
                "Timeout",
                count(figures["timeout"]),
                "Executions in which a task ran past its data process's limit.",
                "ran too long",
                Tone.HELD if figures["timeout"] else Tone.PLAIN,
                filtered(HISTORY.name, status="Timeout"),
            ),
            Card(
                "In progress",
                count(figures["in_progress"]),
                "Executions with no finished record. One is stuck after an hour, or stuck_after_minutes in site.toml.",
                f"{count(figures['stuck'])} stuck",
                Tone.WARN if figures["stuck"] else Tone.PLAIN,
                filtered(HISTORY.name, status=IN_PROGRESS),
            ),
            Card(
                "Usually took", duration(took and took * 1000), "The median time from creation to completion.", "median"
            ),
        ]

    def tabs(self) -> list[Tab]:
        figures, by_day = self._figures, self._figures.by_day
        days = by_day["day"].tolist()
        series = [
            (status, tone, dict(zip(days, by_day[figure].tolist(), strict=True)))
            for status, (figure, tone) in (STATUSES | {"Other": ("other", Tone.SOFT)}).items()
        ]
        chart = daily_chart("Executions a day, by status", self.period.days, series)
        return [
            Tab(self.name, "History", [HISTORY.of(figures.executions)]),
            Tab(BY_DAY.name, "By day", [chart, BY_DAY.of(by_day)]),
            Tab(BY_TRIGGER.name, "By trigger", [BY_TRIGGER.of(figures.by_trigger)]),
            Tab(REASONS.name, "Reasons", [REASONS.of(figures.reasons)]),
        ]

    def findings(self) -> Iterator[Finding]:
        if len(stuck := self._figures.stuck):
            oldest = stuck.iloc[-1]
            trigger, since = excerpt(oldest["trigger"], 60), day_before(oldest["day"], self.period.days[-1])
            if len(stuck) == 1:
                headline, link = f"An execution of {trigger} has been stuck in progress since {since}", oldest["link"]
            else:
                headline = f"{count(len(stuck))} executions are stuck in progress, the oldest since {since}"
                link = filtered(HISTORY.name, status=IN_PROGRESS)
            detail = (
                f"No finished record is stored for {excerpt(oldest['id'], 60)}{' and the others' * (len(stuck) > 1)}."
            )
            yield Finding("stuck-executions", Severity.NEEDS_ACTION, headline, link, [detail], len(stuck))
        failures = self._figures.failures
        by_trigger: dict[str, list[tuple[str, int, str]]] = {}
        for trigger, *row in zip(
            *(failures[name].tolist() for name in ("trigger", "status", "day", "message")), strict=True
        ):
            by_trigger.setdefault(trigger, []).append((row[0], row[1], row[2]))
        for trigger, rows in by_trigger.items():
            yield _failures(trigger, rows, self.period.days[-1])


def _failures(trigger: str, rows: list[tuple[str, Day, str]], last: Day) -> Finding:
    statuses = sorted({status for status, _, _ in rows})
    when = f"{'on' if len(rows) == 1 else 'most recently on'} {day_before(rows[0][1], last)}"
    headline = f"{plural(len(rows), 'execution')} of {excerpt(trigger, 60)} did not complete, {when}"
    kinds = listing([f"{sum(row[0] == status for row in rows):,} {excerpt(status, 30)}" for status in statuses], 4)
    message = next((f" Latest error: {excerpt(message)}" for _, _, message in rows if message), "")
    link = filtered(HISTORY.name, trigger=trigger, status=statuses)
    return Finding("failed-executions", Severity.WATCH, headline, link, [f"{kinds}.{message}"], len(rows))
