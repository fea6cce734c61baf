"""The list of DAGs, with each one's schedule, its time zone, whether it is paused, and its owners."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import chain
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

import msgspec
from cronsim import CronSim, CronSimError

from generator.pulling.puller import Puller
from generator.pulling.session import DamagedFile, NotFound
from generator.pulling.writer import GONE_SINCE, as_json
from generator.sources.airflow.pull.api import Api, Record
from generator.sources.airflow.pull.stored import DAG_FIELDS, of_instance, only
from generator.text import decode


class _DagList(msgspec.Struct):
    dags: list[Record]


def pull_dags(puller: Puller, api: Api, records: list[Record], path: Path, instance: str | None) -> None:
    """Stores the DAGs. One that Airflow no longer lists stays, and says since when."""
    stored = _read_stored(path)
    dags = {name: {GONE_SINCE: puller.writer.started} | dag for name, dag in stored.items()}
    listed = {dag["dag_id"]: dag for dag in records}
    if not listed:
        puller.outcome.notes.append("This login sees no DAGs. Check its role.")
    for name, dag in listed.items():
        known = only(stored.get(name, {}), DAG_FIELDS)
        dags[name] = known | only(dag, DAG_FIELDS)

    def add_details(name: str) -> None:
        with suppress(NotFound):  # Airflow has no details of a DAG whose file it cannot load.
            details = api.dag_details(name)
            stated = re.sub(r"Timezone\('(.*)'\)", r"\1", str(details.get("timezone") or ""))  # As Airflow 2 writes it.
            zones = [dags[name].get("timezone"), stated, puller.request.settings.zone.key]
            zone = _schedule_zone(details, details.get(api.dialect.next_slot), [str(each) for each in zones if each])
            # The rest is taken from the list, since Airflow 2's details have no owners.
            dags[name] |= only(details, ("start_date", "end_date", "catchup")) | {"timezone": zone}

    puller.for_each(list(listed), add_details)
    in_order = [of_instance(dags[name], instance) for name in sorted(dags)]
    puller.outcome.changes.append(puller.writer.save(path, as_json({"dags": in_order})))


def _read_stored(path: Path) -> dict[str, Record]:
    if not path.exists():
        return {}
    try:
        return {dag["dag_id"]: dag for dag in msgspec.json.decode(decode(path.read_bytes()), type=_DagList).dags}
    except (ValueError, KeyError) as error:
        raise DamagedFile(error) from None


def _schedule_zone(dag: Record, next_slot: object, likely: list[str]) -> str | None:
    """Returns the first zone in which the DAG's cron line gives its next run.

    Airflow may state the server's zone in place of the DAG's, so what it states is only a candidate.
    """
    interval = dag.get("schedule_interval")
    line = interval.get("value") if isinstance(interval, dict) else dag.get("timetable_summary")
    try:
        slot = datetime.fromisoformat(str(next_slot))
        return next(zone.key for zone in _zones(likely) if _is_slot(str(line), slot.astimezone(zone)))
    except (ValueError, CronSimError, StopIteration):  # There is no cron line, or no next run, to try.
        return next((zone.key for zone in _zones(likely) if zone.key in likely), None)


def _zones(likely: list[str]) -> Iterator[ZoneInfo]:
    def others() -> Iterator[str]:
        # A fixed offset says no more than is known. Only offsets of part of an hour need the name of a place.
        yield from (f"Etc/GMT{hours:+}" for hours in sorted(range(-14, 13), key=abs))
        yield from sorted(available_timezones())

    for name in chain(likely, others()):
        with suppress(ValueError, KeyError, OSError):
            yield ZoneInfo(name)


def _is_slot(line: str, time: datetime) -> bool:
    return next(CronSim(line, time - timedelta(seconds=1)), None) == time
