"""What OpenDataDSL's stored records have in common: flags and dates in many spellings, and a stored error."""

import re
from typing import Any
from zoneinfo import ZoneInfo

import msgspec

from generator.reading.json_fields import after_wrapper, first_fields
from generator.reading.problems import BadRecord
from generator.reading.scan import Scan
from generator.records.values import Loose, text
from generator.settings.tables import rules_for
from generator.wording import excerpt

_NESTED = re.compile(rb'"(?:items|entries|data)"\s*:\s*[\[{]')
_WRAPPER_FIELDS = {"_id", "data", "items", "entries", "errorMessage", "ErrorMessage"}
_FLAGS: dict[Loose, bool] = {
    **dict.fromkeys([True, "true", "1", "yes"], True),
    **dict.fromkeys([False, None, "", "false", "0", "no", "null"], False),
}


class VarDate(msgspec.Struct, frozen=True):
    """A date as the platform's scripts store one: `{"_type": "VarDate", "value": ...}`."""

    value: str | float | None


Time = str | float | VarDate | None


def unwrapped(value: Any) -> Any:
    """Returns the value in a VarDate, and anything else as it is."""
    if isinstance(value, dict) and "value" in value:
        return value["value"]
    return value.value if isinstance(value, VarDate) else value


def platform_zone(scan: Scan) -> ZoneInfo:
    """Returns the zone of times that name none: UTC, unless a [[tables]] block for the file has another."""
    rules = rules_for(scan.file.name, scan.settings.tables)
    return ZoneInfo(rules.timezone if rules and rules.timezone else "UTC")


def is_platform_record(scan: Scan) -> bool:
    """Tells the platform's JSON, even when it is damaged, from the flat records of somebody's table."""
    if scan.kind != "json" or _NESTED.search(scan.opening_text, after_wrapper(scan.opening_text)):
        return scan.kind == "json"
    fields = first_fields(scan)
    if fields and rules_for(scan.file.name, scan.settings.tables):
        return False
    return len(fields) < 3 or ("status" not in map(str.lower, fields) and not _WRAPPER_FIELDS.isdisjoint(fields))


def flag(value: Loose, field: str) -> bool:
    try:
        return _FLAGS[value.strip().lower() if isinstance(value, str) else value]
    except KeyError:
        raise BadRecord(f"{field} {excerpt(str(value), 40)!r} is neither true nor false. Correct it.") from None


def require_no_error(*messages: object) -> None:
    """Refuses a record that holds the platform's error.

    The vendor spells the wrapper's field both `errorMessage` and `ErrorMessage`.
    """
    if error := next(filter(None, map(text, messages)), None):
        raise BadRecord(f"The platform stored an error for this record: {excerpt(error)!r}. Download it again.")
