"""Dated commentary."""

from dataclasses import dataclass

from generator.periods import Day

NOTES_FOLDER = "notes"


@dataclass(frozen=True)
class Note:
    """What a person wrote about some days."""

    days: range
    system: str | None
    markdown: str
    file: str
    report: str | None = None
    job: str | None = None
    flow: str | None = None
    planned: bool = False
    ticket: str = ""
    """An http(s) link, or empty."""
    known_until: Day | None = None

    def is_for(self, system: str) -> bool:
        """Says whether an output for this system alone may hold the note. Jobs and flows belong to no system."""
        if self.job or self.flow:
            return False
        if self.system:
            return self.system.casefold() == system.casefold()
        return not self.report
