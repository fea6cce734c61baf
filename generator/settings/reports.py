"""The list of reports, and what each one declares before any file is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from generator.settings.base import SettingsTable

REPORT_FOLDERS = (
    "deliveries",
    "corrections",  # After deliveries, since the daily reports say which system a group belongs to.
    "flow-events",
    "executions",
)
"""Each names a folder of the content, and a package in generator/reports/ with `_` in place of `-`."""


@dataclass(frozen=True)
class TargetKind:
    """A key of [targets]. A report gives its figure in `Section.measures`."""

    key: str
    """It starts with `min` or `max`, and ends with `percent` if it is a share."""
    title: str
    example: float
    """For the starter site.toml."""
    for_systems: bool = False
    """One system can have a limit of its own."""
    default: float | None = None


@dataclass(frozen=True)
class Declaration:
    """The `DECLARATION` in a report's `__init__.py`. Every command loads it, so that file imports nothing heavy."""

    holds: str
    """What goes into its folder, for `init` to say."""
    targets: Sequence[TargetKind] = ()
    settings: type[SettingsTable] | None = None
    """Its table in site.toml, which is named as its package is. `Settings.table` returns the values."""
    starter: str = ""
    """Its lines for the starter site.toml."""
    subfolder: str = ""
    """What `init` makes inside its folder."""
    takes_tables: bool = True
    """[[tables]] can describe its files, and a database can be pulled into its folder."""


def package_name(folder: str) -> str:
    return folder.replace("-", "_")


@cache
def declarations() -> dict[str, Declaration]:
    """Returns each report's declaration, by its folder."""
    return {each: import_module(f"generator.reports.{package_name(each)}").DECLARATION for each in REPORT_FOLDERS}


@cache
def target_kinds() -> dict[str, TargetKind]:
    """Returns the targets of all reports, by their keys."""
    return {kind.key: kind for each in declarations().values() for kind in each.targets}


def table_folders() -> list[str]:
    return [folder for folder, each in declarations().items() if each.takes_tables]
