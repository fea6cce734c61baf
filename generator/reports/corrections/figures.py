"""The corrections of one period, as frames. Each is worked out once for all systems."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from generator.records.corrections import STATUSES, Entry, Log
from generator.records.groups import Group
from generator.reports.frames import during, each_of, frame_of, joined_names, scoped
from generator.reports.parts import from_pattern
from generator.wording import iso_day

FIGURES = list(dict.fromkeys(figure for figure, _ in STATUSES.values()))
WAITING = "waiting for approval"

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


class _LogRow(NamedTuple):
    day: int
    group_id: str
    file: str


class _GroupRow(NamedTuple):
    group_id: str
    group: str
    system: str
    setting: str
    checked: int | None
    latest_log: int | None
    datasets: str


def all_entries(logs: Sequence[Log]) -> pd.DataFrame:
    """Every entry of every log, in order of day."""
    entries = (
        frame_of(Entry, [entry for log in logs for entry in log.entries])
        .rename(columns={"sent": "sent_at"})
        .drop(columns="file")
    )
    origins = frame_of(_LogRow, [(log.day, log.group, log.file) for log in logs])
    origins = origins.iloc[np.repeat(np.arange(len(logs)), np.array([len(log.entries) for log in logs], int))]
    frame = pd.concat([origins.reset_index(drop=True), entries], axis=1)
    figure = frame["status"].map({status: figure for status, (figure, _) in STATUSES.items()})
    took = (frame["sent_at"] - frame["received"]).where(figure == "sent")
    return frame.assign(took=took, corrections=1, **{name: figure == name for name in FIGURES})


@dataclass(frozen=True)
class Figures:
    days: range
    entries: pd.DataFrame
    logs: Sequence[Log]
    """Those of the period."""
    groups: Mapping[str, Group]
    """Those that are in view, with or without a log."""
    approve_url: str

    @cached_property
    def corrections(self) -> pd.DataFrame:
        """Each once, as the latest log of the period has it; the latest to arrive first."""
        rows = during(self.entries, self.days).drop_duplicates(["group_id", "id", "ondate"], keep="last")
        rows = rows[rows["group_id"].isin(list(self.groups))]
        return rows.assign(
            group=each_of(rows["group_id"], lambda group: self.groups[group].name),
            system=each_of(rows["group_id"], lambda group: self.groups[group].system),
        )

    @cached_property
    def listed(self) -> pd.DataFrame:
        rows = self.corrections.sort_values(["received", "day", "id", "ondate"], ascending=[False, False, True, True])
        links = [""] * len(rows)
        if self.approve_url:
            columns = (rows[name].tolist() for name in ("status", "group_id", "id", "ondate"))
            links = [
                from_pattern(self.approve_url, group=group, id=item, ondate=iso_day(ondate))
                if status == WAITING
                else ""
                for status, group, item, ondate in zip(*columns, strict=True)
            ]
        return rows.assign(approve=links)

    @cached_property
    def _scoped(self) -> pd.DataFrame:
        return scoped(
            self.corrections[["system", "group", "id", "ondate", "received", "took", "corrections", *FIGURES]]
        )

    @cached_property
    def totals(self) -> Mapping[Any, Mapping[Any, Any]]:
        """By scope."""
        grouped = self._scoped.groupby("scope")
        return grouped[["corrections", *FIGURES]].sum().assign(took=grouped["took"].median()).to_dict("index")

    @cached_property
    def took_bands(self) -> Mapping[Any, Sequence[int]]:
        """By scope."""
        took = self._scoped["took"].to_numpy()
        edges = [-np.inf, *TOOK_BANDS.values()]
        places = self._scoped.groupby("scope").indices
        return {scope: np.histogram(took[rows], edges)[0].tolist() for scope, rows in places.items()}

    @cached_property
    def open_by_system(self) -> Mapping[tuple[str, str], list[Any]]:
        """The corrections that wait or failed, by system and status; the oldest first."""
        rows = self.corrections[self.corrections["waiting_for_approval"] | self.corrections["failed"]]
        found: dict[tuple[str, str], list[Any]] = {}
        columns = ["system", "status", "id", "ondate", "group", "received", "day", "message"]
        for row in rows.sort_values(["received", "day", "id", "ondate"])[columns].itertuples(index=False):
            found.setdefault((str(row.system), str(row.status)), []).append(row)
        return found

    @cached_property
    def by_group(self) -> pd.DataFrame:
        latest = {log.group: log for log in self.logs}
        rows = [
            _GroupRow(
                group.id,
                group.name,
                group.system,
                _SETTINGS.get(group.corrections_mode, group.corrections_mode),
                *((log.updated, log.day, log.datasets) if (log := latest.get(group.id)) else (None, None, "")),
            )
            for group in self.groups.values()
        ]
        table = frame_of(_GroupRow, rows)
        counts = self.corrections.groupby("group_id")[["corrections", *FIGURES]].sum()
        table = pd.concat([table, counts.reindex(table["group_id"], fill_value=0).reset_index(drop=True)], axis=1)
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
