"""Loosely typed values from a stored record, as text."""

import re
import unicodedata

from generator.reading.problems import BadRecord
from generator.wording import excerpt

Loose = str | int | float | bool | None
"""Platforms store some numbers and flags as text."""


def text(value: object) -> str:
    return "" if value is None else str(value).strip()


def label(value: object) -> str:
    """Returns a name that people type, in a form that is the same however its spaces and accents were saved."""
    return " ".join(unicodedata.normalize("NFC", text(value)).split())


def whole_number(value: object, field: str) -> int | None:
    """Returns a count, or None for a blank."""
    if not (written := text(value)):
        return None
    if not (whole := re.fullmatch(r"([0-9]{1,9})(?:[.,]00?)?", written)):
        raise BadRecord(f"{field} {excerpt(written, 40)!r} is not a whole number. Correct it.")
    return int(whole[1])
