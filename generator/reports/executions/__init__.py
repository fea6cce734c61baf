"""The executions report."""

from generator.reports.watch import SILENT_DAYS
from generator.settings.base import Count
from generator.settings.reports import Declaration, TargetKind
from generator.settings.sources import LocNames


class ExecutionsSettings(LocNames, frozen=True):
    stuck_after_minutes: Count = 60


DECLARATION = Declaration(
    holds="files of dbt, Airflow, OpenLineage or LOC, or tables of runs",
    targets=(
        SILENT_DAYS,
        TargetKind("min_complete_percent", "Executions complete", 95),
        TargetKind("max_executions_failed", "Executions failed", 3),
        TargetKind("max_executions_stuck", "Executions stuck", 0),
        TargetKind("max_missed_runs", "Runs missed", 0),
    ),
    settings=ExecutionsSettings,
    starter="""\
# When a run that is still in progress counts as stuck, and links to LOC. Tallybook fills in the names in braces.
#[executions]
#stuck_after_minutes = 120
#execution_url = "https://loc.example.com/executions/{id}"
#rerun_url = "https://loc.example.com/executions/{id}/tasks/{task}"

# LOC's results name a trigger only by its id.
#[executions.triggers]
#"6f1c2a9e-3b7d-4e58-9a10-2c4d6e8f0a1b" = "Nightly valuation"
""",
)
