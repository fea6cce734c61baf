"""The keys that sources read from the tables of reports. A report adds its own in a subclass."""

from typing import Literal

from generator.settings.base import SettingsTable, require_web_addresses


class CorrectionsMappings(SettingsTable, frozen=True):
    fields: dict[
        Literal[
            "group", "updated", "datasets", "entries", "day", "key", "id",
            "ondate", "change", "changes", "received", "status", "sent", "message",
        ],
        str,
    ] = {}  # fmt: skip
    """Our name for a field, and the name that the logs use."""
    statuses: dict[str, str] = {}
    """A status as the logs spell it, and ours."""


class CeligoAccount(SettingsTable, frozen=True):
    region: Literal["us", "eu", "au", "ca"] = "us"


class LocNames(SettingsTable, frozen=True):
    triggers: dict[str, str] = {}
    execution_url: str = ""
    rerun_url: str = ""
    process_url: str = ""
    logic_url: str = ""

    def __post_init__(self) -> None:
        require_web_addresses(self, "execution_url", "rerun_url", "process_url", "logic_url")
