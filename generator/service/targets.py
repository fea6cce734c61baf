"""Targets from site.toml, held against the figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from generator.reports.report import Section
from generator.settings.reports import target_kinds
from generator.wording import count, percent_of, rounded_percent, share


@dataclass(frozen=True)
class Target:
    """A limit from site.toml, beside the figure that it is held against."""

    key: str
    system: str | None
    limit: float
    actual: float | None
    was_nothing_due: bool = False
    """Then the lack of a figure is no miss."""

    @property
    def is_met(self) -> bool:
        if self.actual is None:
            return self.was_nothing_due
        return self.actual >= self.limit if self.key.startswith("min") else self.actual <= self.limit

    @property
    def allowance_used(self) -> float | None:
        """For a share: the per cent that is used of what the target lets go wrong."""
        if self.actual is None or not self._is_share:
            return None
        used, allowed = (
            (100 - self.actual, 100 - self.limit) if self.key.startswith("min") else (self.actual, self.limit)
        )
        return percent_of(used, allowed)

    @property
    def subject(self) -> str:
        title = target_kinds()[self.key].title
        return f"{self.system}: {title.lower()}" if self.system else title

    @property
    def limit_text(self) -> str:
        bound = "at least" if self.key.startswith("min") else "at most"
        return f"{bound} {self.limit:g}%" if self._is_share else f"{bound} {count(self.limit)}"

    @property
    def actual_text(self) -> str:
        if self.actual is None:
            return "nothing was due" if self.was_nothing_due else "not known"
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


def held_against(
    limits: Mapping[str, float], sections: Sequence[Section], system: str | None = None
) -> Iterator[Target]:
    """Yields each limit with its figure. A figure that several reports measure is that of the worst."""
    measured = [(section, section.measures()) for section in sections]
    for key, limit in limits.items():
        own = [(section, measures[key]) for section, measures in measured if key in measures]
        actual = max((figure for _, figure in own if figure is not None), default=None)
        yield Target(key, system, limit, actual, bool(own) and all(section.is_idle for section, _ in own))
