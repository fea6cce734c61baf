"""What could not be read."""

from dataclasses import dataclass, field

from generator.reading import limits
from generator.wording import plural

CAUSES_KEPT = 5
LINES_KEPT = 1000
BEFORE_SETTINGS = "\n\n"
"""In a reason, what follows this is lines to paste into site.toml."""
NO_SYSTEM = "\0"
"""The system of problems with flow events and executions, which count against no system's view."""


class Unreadable(Exception):
    """A file cannot be read any further. The message gives the cause and the remedy."""


class BadRecord(Exception):
    """One row or record cannot be read; the rest of its file can."""


class Doubt(BadRecord):
    """A value is well formed, but what it means is not sure."""


@dataclass(frozen=True)
class Problem:
    """What is wrong with a file, and which days and systems it may bear on."""

    file: str
    reason: str
    lines: tuple[int, ...] = ()
    bad_records: int = 0
    days: range | None = None
    """The days that it counts against; None for all of them."""
    system: str | None = None
    """The system that it counts against; None for all of them."""
    report: str | None = None
    """The daily report that the file holds, if its name says so."""
    is_doubt: bool = False
    """Nothing in the file is malformed, but it is not sure what it means, or other records contradict it."""

    @property
    def prose(self) -> str:
        """Its reason without the lines to paste."""
        return self.reason.partition(BEFORE_SETTINGS)[0]

    @property
    def settings(self) -> str:
        return self.reason.partition(BEFORE_SETTINGS)[2]


@dataclass
class Faults:
    """All that went wrong in one file."""

    fatal: str = ""
    count: int = 0
    doubts: int = 0
    """How many of the faults, the fatal one included, are only doubts."""
    causes: list[tuple[int, str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    advice: str = ""
    """A remedy for several of the causes."""
    settings: str = ""
    """Lines for site.toml that would mend it."""

    def __bool__(self) -> bool:
        return bool(self.fatal or self.count)

    @property
    def are_doubts(self) -> bool:
        return self.doubts == self.count + bool(self.fatal)

    def add(self, line: int, cause: str | BadRecord) -> None:
        self.count += 1
        self.doubts += isinstance(cause, Doubt)
        if len(self.causes) < CAUSES_KEPT:
            self.causes.append((line, str(cause)))
        if len(self.lines) < LINES_KEPT:
            self.lines.append(line)
        if self.count > limits.BAD_RECORDS:
            raise Unreadable(
                f"It has more than the limit of {limits.BAD_RECORDS:,} bad records. Check that it is the right file."
            )

    def reason(self) -> str:
        lines_by_cause: dict[str, list[str]] = {}
        for line, cause in sorted(self.causes):
            lines_by_cause.setdefault(cause, []).append(f"line {line}")
        sentences = [f"{', '.join(lines)}: {cause}" for cause, lines in lines_by_cause.items()]
        if self.count > 1:
            first_few = f" The first {CAUSES_KEPT}:" if self.count > CAUSES_KEPT else ""
            sentences.insert(0, f"{plural(self.count, 'record')} could not be read.{first_few}")
        prose = " ".join(filter(None, [self.fatal, *sentences, self.advice])).replace("\n", " ")
        return prose + BEFORE_SETTINGS + self.settings if self.settings else prose
