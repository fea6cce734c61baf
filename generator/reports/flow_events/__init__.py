"""The flow events report."""

from generator.settings.base import Count
from generator.settings.reports import Declaration, TargetKind
from generator.settings.sources import CeligoAccount


class FlowEventsSettings(CeligoAccount, frozen=True):
    max_events: Count = 1_000_000


DECLARATION = Declaration(
    holds="event reports, and the lists that name their ids",
    targets=(
        TargetKind("max_event_errors", "Flow errors", 100),
        TargetKind("max_event_error_percent", "Flow errors, of events", 1),
    ),
    settings=FlowEventsSettings,
    starter="""\
# The region of the account that flow events come from, for links: "us", "eu", "au" or "ca".
#[flow_events]
#region = "eu"
""",
    subfolder="production",
    takes_tables=False,
)
