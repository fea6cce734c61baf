"""Targets from site.toml, held against the figures."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import msgspec

from generator.settings.site import SystemTargets
from generator.wording import count, rounded_percent, share

_SUBJECTS = {
    "min_sent_percent": "Items sent",
    "max_cutoff_missed": "Cutoffs missed",
    "max_silent_days": "Latest usual days with no report",
    "max_corrections_waiting": "Corrections waiting for approval",
    "max_corrections_failed": "Corrections failed",
    "max_event_errors": "Flow errors",
    "max_event_error_percent": "Flow errors, of events",
    "min_complete_percent": "Executions complete",
    "max_executions_failed": "Executions failed",
    "max_executions_stuck": "Executions stuck",
}


@dataclass(frozen=True)
class Target:
    key: str
    system: str | None
    limit: float
    actual: float | None

    @property
    def is_met(self) -> bool:
        if self.actual is None:
            return False
        return self.actual >= self.limit if self.key.startswith("min") else self.actual <= self.limit

    @property
    def subject(self) -> str:
        return f"{self.system}: {_SUBJECTS[self.key].lower()}" if self.system else _SUBJECTS[self.key]

    @property
    def limit_text(self) -> str:
        bound = "at least" if self.key.startswith("min") else "at most"
        return f"{bound} {self.limit:g}%" if self._is_share else f"{bound} {count(self.limit)}"

    @property
    def actual_text(self) -> str:
        if self.actual is None:
            return "no data"
        if not self._is_share:
            return count(self.actual)
        # As many digits as it takes for a near miss not to look like the limit.
        actual = self.actual
        digits = next(
            (n for n in range(1, 7) if (rounded_percent(actual, n) - self.limit) * (actual - self.limit) > 0), 1
        )
        return share(actual, digits)

    @property
    def _is_share(self) -> bool:
        return self.key.endswith("percent")


def limits_in(table: SystemTargets) -> dict[str, float]:
    return {key: limit for key, limit in msgspec.structs.asdict(table).items() if limit is not None}


def held_against(
    limits: Mapping[str, float], measures: Mapping[str, float | None], system: str | None = None
) -> Iterator[Target]:
    return (Target(key, system, limit, measures.get(key)) for key, limit in limits.items())
