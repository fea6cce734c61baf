"""OpenDataDSL: daily reports, corrections logs and groups."""

from typing import TYPE_CHECKING

from generator.records.groups import GROUPS_FILE
from generator.settings import Settings
from generator.sources.opendatadsl.corrections_logs import group_in_name, read_logs
from generator.sources.opendatadsl.daily_reports import read_reports, report_in_name
from generator.sources.opendatadsl.groups import read_groups
from generator.sources.opendatadsl.stored import is_platform_record
from generator.sources.source import Format, Source

if TYPE_CHECKING:
    from generator.pulling.remotes import Remote


def _remotes(settings: Settings) -> list["Remote"]:
    from generator.sources.opendatadsl.pull import remotes

    return remotes(settings)


SOURCE = Source(
    [
        Format(GROUPS_FILE, read_groups),
        Format("deliveries", read_reports, is_platform_record, owner_in_name=report_in_name),
        Format("corrections", read_logs, is_platform_record, owner_in_name=group_in_name),
    ],
    _remotes,
)
