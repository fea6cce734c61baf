"""The [[tables]] blocks of site.toml, which say how to read somebody else's table."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from typing import Literal

from generator.settings.base import SettingsTable, require_time_zone
from generator.settings.reports import table_folders

ColumnName = Literal[
    "system", "report", "ondate", "item", "group", "time", "cutoff",
    "day", "key", "change", "changes", "received", "sent", "updated", "datasets",
    "job", "started", "ended", "duration", "task", "url",
    "id", "status", "attempt", "message",
]  # fmt: skip


class TableRules(SettingsTable, frozen=True):
    files: str
    columns: dict[ColumnName, str | tuple[str, ...]] = {}
    """Our name for a column, and the file's. Several are joined by a space, as for a date and a time of day."""
    values: dict[ColumnName, str] = {}
    """What to take for a column that the file lacks."""
    statuses: dict[str, str] = {}
    """A status as the file spells it, and ours. `*` stands for any word that is not known."""
    time_format: str = ""
    timezone: str = ""

    def __post_init__(self) -> None:
        if not any(fnmatchcase(folder, self.files.partition("/")[0]) for folder in table_folders()):
            raise ValueError(f"files must start with one of {'/, '.join(table_folders())}/, and use forward slashes")
        if not all(self.columns.values()):
            raise ValueError("columns must name a column of the file for each of ours")
        require_time_zone(self.timezone or "UTC")
        if self.time_format and not _is_time_format(self.time_format):
            raise ValueError(f"time_format {self.time_format!r} is not a pattern such as '%d-%b-%y %H.%M'")

    def covers(self, name: str) -> bool:
        """Says whether `files` is this file's name, a pattern for it, or a folder above it."""
        return name == self.files or fnmatchcase(name, self.files) or name.startswith(self.files.rstrip("/") + "/")


def rules_for(name: str, blocks: Iterable[TableRules]) -> TableRules | None:
    """Adds up the blocks that cover a file. Where two set the same thing, the later one wins."""
    found = None
    for block in blocks:
        if block.covers(name):
            earlier: TableRules = found or block
            found = TableRules(
                files=block.files,
                columns=earlier.columns | block.columns,
                values=earlier.values | block.values,
                statuses=earlier.statuses | block.statuses,
                time_format=block.time_format or earlier.time_format,
                timezone=block.timezone or earlier.timezone,
            )
    return found


def _is_time_format(pattern: str) -> bool:
    try:
        datetime.strptime(datetime(2026, 11, 3, tzinfo=UTC).strftime(pattern), pattern)  # noqa: DTZ007
    except (ValueError, re.error):
        return False
    return "%" in pattern
