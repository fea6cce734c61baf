"""What a command was asked to cover."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from generator.periods import Day, Period
from generator.settings import Settings


@dataclass(frozen=True)
class SealMark:
    """What each page of a seal says of it."""

    name: str
    period: str
    revision: int
    has_ended: bool


@dataclass(frozen=True)
class Request:
    """What a command was asked to cover."""

    content: Path
    settings: Settings
    as_of: date
    periods: tuple[Period, ...]
    system: str | None = None
    """Leave out every other system, and all flow events and executions."""
    use_cache: bool = True
    is_as_of_day_over: bool = False
    """As in the seal of a period that has ended, whose last day is then judged like the others."""
    seal: SealMark | None = None

    @property
    def today(self) -> Day:
        """The first day that is not over."""
        return self.as_of.toordinal() + (1 if self.is_as_of_day_over else 0)
