"""What Airflow's list of DAGs says of each: its schedule, whether it is paused, and its owners."""

import re
from zoneinfo import ZoneInfo

import msgspec

from generator.periods import Day
from generator.reading.problems import BadRecord
from generator.reading.times import Times
from generator.records.values import Loose, text
from generator.settings.expect import is_cron_line
from generator.subjects.shape import Stated

_PRESETS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@quarterly": "0 0 1 */3 *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_UNSCHEDULED = ("none", "never", "@once")
_TRIGGERED = ("Asset", "Dataset")
_ZONE = re.compile(r"(?:Timezone\(')?([\w/+-]+)(?:'\))?")
_NOBODY = "airflow"
"""The owner of a DAG that names none."""


class _Interval(msgspec.Struct):
    value: Loose = None
    """A cron line. A length of time has none."""


class Dag(msgspec.Struct):
    is_paused: Loose = None
    paused: Loose = None
    owners: list[str] | str | None = None
    owner: str | None = None
    timetable_summary: str | msgspec.UnsetType | None = msgspec.UNSET
    schedule_interval: _Interval | str | msgspec.UnsetType | None = msgspec.UNSET
    timezone: str | None = None
    start_date: str | None = None
    gone_since: Loose = msgspec.field(name="goneSince", default=None)


def stated_of(job: str, dag: Dag, times: Times) -> Stated:
    owners = dag.owners or dag.owner or ""
    names = [name.strip() for name in (owners.split(",") if isinstance(owners, str) else owners)]
    schedule = _schedule(dag)
    return Stated(
        "",
        job,
        schedule,
        _zone(text(dag.timezone)) if schedule not in ("", "none") else "",
        text(dag.is_paused or dag.paused).lower() == "true",
        ", ".join(name for name in names if name and name != _NOBODY),
        by="Airflow",
        until=times.day(text(dag.gone_since), "goneSince") - 1 if dag.gone_since else None,
        first=_first_day(dag, times),
        is_triggered=_written_schedule(dag) in _TRIGGERED,
    )


def _first_day(dag: Dag, times: Times) -> Day | None:
    try:
        return times.day(dag.start_date or "", "start_date")
    except BadRecord:  # Many a DAG starts in 1970, or names no day.
        return None


def _written_schedule(dag: Dag) -> str:
    stored = dag.schedule_interval if dag.timetable_summary is msgspec.UNSET else dag.timetable_summary
    if stored is None:
        return "none"
    return "" if stored is msgspec.UNSET else text(stored.value if isinstance(stored, _Interval) else stored)


def _schedule(dag: Dag) -> str:
    written = _written_schedule(dag)
    if written.lower() in _UNSCHEDULED:
        return "none"
    line = _PRESETS.get(written, written)
    return line if is_cron_line(line) else ""


def _zone(written: str) -> str:
    """Returns the name of a DAG's zone. Airflow's own default is UTC."""
    found = _ZONE.fullmatch(written)
    try:
        return ZoneInfo(found[1]).key if found else "UTC"
    except (KeyError, ValueError, OSError):
        return "UTC"
