"""The executions of one period: cards, tabs and findings."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from generator.periods import Period
from generator.records.runs import COMPLETE, FAILURES, IN_PROGRESS, STATUSES
from generator.reports.daily import Daily, Total, stacked
from generator.reports.executions.figures import FIGURES, Figures
from generator.reports.executions.findings import earlier_run_findings, matters_of, stuck_findings
from generator.reports.executions.tables import HISTORY, Tables
from generator.reports.executions.words import Words, capitalised
from generator.reports.finding import Finding
from generator.reports.frames import daily_chart, number
from generator.reports.links import filtered
from generator.reports.parts import Card, Headline, Tab, Table
from generator.reports.report import Report
from generator.reports.watch.section import WatchedSection
from generator.reports.watch.watchlist import Watchlist
from generator.subjects.subject import Subject
from generator.tones import Tone
from generator.wording import NOTHING, count, duration, percent_of, plural, share

CALENDAR = "executions-calendar"


class ExecutionsSection(WatchedSection):
    def __init__(
        self, report: Report[Any], period: Period, watchlist: Watchlist, figures: Figures, words: Words, tables: Tables
    ) -> None:
        super().__init__(report, period, None, watchlist)
        self._figures, self._words, self._tables = figures, words, tables

    @cached_property
    def summary(self) -> Mapping[str, Any]:
        rows = self._figures.executions
        took = number(rows["took"].dropna().median()) if rows["took"].count() else None
        return {
            **{name: int(rows[name].to_numpy().sum()) for name in ("executions", *FIGURES, "failed")},
            **{name: int(rows[name].sum()) for name in ("tasks", "tasks_failed")},
            "stuck": len(self._figures.stuck),
            "missed_runs": self.tally.missed,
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
        rows = self._unplanned(self._figures.executions)
        complete, running, failed = (int(rows[name].sum()) for name in ("complete", "in_progress", "failed"))
        return {
            **super().measures(),
            "min_complete_percent": percent_of(complete, len(rows) - running),
            "max_executions_failed": failed if self.days_with_data else None,
            "max_missed_runs": self.tally.missed if any(each.has_schedule for each in self.timelines) else None,
            "max_executions_stuck": len(self._unplanned(self._figures.stuck)) if self.days_with_data else None,
        }

    def _unplanned(self, runs: pd.DataFrame) -> pd.DataFrame:
        planned = [(each.subject.key, day) for each in self.timelines for day in each.planned]
        return runs[~pd.MultiIndex.from_frame(runs[["job", "slot_day"]]).isin(planned)] if planned else runs

    def all_well(self) -> str:
        running = self.tally.pending
        return f"no execution failed, with {count(running)} still in progress" if running else "no execution failed"

    @cached_property
    def daily(self) -> Daily:
        rows = self._figures.executions
        counts = rows[["day", "job", "executions", "failed", "retries", "tasks", "tasks_failed", *FIGURES]].assign(
            errors=rows["failed"] & ~rows["timeout"],
            finished=~rows["in_progress"],
            rest=rows["not_execute"] | rows["other"],
            stuck=rows.index.isin(self._figures.stuck.index),
        )
        due = self.daily_tallies()[["day", "name", "due_days", "missed"]].rename(columns={"name": "job"})
        by_day = stacked(counts, due).groupby(["day", "job"]).sum().reset_index()
        return Daily(by_day, "executions", {"job": capitalised(self._words.job)})

    def cards(self) -> list[Card]:
        figures = self.summary
        errors, took = figures["failed"] - figures["timeout"], figures["took_median_s"]
        is_scheduled = any(each.has_schedule for each in self.timelines)
        return [
            Card(
                f"{capitalised(self._words.run)}s",
                count(figures["executions"]),
                "Each counts once, on the day it was created.",
                self._about_tasks(),
                total=Total("executions", note=f"[with {{tasks:{self._words.task}}}, {{tasks_failed}} failed|created]"),
            ),
            Card(
                "Complete",
                share(self._percent_complete),
                "Executions that finished with no error and in time, of all that finished.",
                f"{count(figures['complete'])} of {count(figures['executions'] - figures['in_progress'])} finished",
                Tone.WARN if figures["failed"] else Tone.GOOD if figures["complete"] else Tone.PLAIN,
                filtered(HISTORY, status=COMPLETE),
                Headline("Executions complete", self._percent_complete, better=1, is_share=True),
                Total(
                    "complete",
                    "finished",
                    "{complete} of {finished} finished",
                    {"failed": Tone.WARN, "complete": Tone.GOOD},
                ),
            ),
            Card(
                "Errors",
                count(errors),
                "Executions that ended in Execution Error, Complete with Error or System Error.",
                "ended in an error",
                Tone.BAD if errors else Tone.PLAIN,
                filtered(HISTORY, status=FAILURES[1:]),
                total=Total("errors", note="ended in an error", tones={"errors": Tone.BAD}),
            ),
            Card(
                "Timeout",
                count(figures["timeout"]),
                "Executions in which a task ran past its time limit.",
                "ran too long",
                Tone.HELD if figures["timeout"] else Tone.PLAIN,
                filtered(HISTORY, status="Timeout"),
                total=Total("timeout", note="ran too long", tones={"timeout": Tone.HELD}),
            ),
            Card(
                "In progress",
                count(figures["in_progress"]),
                "Executions with no finished record. One is stuck after an hour, or stuck_after_minutes in site.toml.",
                f"{count(figures['stuck'])} stuck",
                Tone.WARN if figures["stuck"] else Tone.PLAIN,
                filtered(HISTORY, status=IN_PROGRESS),
                total=Total("in_progress", note="{stuck} stuck", tones={"stuck": Tone.WARN}),
            ),
            Card(
                "Missed",
                count(figures["missed_runs"]) if is_scheduled else NOTHING,
                "Runs that were due, by a declared schedule or an inferred one, and never started.",
                "due, and never run" if is_scheduled else "no schedule is known",
                Tone.BAD if figures["missed_runs"] else Tone.PLAIN,
                CALENDAR,
                total=Total("missed", note="due, and never run", tones={"missed": Tone.BAD}, needs="due_days"),
            ),
            Card(
                "Usually took", duration(took and took * 1000), "The median time from creation to completion.", "median"
            ),
        ]

    def _about_tasks(self) -> str:
        tasks, failed = self.summary["tasks"], self.summary["tasks_failed"]
        return f"with {plural(tasks, self._words.task)}, {count(failed)} failed" if tasks else "created"

    def tabs(self) -> list[Tab]:
        figures, by_day = self._figures, self._figures.by_day
        days = by_day["day"].tolist()
        statuses = STATUSES | {"Other": ("other", Tone.SOFT)}
        series = [
            (status, tone, dict(zip(days, by_day[figure].tolist(), strict=True)))
            for status, (figure, tone) in statuses.items()
        ]
        words, tables = self._words, self._tables
        columns = [figure for figure, _ in statuses.values()]
        chart = daily_chart(f"{capitalised(words.run)}s a day, by status", self.period.days, series, columns)
        slower = [tables.slower.of(figures.slower)] if len(figures.slower) else []
        return [
            Tab(self.name, "History", [tables.history.of(figures.executions)]),
            Tab(CALENDAR, "Calendar", [self.calendar()]),
            Tab(tables.by_day.name, "By day", [chart, tables.by_day.of(by_day)]),
            Tab(tables.by_job.name, f"By {words.job}", [tables.by_job.of(figures.by_job)]),
            Tab(tables.by_task.name, f"By {words.task}", [*slower, tables.by_task.of(figures.by_task)]),
            Tab(tables.reasons.name, "Reasons", [tables.reasons.of(figures.reasons)]),
        ]

    def tables_of(self, subject: Subject) -> list[Table]:
        figures, own = self._figures, ("job", subject.key)
        return [self._tables.by_task.of(figures.by_task, own), self._tables.reasons.of(figures.reasons_by_job, own)]

    def ended_matters(self) -> list[str]:
        runs = self._figures.everything
        return matters_of(runs[runs["status"] != IN_PROGRESS])

    def findings(self) -> Iterator[Finding]:
        stuck, days = self._unplanned(self._figures.stuck), self.period.days
        yield from stuck_findings(stuck, self.timelines, days)
        yield from earlier_run_findings(self._figures.everything, self.timelines, days, self.report.settings.zone)
        yield from super().findings()
