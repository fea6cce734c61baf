"""The keys of site.toml."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import cache
from typing import Any, Literal, TypeVar, cast
from zoneinfo import ZoneInfo

import msgspec

from generator.periods import DEFAULT_PERIODS
from generator.settings.base import Count, Percent, SettingsTable, require_time_zone, require_web_addresses
from generator.settings.email import Email
from generator.settings.expect import Expectation
from generator.settings.masking import Masking
from generator.settings.notify import Destination
from generator.settings.pull import Pull
from generator.settings.reports import TargetKind, declarations, package_name, target_kinds
from generator.settings.sources import CeligoAccount, CorrectionsMappings, LocNames
from generator.settings.tables import TableRules

Table = TypeVar("Table", bound=SettingsTable)


class Targets(SettingsTable, frozen=True):
    """`settings_type` adds the keys, which the reports declare."""

    @property
    def limits(self) -> dict[str, float]:
        """The targets that are set, by their keys."""
        return {key: limit for key, limit in msgspec.structs.asdict(self).items() if limit is not None}


class System(SettingsTable, frozen=True):
    holidays: tuple[date, ...] = ()
    owner: str = ""
    targets: Targets = Targets()


class Settings(SettingsTable, frozen=True):
    title: str = "Tallybook"
    timezone: str = "UTC"
    as_of: date | None = None
    periods: tuple[str, ...] = DEFAULT_PERIODS
    date_order: Literal["dmy", "mdy"] | None = None
    holidays: tuple[date, ...] = ()
    ignore: tuple[str, ...] = ()
    show_payloads: bool = False
    theme: str = ""
    base_url: str = ""
    systems: dict[str, System] = {}
    expect: tuple[Expectation, ...] = ()
    targets: Targets = Targets()
    corrections: CorrectionsMappings = CorrectionsMappings()
    flow_events: CeligoAccount = CeligoAccount()
    executions: LocNames = LocNames()
    tables: tuple[TableRules, ...] = ()
    masking: Masking = Masking()
    email: Email = Email()
    notify: dict[str, Destination] = {}
    pull: Pull = Pull()

    def __post_init__(self) -> None:
        require_web_addresses(self, "base_url")
        if not self.periods:
            raise ValueError("periods must name at least one period")
        require_time_zone(self.timezone)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def table(self, kind: type[Table]) -> Table:
        """Returns the table that a report declared with this type."""
        return next(value for value in msgspec.structs.astuple(self) if isinstance(value, kind))

    def job_named(self, name: str) -> str:
        """Returns a job's name of today, which `was` in [[expect]] may have changed."""
        renamed = (each for each in self.expect if each.job and each.was)
        return next((each.job for each in renamed if each.was.casefold() == name.casefold()), name)

    def system_named(self, name: str) -> str:
        """Returns a system's name of today, which `was` in [[expect]] may have changed."""
        renamed = (each for each in self.expect if each.system and each.was and not each.report)
        return next((each.system for each in renamed if each.was.casefold() == name.casefold()), name)

    def of_system(self, name: str) -> System:
        return next((own for key, own in self.systems.items() if key.casefold() == name.casefold()), System())


@cache
def settings_type() -> type[Settings]:
    """Returns `Settings` with the targets and tables that the reports declare."""
    targets = _targets_type(target_kinds().values())
    # A default is the site's alone. As a system's own limit, it would override the one under [targets].
    own_targets = _targets_type(replace(kind, default=None) for kind in target_kinds().values() if kind.for_systems)
    system: Any = _extended(System, [("targets", own_targets, own_targets())])
    tables = [
        (package_name(folder), kind, kind()) for folder, each in declarations().items() if (kind := each.settings)
    ]
    return _extended(Settings, [("targets", targets, targets()), ("systems", dict[str, system], {}), *tables])


def _targets_type(kinds: Iterable[TargetKind]) -> type[Targets]:
    keys = [(kind.key, (Percent if kind.key.endswith("percent") else Count) | None, kind.default) for kind in kinds]
    return _extended(Targets, keys)


def _extended(base: type[Table], keys: Iterable[tuple[str, Any, Any]]) -> type[Table]:
    """Returns a subclass with more keys, each given as its name, its type and its default."""
    return cast("type[Table]", msgspec.defstruct(base.__name__, list(keys), bases=(base,), frozen=True))
