"""The flow events of one environment and period: cards and tabs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from generator.periods import Day, Period
from generator.reports.daily import Daily, Total
from generator.reports.finding import Finding
from generator.reports.flow_events import findings, tables
from generator.reports.flow_events.coverage import NOT_DOWNLOADED, PRESUMED, Cover, gaps, gaps_text
from generator.reports.flow_events.daily import daily_figures, type_column
from generator.reports.flow_events.figures import Figures
from generator.reports.flow_events.retention import Retention
from generator.reports.flow_events.store import PRODUCTION
from generator.reports.frames import daily_chart, during, number
from generator.reports.parts import Card, Chart, Headline, Remark, Tab, Table, TraceSearch
from generator.reports.report import Report, Section
from generator.reports.watch.findings import findings_of
from generator.reports.watch.watchlist import Watchlist
from generator.subjects.subject import Subject
from generator.subjects.timeline import Timeline
from generator.tones import Tone
from generator.wording import count, duration, full_day, percent_of, plural, share

_SHOWN_IF_FILLED = ("child", "lacking")
_TYPE_TONES = {"export": Tone.PALE, "lookup": Tone.SOFT, "import": Tone.ACCENT, "ignore": Tone.MUTED, "error": Tone.BAD}


class FlowEventsSection(Section):
    def __init__(
        self, report: Report[Any], period: Period, figures: Figures, retention: Retention, flows: Watchlist
    ) -> None:
        super().__init__(report, period, None)
        self._figures, self._retention, self._flows = figures, retention, flows
        self.environment = environment = figures.facts.store.environment
        self.summary_path += (environment,)
        self.drives_verdict = environment == PRODUCTION
        if not self.drives_verdict:
            self.name, self.title = f"{self.name}_{retention.folder_of[environment]}", f"{self.title}: {environment}"
        self.trace_tab = f"{self.name}-trace"

    @cached_property
    def _gaps(self) -> Mapping[Day, Cover]:
        return gaps(self._figures.coverage, self.report.context.request.as_of.toordinal())

    @cached_property
    def summary(self) -> Mapping[str, Any]:
        figures = self._figures
        return {
            **{name: int(figures.steps[name].to_numpy().sum()) for name in ("events", "errors", "ignored")},
            "runs": figures.run_days["run_id"].nunique(),
            "time_taken_median_ms": figures.time_taken[0],
            "time_taken_p95_ms": figures.time_taken[1],
            "days_not_covered": len(self._gaps),
        }

    @cached_property
    def days_with_data(self) -> int:
        return sum(cover.state != NOT_DOWNLOADED for cover in self._figures.coverage.values())

    @property
    def stored_days(self) -> range | None:
        return self._figures.facts.store.stored_days

    @property
    def expects_data(self) -> bool:
        return self.report.stored_days is not None

    @property
    def _attempts(self) -> int:
        return int(self._figures.steps["attempts"].to_numpy().sum())

    @property
    def _error_percent(self) -> float | None:
        return percent_of(self.summary["errors"], self._attempts)

    def newest(self) -> float | None:
        return number(during(self._figures.facts.runs, self.period.days)["last"].max())

    def measures(self) -> Mapping[str, float | None]:
        errors = self.summary["errors"] if self.days_with_data else None
        figures = {"max_event_errors": errors, "max_event_error_percent": self._error_percent}
        limits = self.report.settings.targets.limits
        return {key: self._as_far_as_known(figure, limits.get(key)) for key, figure in figures.items()}

    def _as_far_as_known(self, figure: float | None, limit: float | None) -> float | None:
        """Returns a figure to hold against its limit, or None if that is not known.

        Days that are not covered may hide errors, so a figure without them can miss a limit but not meet it.
        """
        is_missed = figure is not None and limit is not None and figure > limit
        return figure if is_missed or not self._gaps else None

    def all_well(self) -> str:
        errors = self.summary["errors"]
        return f"flows had {plural(errors, 'error')} and no new kind" if errors else "flows had no error"

    @property
    def timelines(self) -> list[Timeline]:
        return self._flows.timelines(self.period) if self.drives_verdict else []

    def tables_of(self, subject: Subject) -> list[Table]:
        own = ("flow_id", subject.key)
        return [tables.CAUSES.of(self._figures.causes, own), tables.BY_STEP.of(self._figures.by_step, own)]

    def ended_matters(self) -> Iterator[str]:
        return findings.ended_matters(self._figures)

    def findings(self) -> Iterator[Finding]:
        flows = {timeline.subject.key: timeline.subject for timeline in self.timelines}
        if self.summary["errors"]:
            new_errors = findings.new_reasons(self._figures, self.period, self.name)
            yield from (replace(finding, subject=flows.get(finding.topic)) for finding in new_errors)
        yield from (finding for timeline in self.timelines for finding in findings_of(timeline, self.period.days))
        if self.days_with_data:
            yield from findings.not_downloaded(self._gaps, self._figures.facts.store.names, self.name)

    @cached_property
    def daily(self) -> Daily:
        return daily_figures(self._figures, self._gaps)

    def cards(self) -> list[Card]:
        figures, covers = self.summary, self._figures.coverage.values()
        presumed = sum(cover.state == PRESUMED for cover in covers)
        return [
            Card(
                "Events",
                count(figures["events"]),
                "One for each record and step, so events are not records. Overlapping downloads count once.",
                "one per record and step",
                link=self._tab_name(tables.BY_FLOW),
                headline=Headline("Flow events", figures["events"]),
                total=Total("events", note="one per record and step"),
            ),
            Card(
                "Runs",
                count(figures["runs"]),
                "Runs with an event in the period.",
                "of flows",
                link=self._tab_name(tables.RUNS),
                total=Total("runs", note="of flows"),
            ),
            Card(
                "Errors",
                count(figures["errors"]),
                "Events of the type error.",
                f"{share(self._error_percent)} of {plural(self._attempts, 'event')}" if self._attempts else "",
                Tone.BAD if figures["errors"] else Tone.PLAIN,
                self._tab_name(tables.CAUSES),
                Headline("Flow errors", figures["errors"], better=-1),
                Total("errors", note="{errors/attempts} of {attempts:event}", tones={"errors": Tone.BAD}),
            ),
            Card(
                "Ignored",
                count(figures["ignored"]),
                "Records that a step left alone on purpose.",
                "not failures",
                total=Total("ignored", note="not failures"),
            ),
            Card(
                "Median time",
                duration(figures["time_taken_median_ms"]),
                "The median time that a step took over one record.",
                f"95% within {duration(figures['time_taken_p95_ms'])}" if figures["events"] else "",
                link=self._tab_name(tables.BY_STEP),
            ),
            Card(
                "Days covered",
                count(sum(cover.is_whole for cover in covers)),
                "Days that the stored reports cover in full. Of a download with no record, that is only presumed.",
                f"of {plural(len(covers), 'day')}" + (f", {count(presumed)} presumed" if presumed else ""),
                Tone.WARN if self._gaps else Tone.PLAIN,
                self._tab_name(tables.REPORTS),
                total=Total("covered", note="of {days:day}[, {presumed} presumed]", tones={"gaps": Tone.WARN}),
            ),
        ]

    def tabs(self) -> list[Tab]:
        figures = self._figures
        held = self._retention.remark(self.environment, self.period)
        downloads = [self._retention.download(self.environment, day) for day in figures.by_day["day"]]
        by_day = figures.by_day.assign(
            download=[text for text, _ in downloads], download_link=[to for _, to in downloads]
        )
        errors = self._table(tables.ERRORS, figures.errors)
        if self.summary["errors"] > len(errors.rows):
            latest = f"These are the latest {len(errors.rows):,} of {self.summary['errors']:,}."
            errors = replace(errors, note=f"{latest} The CSV files under By day hold them all.", days=None)
        gap_remarks = [Remark(gaps_text(self._gaps, figures.facts.store.names), tone=Tone.WARN)] if self._gaps else []
        return [
            Tab(self.name, "By day", [*gap_remarks, self._chart(), self._table(tables.BY_DAY, by_day), held]),
            self._tab("By flow", tables.BY_FLOW, figures.by_flow),
            self._tab("By step", tables.BY_STEP, figures.by_step),
            self._tab("Runs", tables.RUNS, figures.runs),
            self._tab("Error reasons", tables.CAUSES, figures.causes),
            Tab(errors.name, "Errors", [errors]),
            Tab(
                self.trace_tab,
                "Trace a record",
                [TraceSearch(self.environment), self._retention.remark(self.environment)],
            ),
            Tab(
                self._tab_name(tables.REPORTS),
                "Stored reports",
                [*gap_remarks, self._table(tables.REPORTS, figures.reports)],
            ),
        ]

    def _tab_name(self, table: Table) -> str:
        return f"{self.name}-{table.name}".removesuffix("-")

    def _table(self, table: Table, rows: pd.DataFrame) -> Table:
        blank = [key for key in _SHOWN_IF_FILLED if key in rows and (rows[key] == "").all()]
        columns = tuple(column for column in table.columns if column.key not in blank)
        return replace(table, name=self._tab_name(table), columns=columns, rows=rows)

    def _tab(self, title: str, table: Table, rows: pd.DataFrame) -> Tab:
        return Tab(self._tab_name(table), title, [self._table(table, rows)])

    def _chart(self) -> Chart:
        by_type: dict[str, dict[int, int]] = {kind: {} for kind in _TYPE_TONES}
        totals = self._figures.steps.groupby(["type", "day"])["events"].sum()
        for (kind, day), events in zip(totals.index, totals.tolist(), strict=True):
            by_type.setdefault(kind, {})[day] = events
        series = [
            (kind.capitalize() if kind in _TYPE_TONES else kind, _TYPE_TONES.get(kind, Tone.FAINT), by_day)
            for kind, by_day in by_type.items()
        ]
        chart = daily_chart("Events a day, by type", self.period.days, series, list(map(type_column, by_type)))
        covers = self._figures.coverage.items()
        return replace(
            chart, unknown={full_day(day): cover.state.capitalize() for day, cover in covers if not cover.is_whole}
        )
