"""The delivery history."""

from generator.reports.watch import SILENT_DAYS
from generator.settings.base import Count, SettingsTable
from generator.settings.reports import Declaration, TargetKind


class DeliveriesSettings(SettingsTable, frozen=True):
    max_items: Count = 500_000


DECLARATION = Declaration(
    holds="daily reports as JSON, or tables of delivered items",
    targets=(
        TargetKind("min_sent_percent", "Items delivered", 99, for_systems=True),
        TargetKind("min_on_time_percent", "Days on time", 95, for_systems=True),
        TargetKind("max_cutoff_missed", "Cutoffs missed", 2, for_systems=True),
        SILENT_DAYS,
    ),
    settings=DeliveriesSettings,
)
