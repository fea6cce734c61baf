"""What every report with subjects shares: their timelines, findings and calendar, each written once."""

from generator.settings.reports import TargetKind

# On by default, because a day with no report lowers no share.
SILENT_DAYS = TargetKind("max_silent_days", "Due days missed since the latest record", 1, for_systems=True, default=0)
