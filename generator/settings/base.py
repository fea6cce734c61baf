"""What every table of site.toml shares."""

from typing import Annotated
from zoneinfo import ZoneInfo

import msgspec


class SettingsTable(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Raise ValueError in `__post_init__` to refuse a value; the message gains the file and the key."""


Count = Annotated[int, msgspec.Meta(ge=0, le=10**12)]
Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]


def require_web_addresses(table: SettingsTable, *keys: str) -> None:
    for key in keys:
        value = getattr(table, key)
        if value and not value.startswith(("http://", "https://")):
            raise ValueError(f"{key} must start with https:// or http://")


def require_time_zone(name: str) -> None:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"timezone {name!r} is unknown; use a name such as 'Europe/London'") from None
