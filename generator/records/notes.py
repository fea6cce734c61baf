"""Dated commentary."""

from dataclasses import dataclass

NOTES_FOLDER = "notes"


@dataclass(frozen=True)
class Note:
    days: range
    system: str | None
    markdown: str
    file: str
