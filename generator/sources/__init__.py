"""Where records come from. Each source recognises its files, reads them and, if it can, pulls them."""

from collections.abc import Iterable
from typing import Any

from generator.reading.scan import Scan
from generator.records.events import EventPlatform
from generator.settings import Settings
from generator.sources import airflow, celigo, dbt, loc, notes, opendatadsl, openlineage, sql, table, unrecognised
from generator.sources.source import Format

SOURCES = (
    celigo.SOURCE,  # Pulled first, because it forgets.
    opendatadsl.SOURCE,
    airflow.SOURCE,
    dbt.SOURCE,
    openlineage.SOURCE,
    sql.SOURCE,
    table.SOURCE,
    loc.SOURCE,
    notes.SOURCE,
    unrecognised.SOURCE,  # Last, since it takes any file.
)


def read_records(scan: Scan) -> Iterable[Any]:
    """Reads a file with the first format of its folder that recognises it. The last one says what is wrong."""
    *others, last = _formats_of(scan.file.name)
    return next((each for each in others if each.recognises(scan)), last).read(scan)


def owner_in_name(name: str) -> str | None:
    """Returns the feed or group that a file's name gives, if it gives one."""
    return next(filter(None, (each.owner_in_name(name.rpartition("/")[2]) for each in _formats_of(name))), None)


def event_platform(settings: Settings) -> EventPlatform:
    """Returns the headers and pages of the platform that flow events come from."""
    return celigo.platform(settings)


def _formats_of(name: str) -> list[Format]:
    folder = name.partition("/")[0]
    return [each for source in SOURCES for each in source.formats if each.folder == folder]
