"""The backups report."""

from generator.settings.base import Count, SettingsTable
from generator.settings.reports import Declaration, TargetKind


class BackupsSettings(SettingsTable, frozen=True):
    least_megabytes: Count = 1


DECLARATION = Declaration(
    holds="logs of backups",
    targets=[TargetKind("max_small_backups", "Backups too small", example=0)],
    settings=BackupsSettings,
    starter="# A smaller backup needs attention.\n#[backups]\n#least_megabytes = 100",
    takes_tables=False,
)
