"""What a report offers to the site's search."""

from collections.abc import Sequence
from typing import NamedTuple

from generator.periods import Day
from generator.tones import Tone


class DayMarks(NamedTuple):
    """How something went on each of a run of days."""

    first: Day
    marks: str
    """A letter for each day: "a" for the first entry of the legend, and so on, or a space for nothing."""
    legend: tuple[tuple[str, Tone], ...]
    link: str
    """In it, "{day}" stands for a day, as 2026-11-03."""


class Line(NamedTuple):
    status: str
    tone: Tone
    text: str
    link: str


class Findable(NamedTuple):
    kind: str
    """What it is, such as "task"."""
    key: str
    """What finds it when typed in full, in any case."""
    context: str
    link: str = ""
    name: str = ""
    """What people call it, if that is not its key."""
    is_suggested: bool = True
    """A part of its key or name finds it too. Ids are too many for that."""
    days: DayMarks | None = None
    lines: Sequence[Line] = ()
