"""The corrections of one period, as frames. Each is worked out once for all systems."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from generator.periods import Day
from generator.records.corrections import STATUSES, WAITING, Entry, Log, badness
from generator.records.groups import Group
from generator.reports.corrections.changes import CORRECTION, HISTORY_FIGURES, with_history
from generator.reports.corrections.merging import MergedLog
from generator.reports.corrections.still_open import OpenCorrection
from generator.reports.corrections.tables import CHANGES, EVER_FAILED, FAILED_AND_SENT_AGAIN, SENT_AGAIN
from generator.reports.daily import with_replaced
from generator.reports.frames import during, each_of, frame_of, joined_names, scoped
from generator.reports.links import filtered, from_pattern, source_link
from generator.wording import iso_day

FIGURES = [*dict.fromkeys(figure for figure, _ in STATUSES.values()), "other"]

_MINUTE, _HOUR, _DAY = 60_000, 3_600_000, 86_400_000
TOOK_BANDS = {
    "Under 5 min": 5 * _MINUTE,
    "5–30 min": 30 * _MINUTE,
    "30 min–2 h": 2 * _HOUR,
    "2–6 h": 6 * _HOUR,
    "6–24 h": _DAY,
    "1–3 d": 3 * _DAY,
    "3–7 d": 7 * _DAY,
    "7 d or more": np.inf,
}
_SETTINGS = {"": "Off", "send": "Send automatically", "approve": "Hold for approval", "unknown": "Not in groups.json"}


class _GroupRow(NamedTuple):
    group_key: str
    group: str
    system: str
    setting: str
    checked: int | None
    datasets: str


def all_entries(logs: Sequence[MergedLog]) -> pd.DataFrame:
    """Returns every entry of every log, in order of day. `log` is the place of its log."""
    rows = [entry for log, earlier in logs for entry in (*earlier, *log.entries)]
    sizes = np.array([(len(earlier), len(log.entries)) for log, earlier in logs], int).reshape(-1, 2)
    frame = frame_of(Entry, rows).rename(columns={"sent": "sent_at"})
    figure = each_of(frame["status"], lambda status: STATUSES[status][0] if status in STATUSES else "other")
    took = frame["sent_at"] - frame["received"]
    return frame.assign(
        log=np.repeat(np.arange(len(logs)), sizes.sum(axis=1)),
        day=np.repeat(np.array([log.day for log, _ in logs], int), sizes.sum(axis=1)),
        counts=np.repeat(np.tile([False, True], len(logs)), sizes.ravel()),
        badness=frame["status"].map({status: badness(status) for status in frame["status"].unique()}),
        # One that was sent before it was received has the time of an earlier sending, or a wrong one.
        took=took.where((figure == "sent") & (took >= 0)),
        corrections=1,
        **{name: figure == name for name in FIGURES},
    )


def group_key(system: str, group_id: str) -> str:
    """Returns what tells a group from all others, since two systems may each have a group of one id."""
    return f"{system}\n{group_id.casefold()}"


def _key(group: Group) -> str:
    return group_key(group.system, group.id)


@dataclass(frozen=True)
class Figures:
    """The corrections of one period."""

    days: range
    entries: pd.DataFrame
    logs: Mapping[int, tuple[Log, Group]]
    """Those of the period that are in view, by their places, each with its group."""
    earlier: pd.DataFrame
    """The listings of the logs before the period, the oldest first."""
    group_of: Callable[[str, str, bool], Group]
    """Finds a listing's group, by its `system`, `group` and `is_table`."""
    first_sourced: Day
    """The first day whose logs are listed in Sources."""
    declared: Sequence[Group]
    """The groups of groups.json that are in view, with or without a log."""
    left_open: Sequence[OpenCorrection]
    open_before: Callable[[], Sequence[OpenCorrection]]
    """Finds what was open on the eve of the period."""
    approve_url: str
    settled: Callable[[], Mapping[str, str]]
    """Gives the matters of the corrections that are no longer open, with a sentence for each that was given up."""

    @cached_property
    def groups(self) -> dict[str, Group]:
        return {_key(group): group for group in sorted({*self.declared, *(group for _, group in self.logs.values())})}

    @cached_property
    def rows(self) -> pd.DataFrame:
        """All that the period's logs say, the oldest first."""
        rows = during(self.entries, self.days)
        rows = rows[rows["log"].isin(list(self.logs))]
        keys = each_of(rows["log"], lambda place: _key(self.logs[place][1]))
        rows = rows.assign(
            group_key=keys,
            group_id=each_of(keys, lambda key: self.groups[key].id),
            group=each_of(keys, lambda key: self.groups[key].name),
            system=each_of(keys, lambda key: self.groups[key].system),
        )
        # A group has two logs on a day if only one of them states its system.
        order = ["day", "counts", "updated", "received", "sent_at", "badness"]
        return rows.sort_values(order, kind="stable", na_position="first")

    @cached_property
    def _history(self) -> pd.DataFrame:
        """What earlier logs say of the period's corrections, followed by `rows`."""
        earlier = self.earlier.merge(self.rows[["id", "ondate"]].drop_duplicates())
        groups = list(map(self.group_of, *(earlier[name].tolist() for name in ("system", "group", "is_table"))))
        earlier = earlier.drop(columns="is_table").assign(
            system=pd.array([group.system for group in groups], dtype="str"),
            group=pd.array([group.name for group in groups], dtype="str"),
            group_key=pd.array([_key(group) for group in groups], dtype="str"),
        )
        earlier = earlier.merge(self.rows[CORRECTION].drop_duplicates())
        return with_history(pd.concat([earlier, self.rows[earlier.columns]]))

    @cached_property
    def changes(self) -> pd.DataFrame:
        """Each correction's changes together, in order; the correction that changed last comes first."""
        rows = self._history[self._history["what"] != ""]
        rows = rows.assign(
            last=rows.groupby(CORRECTION)["day"].transform("max"),
            source=each_of(rows["file"], source_link).where(rows["day"] >= self.first_sourced, ""),
        )
        return rows.sort_values(["last", *CORRECTION, "steps"], ascending=[False, True, True, True, True])

    @cached_property
    def corrections(self) -> pd.DataFrame:
        """Each once, as the latest log of the period has it."""
        return self.states[self.states["replaced"].isna()]

    @cached_property
    def states(self) -> pd.DataFrame:
        """Each correction as each day's log has it, with its history up to that day."""
        history = self._history.tail(len(self.rows))
        rows = self.rows.assign(**{name: history[name].to_numpy() for name in ("steps", *HISTORY_FIGURES)})
        return with_replaced(rows, CORRECTION).reset_index(drop=True)

    @cached_property
    def listed(self) -> pd.DataFrame:
        return self.listed_states[self.listed_states["replaced"].isna()]

    @cached_property
    def listed_states(self) -> pd.DataFrame:
        order = ["received", "day", "id", "ondate", "group_key"]
        rows = self.states.sort_values(order, ascending=[False, False, True, True, True])
        columns = (rows[name].tolist() for name in ("steps", "system", "group", "id", "ondate"))
        histories = [
            filtered(CHANGES.name, id=item, ondate=iso_day(ondate), group=group, system=system) if steps > 1 else ""
            for steps, system, group, item, ondate in zip(*columns, strict=True)
        ]
        failed, again = rows["failed_at_least_once"], rows["sent_more_than_once"]
        trouble = pd.Series("", rows.index, "str").case_when(
            [(failed & again, FAILED_AND_SENT_AGAIN), (failed, EVER_FAILED), (again, SENT_AGAIN)]
        )
        return rows.assign(approve=self._approve_links(rows), history=histories, trouble=trouble)

    @cached_property
    def still_open(self) -> pd.DataFrame:
        rows = frame_of(OpenCorrection, self.left_open)
        is_open = rows["resolved"].isna()
        links = np.where(is_open, self._approve_links(rows), "")
        return rows.assign(now=np.where(is_open, "open", "resolved since"), approve=links)

    def _approve_links(self, rows: pd.DataFrame) -> list[str]:
        if not self.approve_url:
            return [""] * len(rows)
        columns = (rows[name].tolist() for name in ("status", "group_id", "id", "ondate"))
        return [
            from_pattern(self.approve_url, group=group, id=item, ondate=iso_day(ondate)) if status == WAITING else ""
            for status, group, item, ondate in zip(*columns, strict=True)
        ]

    @cached_property
    def _scoped(self) -> pd.DataFrame:
        columns = ["system", "group", "id", "ondate", "received", "took", "corrections", *FIGURES, *HISTORY_FIGURES]
        return scoped(self.corrections[columns])

    @cached_property
    def totals(self) -> Mapping[Any, Mapping[Any, Any]]:
        """By scope."""
        grouped = self._scoped.groupby("scope")
        sums = grouped[["corrections", *FIGURES, *HISTORY_FIGURES]].sum()
        return sums.assign(took=grouped["took"].median()).to_dict("index")

    @cached_property
    def took_bands(self) -> Mapping[Any, Sequence[int]]:
        """By scope."""
        took = self._scoped["took"].to_numpy()
        edges = [-np.inf, *TOOK_BANDS.values()]
        places = self._scoped.groupby("scope").indices
        return {scope: np.histogram(took[rows], edges)[0].tolist() for scope, rows in places.items()}

    @cached_property
    def by_group(self) -> pd.DataFrame:
        latest = {_key(group): log for log, group in self.logs.values()}
        rows = [
            _GroupRow(
                key,
                group.name,
                group.system,
                _SETTINGS.get(group.corrections_mode, group.corrections_mode),
                *((log.updated, log.datasets) if (log := latest.get(key)) else (None, "")),
            )
            for key, group in self.groups.items()
        ]
        table = frame_of(_GroupRow, rows)
        counts = self.corrections.groupby("group_key")[["corrections", *FIGURES]].sum()
        table = pd.concat([table, counts.reindex(table["group_key"], fill_value=0).reset_index(drop=True)], axis=1)
        return table.sort_values(["corrections", "system", "group"], ascending=[False, True, True])

    @cached_property
    def by_item(self) -> pd.DataFrame:
        grouped = self._scoped.groupby(["scope", "id"])
        table = grouped[["corrections", *FIGURES]].sum()
        table = table.assign(
            groups=joined_names(self._scoped, ["scope", "id"], "group"),
            ondates=grouped["ondate"].nunique(),
            first=grouped["ondate"].min(),
            last=grouped["ondate"].max(),
            received=grouped["received"].max(),
        )
        return table.reset_index().sort_values("corrections", ascending=False, kind="stable")
