"""The flow events of one environment and period, as frames."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from generator.periods import Day, overlap
from generator.reports.flow_events.coverage import NOT_DOWNLOADED, Cover, coverage, flows_text, time_range
from generator.reports.flow_events.days import FLOW
from generator.reports.flow_events.facts import CAUSE, STEP, Facts
from generator.reports.flow_events.store import PRODUCTION, StoredReport
from generator.reports.frames import aggregated, during, each_of, frame_of, naturally
from generator.reports.links import from_pattern
from generator.subjects.subject import Subject
from generator.wording import listing, local

MOST_ERRORS_LISTED = 100_000
_COUNTS = ["events", "attempts", "errors", "ignored"]
_LISTED = [
    *("time", "key", "run_id", "flow_id", "export_id", "import_id", "connection_id", "source", "code"),
    *("classification", "message", "origin_url", "destination_url", "report"),
]


class _ReportRow(NamedTuple):
    file: str
    integrations: str
    flows: str
    first: int | None
    last: int | None
    rows: int
    status: str
    completed: int | None
    first_day: Day
    last_day: Day


@dataclass(frozen=True)
class Figures:
    """The facts of one period, summed in the ways that its tables show."""

    facts: Facts
    days: range
    look_back: range
    """The days, these among them, whose reports show which flows to expect."""

    @cached_property
    def steps(self) -> pd.DataFrame:
        return during(self.facts.steps, self.days)

    @cached_property
    def coverage(self) -> Mapping[Day, Cover]:
        return coverage(self.facts.store, self.facts.line, self.days, self.look_back)

    @cached_property
    def run_days(self) -> pd.DataFrame:
        """Each run's part of each day."""
        rows = during(self.facts.runs, self.days)
        return rows[rows["run_id"] != ""]

    @cached_property
    def time_taken(self) -> tuple[float | None, float | None]:
        return self.facts.percentiles(self.steps.index.to_numpy())

    @cached_property
    def by_day(self) -> pd.DataFrame:
        table = self.steps.groupby("day")[_COUNTS].sum()
        table["runs"] = self.run_days.groupby("day")["run_id"].nunique().reindex(table.index, fill_value=0)
        table = table.reindex(self.days[::-1], fill_value=0).astype("float64")
        covers = [self.coverage[day] for day in table.index]
        states = pd.Series([cover.state for cover in covers], table.index, dtype="str")
        lacking = [flows_text(cover.lacking, self.facts.store.names) for cover in covers]
        table.loc[states == NOT_DOWNLOADED] = np.nan  # Not known, which is not zero.
        return _with_share(table).assign(coverage=states, lacking=lacking).reset_index(names="day")

    @cached_property
    def by_flow(self) -> pd.DataFrame:
        table = self.steps.groupby("flow_id")[_COUNTS].sum()
        table["runs"] = self.run_days.groupby("flow_id")["run_id"].nunique().reindex(table.index, fill_value=0)
        table["last"] = during(self.facts.runs, self.days).groupby("flow_id")["last"].max()
        table = self.with_flow(_with_share(table).reset_index())
        return table.sort_values(["integration", "child", "flow"], key=naturally)

    @cached_property
    def by_step(self) -> pd.DataFrame:
        grouped = self.steps.groupby(STEP)
        table = grouped[_COUNTS].sum()
        rows, places = self.steps.index.to_numpy(), grouped.indices
        times = np.array([self.facts.percentiles(rows[places[key]]) for key in table.index], float).reshape(-1, 2)
        table = _with_share(table).assign(median=times[:, 0], p95=times[:, 1]).reset_index()
        table["position"] = pd.to_numeric(table["position"], errors="coerce")
        return self._with_step(self.with_flow(table)).sort_values(["integration", "child", "flow", "position", "step"])

    @property
    def runs(self) -> pd.DataFrame:
        grouped = self.run_days.sort_values("flow_id", kind="stable").groupby("run_id")
        table = grouped[["events", "errors", "ignored"]].sum()
        table = table.assign(
            flow_id=grouped["flow_id"].last(),
            first=grouped["first"].min(),
            last=grouped["last"].max(),
            day=grouped["day"].min(),
            last_day=grouped["day"].max(),
        )
        table = self.with_flow(table.assign(lasted=table["last"] - table["first"]).reset_index())
        return table.sort_values("first", ascending=False, kind="stable")

    @cached_property
    def causes(self) -> pd.DataFrame:
        grouped = during(self.facts.causes, self.days).groupby([*CAUSE, "flow_id"])
        table = aggregated(
            grouped, errors=("errors", "sum"), first=("first", "min"), last=("last", "max"), message=("message", "last")
        )
        return self.with_flow(table.reset_index()).sort_values("errors", ascending=False, kind="stable")

    @property
    def errors(self) -> pd.DataFrame:
        """The latest `MOST_ERRORS_LISTED`."""
        tables: list[pa.Table] = []
        for notable in self.facts.notable(self.days, newest_first=True):
            places = pc.indices_nonzero(pc.equal(notable["type"], "error")).to_numpy()
            tables.append(notable.select(_LISTED).take(places[::-1]))
            if sum(map(len, tables)) >= MOST_ERRORS_LISTED:
                break
        empty = pa.table(dict.fromkeys(_LISTED, pa.array([], pa.string())))
        table: pd.DataFrame = pa.concat_tables(tables or [empty])[:MOST_ERRORS_LISTED].to_pandas()
        store = self.facts.store
        return self._with_step(self.with_flow(table)).assign(
            day=self.facts.line.day_of_each(table["time"].to_numpy("int64")[::-1])[::-1],
            file=each_of(table["report"], lambda number: store.reports[int(number)].file),
            connection=each_of(table["connection_id"], store.names.name),
            connection_link=_links(table["connection_id"], self.facts.platform.connection_page),
            record=table["origin_url"].where(table["origin_url"] != "", table["destination_url"]),
        )

    @cached_property
    def reports(self) -> pd.DataFrame:
        period = self.facts.line.instants(self.days)
        rows = [
            self._report_row(report, span)
            for report in self.facts.store.reports
            if (span := time_range(report)) and overlap(span, period)
        ]
        return frame_of(_ReportRow, rows).sort_values("first", ascending=False, kind="stable")

    def _report_row(self, report: StoredReport, span: range) -> _ReportRow:
        names, download = self.facts.store.names, report.download
        if download:
            flows, status = set(download.flow_ids), download.status
        else:
            flows, status = self.facts.store.flows_in(report.pieces), ""
        return _ReportRow(
            report.file,
            listing(sorted(set(map(names.integration, flows))), len(flows)),
            listing(sorted(map(names.flow, flows)), len(flows)),
            span.start,
            span.stop if download else span.stop - 1,
            sum(piece.rows for piece in report.pieces),
            status if report.is_whole or (download and not download.is_whole) else "not read in full",
            download.completed if download else None,
            *(local(instant, self.facts.line.zone).toordinal() for instant in (span.start, span.stop - 1)),
        )

    def with_flow(self, table: pd.DataFrame) -> pd.DataFrame:
        names, ids = self.facts.store.names, table["flow_id"]
        return table.assign(
            integration=each_of(ids, names.integration),
            child=each_of(ids, names.child),
            flow=each_of(ids, names.flow),
            flow_link=each_of(ids, lambda flow: self._flow_links.get(flow, "")),
        )

    @cached_property
    def _flow_links(self) -> dict[str, str]:
        """Only the flows of production have pages."""
        store = self.facts.store
        flows = (
            self.steps.loc[self.steps["attempts"] > 0, "flow_id"].unique() if store.environment == PRODUCTION else ()
        )
        return {flow: Subject(FLOW, "", flow, store.names.flow(flow)).link for flow in flows}

    def _with_step(self, table: pd.DataFrame) -> pd.DataFrame:
        imports, exports = table["import_id"], table["export_id"]
        is_import, platform = imports != "", self.facts.platform
        return table.assign(
            step=each_of(imports.where(is_import, exports), self.facts.store.names.name),
            step_link=_links(imports, platform.import_page).where(is_import, _links(exports, platform.export_page)),
        )


def _links(ids: "pd.Series[str]", page: str) -> "pd.Series[str]":
    return each_of(ids, lambda resource: resource and from_pattern(page, id=resource))


def _with_share(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(share=100 * table["errors"] / table["attempts"])
