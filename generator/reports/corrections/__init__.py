"""The corrections report."""

from generator.settings.base import require_web_addresses
from generator.settings.reports import Declaration, TargetKind
from generator.settings.sources import CorrectionsMappings


class CorrectionsSettings(CorrectionsMappings, frozen=True):
    approve_url: str = ""

    def __post_init__(self) -> None:
        require_web_addresses(self, "approve_url")


DECLARATION = Declaration(
    holds="corrections logs, or tables of corrections",
    targets=(
        TargetKind("max_corrections_waiting", "Corrections waiting for approval", 5, for_systems=True),
        TargetKind("max_corrections_failed", "Corrections failed", 0, for_systems=True),
    ),
    settings=CorrectionsSettings,
    starter="""\
# Where a correction is approved. Tallybook fills in the names in braces.
#[corrections]
#approve_url = "https://data.example.com/integrations/{group}/corrections?item={id}&ondate={ondate}"
""",
)
