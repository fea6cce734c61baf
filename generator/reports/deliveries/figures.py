"""The tables of the delivery history, as frames. Each is worked out once for all systems."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from generator.file_names import safe_name
from generator.periods import Day
from generator.reading.times import minutes_into
from generator.records.groups import Group
from generator.records.items import Counts, DailyReport, Feed
from generator.reports.frames import during, each_of, frame_of, scoped
from generator.reports.links import filtered
from generator.reports.reasons import by_reason, reason_of
from generator.wording import iso_day

COUNTS = list(Counts._fields)
NO_GROUP = "(no group)"


def day_link(day: Day, label: str) -> str:
    return f"/days/{iso_day(day)}.html#{safe_name(label)}"


class _DayRow(NamedTuple):
    day: int
    system: str
    report: str
    link: str
    cutoff: str
    resolved: int | None
    updated: int | None
    file: str


class _GroupRow(NamedTuple):
    day: int
    system: str
    report: str
    group_id: str
    group: str
    last_sent: int | None
    finish: int | None
    cutoff: int | None
    missed_cutoff: bool


class _UnsentRow(NamedTuple):
    day: int
    system: str
    report: str
    link: str
    file: str
    group: str
    group_id: str
    id: str
    item: str
    status: str
    message: str
    time: int | None


@dataclass(frozen=True)
class Facts:
    """Every report day that a page can show, in order of day."""

    reports: Sequence[DailyReport]
    label: Callable[[Feed], str]
    group_name: Callable[[str, str, str], str]
    zone: ZoneInfo
    pages: Mapping[str, str]
    """The link to each feed's page, by its label."""

    def linked(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.assign(page=each_of(frame["report"], lambda label: self.pages.get(label, "")))

    def lists(self, items: pd.DataFrame) -> NDArray[np.bool_]:
        """Says of each row whether its feed's report of the day in `latest` has that group and id."""
        is_listed = np.zeros(len(items), bool)
        names = list(zip(items["group_id"].tolist(), items["id"].tolist(), strict=True))
        places = items.groupby(["report", "latest"]).indices
        for report in self.reports:
            if (own := places.get((self.label(report.feed), report.day))) is not None:
                listed = {each[:2] for each in report.packed.names()}
                is_listed[own] = [names[at] in listed for at in own]
        return is_listed

    @cached_property
    def days(self) -> pd.DataFrame:
        rows = [
            _DayRow(
                report.day,
                report.feed.system,
                label := self.label(report.feed),
                day_link(report.day, label),
                "" if report.cutoff is None else "missed" if report.cutoff.missed else "met",
                report.cutoff.resolved if report.cutoff else None,
                report.updated,
                report.file,
            )
            for report in self.reports
        ]
        return _with_counts(self.linked(frame_of(_DayRow, rows)), (report.counts for report in self.reports))

    @cached_property
    def groups(self) -> pd.DataFrame:
        rows = [
            _GroupRow(
                report.day,
                report.feed.system,
                self.label(report.feed),
                group.id,
                self.group_name(report.feed.system, group.id, group.name) or NO_GROUP,
                group.last_sent,
                group.last_sent and minutes_into(report.day, group.last_sent, self.zone),
                report.cutoff.minutes if report.cutoff else None,
                report.missed_cutoff,
            )
            for report in self.reports
            for group in report.groups
        ]
        counts = (group.counts for report in self.reports for group in report.groups)
        return _with_counts(frame_of(_GroupRow, rows), counts)

    @cached_property
    def unsent(self) -> pd.DataFrame:
        rows: list[tuple[object, ...]] = []
        for report in filter(lambda report: report.unsent, self.reports):
            label = self.label(report.feed)
            shared = (report.day, report.feed.system, label, day_link(report.day, label), report.file)
            names = {
                group.id: self.group_name(report.feed.system, group.id, group.name) or NO_GROUP
                for group in report.groups
            }
            rows += [(*shared, names[item.group], *item[:6]) for item in report.unsent]
        frame = self.linked(frame_of(_UnsentRow, rows))
        return frame.assign(reason=each_of(frame["message"], reason_of))


def _with_counts(frame: pd.DataFrame, counts: Iterable[Counts]) -> pd.DataFrame:
    table = np.array(list(counts), dtype="int64").reshape(-1, len(COUNTS))
    columns = dict(zip(COUNTS, table.T, strict=True))
    expected = table.sum(axis=1) - columns["not_available"]
    all_sent = (expected > 0) & (columns["sent"] == expected)
    return _with_share(frame.assign(**columns, items=table.sum(axis=1), expected=expected, all_sent=all_sent))


def _with_share(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(share=100 * frame["sent"] / frame["expected"])


def _newest_first(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.iloc[np.argsort(-frame["day"].to_numpy(), kind="stable")]


_OF_A_REASON = ["system", "report", "day", "status", "reason", "message", "id", "link"]
_GROUP = ["system", "report", "group_id"]


def _group_keys(rows: pd.DataFrame) -> "pd.Series[str]":
    return rows["report"] + "\t" + rows["group_id"]


def _across_midnight(rows: pd.DataFrame) -> "pd.Series[float]":
    """Returns each finish. In a group that only finishes at night, the small hours follow the evening."""
    finish, hours = rows["finish"], rows["finish"] / 60
    parts = rows[_GROUP].assign(
        early=hours.between(0, 6), late=hours.between(18, 24), by_day=hours.between(6, 18, "neither")
    )
    has = parts.groupby(_GROUP).transform("any")
    return finish.mask(parts["early"] & has["late"] & ~has["by_day"], finish + 24 * 60)


@dataclass(frozen=True)
class Figures:
    """The deliveries of one period."""

    facts: Facts
    days: range
    declared: Sequence[tuple[Group, str]]
    """The groups of groups.json, each with the label of its report."""

    @cached_property
    def by_day(self) -> pd.DataFrame:
        return _newest_first(during(self.facts.days, self.days))

    @cached_property
    def not_sent(self) -> pd.DataFrame:
        return _newest_first(during(self.facts.unsent, self.days))

    @property
    def daily(self) -> list[pd.DataFrame]:
        """The figures that add up over days: those of the reports, and those of their groups."""
        reports, groups = self.by_day, during(self.facts.groups, self.days)
        of_reports = reports[["day", "system"]].assign(
            report_days=1,
            days_all_sent=reports["all_sent"],
            cutoff_checked=reports["cutoff"] != "",
            cutoff_missed=reports["cutoff"] == "missed",
        )
        of_groups = groups[["day", "system", *COUNTS, "expected", "all_sent"]].assign(
            group_key=_group_keys(groups), days=1, short=groups["expected"] - groups["sent"]
        )
        return [of_reports, of_groups]

    @cached_property
    def by_group(self) -> pd.DataFrame:
        grouped = during(self.facts.groups, self.days).groupby(_GROUP)
        table = grouped[[*COUNTS, "items", "expected", "all_sent"]].sum()
        table = table.assign(
            group=grouped["group"].last(),
            days=grouped.size(),
            latest=grouped["day"].max(),
            last_sent=grouped["last_sent"].max(),
        ).reset_index()
        table = _with_share(table.assign(per_day=table["items"] / table["days"], group_key=_group_keys(table)))
        present = set(zip(table["system"].tolist(), table["group_id"].tolist(), strict=True))
        silent = [
            {"system": group.system, "report": label, "group": group.name, "days": 0, "all_sent": 0}
            for group, label in self.declared
            if (group.system, group.id) not in present
        ]
        table = pd.concat([table, pd.DataFrame(silent)], ignore_index=True) if silent else table
        return self.facts.linked(table).sort_values(["share", "report", "group"])

    @cached_property
    def send_times(self) -> pd.DataFrame:
        rows = during(self.facts.groups, self.days)
        # A group that was still short on a day whose cutoff was missed never finished at all.
        is_late = (rows["finish"] > rows["cutoff"]) | (rows["missed_cutoff"] & (rows["sent"] < rows["expected"]))
        grouped = rows.assign(late=is_late, finish=_across_midnight(rows)).groupby(_GROUP)
        table = grouped["finish"].agg(["min", "median", "max", "count"]).rename(columns={"count": "size"})
        cutoff, late = grouped["cutoff"].last(), grouped["late"].sum()
        table = table.assign(
            group=grouped["group"].last(),
            cutoff=cutoff,
            margin=(cutoff - table["median"]) * 60_000,
            late=late.where(cutoff.notna() | (late > 0)),
        )
        return self.facts.linked(table[table["size"] > 0].reset_index()).sort_values(["margin", "report", "group"])

    @cached_property
    def problem_items(self) -> pd.DataFrame:
        grouped = self.not_sent.groupby([*_GROUP, "id"])
        table = grouped[["item", "group", "day", "status", "message", "link", "page"]].first()
        table = table.assign(days=grouped["day"].nunique(), first=grouped["day"].min()).reset_index()
        groups = during(self.facts.groups, self.days)
        latest = groups[groups["expected"] > 0].groupby(_GROUP)["day"].max().rename("latest")
        table = table.join(latest, on=_GROUP)
        still = table["day"] == table["latest"]
        table["now"] = np.select(
            [still & (table["status"] == "waiting"), still, self.facts.lists(table)],
            ["still waiting", "still fails", "cleared"],
            "not listed",
        )
        table["history"] = each_of(table["id"], lambda item: filtered("/search.html", q=item))
        return table.sort_values(["days", "day", "item", "report"], ascending=[False, False, True, True])

    @cached_property
    def reasons(self) -> pd.DataFrame:
        return by_reason(scoped(self.not_sent[_OF_A_REASON]), ["scope"], when="day", owner="report")

    @cached_property
    def reasons_by_feed(self) -> pd.DataFrame:
        return by_reason(self.not_sent[_OF_A_REASON], ["report"], when="day", owner="report")
