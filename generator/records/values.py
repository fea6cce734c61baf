"""Loosely typed values from a stored record, as text."""

import unicodedata

Loose = str | int | float | bool | None
"""Platforms store some numbers and flags as text."""


def text(value: object) -> str:
    return "" if value is None else str(value).strip()


def label(value: object) -> str:
    """A name that people type, the same however its spaces and accents were saved."""
    return " ".join(unicodedata.normalize("NFC", text(value)).split())
