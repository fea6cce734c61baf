"""The parts that reports describe themselves in. The site, the single file, the email and `check` render them.

A link is text of one of three forms: "https://..." leaves the site, "/days/2026-11-03.html#x" is a path from the top
of the site, and "deliveries-by-day#cutoff=missed" is a tab of the period and system in view.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from typing import NamedTuple

import msgspec
import pandas as pd
import pyarrow as pa

from generator.periods import Day
from generator.records.notes import Note
from generator.reports.daily import Regrouping, RowDays, Total
from generator.tones import Tone


class Kind(Enum):
    TEXT = auto()
    PROSE = auto()
    """Long text, which wraps."""
    CODE = auto()
    STATUS = auto()
    URL = auto()
    """Text that is a link if it is an http(s) address."""
    FILE = auto()
    """An input file, which leads to its line in Sources."""
    COUNT = auto()
    SHARE = auto()
    """Per cent."""
    DURATION = auto()
    """Milliseconds."""
    DAY = auto()
    MINUTE = auto()
    """An instant, in milliseconds since 1970, shown to the minute."""
    SECOND = auto()
    CLOCK = auto()
    """Minutes after midnight."""


@dataclass(frozen=True)
class Column:
    """One definition for a column's HTML, its CSV field and its help."""

    key: str
    label: str
    kind: Kind
    help: str
    link: str = ""
    """The key of the frame's column that holds each row's link."""
    tones: Mapping[str, Tone] = field(default_factory=dict)
    """For a status, by its text."""
    tone: Tone = Tone.PLAIN
    """For a count, when it is not zero."""
    control: bool = False
    """Gets a menu of its values above the table."""
    site_only: bool = False
    """Speaks of the site's own files, so other outputs leave it out."""


@dataclass(frozen=True)
class Table:
    """Declared once without rows, for Help; `of` gives it rows."""

    name: str
    title: str
    columns: tuple[Column, ...]
    empty: str
    note: str = ""
    rows: pd.DataFrame = field(default_factory=pd.DataFrame, compare=False)
    where: tuple[str, object] | None = None
    """Only rows with this value in this column. Views share one frame, so that it is formatted once."""
    days: RowDays | None = None
    """Which days each row belongs to. Without this or `regrouping`, a custom period leaves the table out."""
    regrouping: Regrouping | None = None
    extras: tuple[str, ...] = ()
    """The keys of its last columns, eight at most, which a screen shows on request so that the others have room."""

    def of(self, rows: pd.DataFrame, where: tuple[str, object] | None = None) -> "Table":
        return replace(self, rows=rows, where=where)


@dataclass(frozen=True)
class Card:
    """A figure with its label and its help."""

    label: str
    text: str
    help: str
    note: str = ""
    tone: Tone = Tone.PLAIN
    link: str = ""
    headline: "Headline | None" = None
    total: Total | None = None
    """How it adds up from the section's daily figures. Without it, a narrowed page shows no figure."""


class Headline(NamedTuple):
    """Marks a card as one of the overview's main figures."""

    label: str
    value: float | None
    better: int = 0
    """1 if more is better, -1 if less is."""
    is_share: bool = False
    key: str = ""
    """In summary.json, if that is not the card's label."""


class Series(NamedTuple):
    label: str
    tone: Tone
    values: Sequence[int]
    column: str = ""
    """The column of the section's daily figures that it adds up."""


@dataclass(frozen=True)
class Chart:
    """Stacked bars of counts."""

    title: str
    labels: Sequence[str]
    ticks: Sequence[str]
    """A short form of each label, for the axis."""
    series: Sequence[Series]
    by: str = ""
    """The column of the section's daily figures that holds each row's label. Without it, a narrowed page has none."""
    unknown: Mapping[str, str] = field(default_factory=dict)
    """By label, why a bar is missing or too short, such as "not downloaded"."""


class Mark(StrEnum):
    ALL_SENT = "good"
    SHORT = "warn"
    FAILED = "bad"
    NOTHING_EXPECTED = "na"
    NO_REPORT = "none"
    MISSING = "missing"
    UNREADABLE = "unreadable"


class Cell(NamedTuple):
    mark: Mark
    text: str
    description: str
    link: str = ""
    missed_cutoff: bool = False


class CalendarRow(NamedTuple):
    label: str
    cells: Sequence[Cell]
    link: str = ""


@dataclass(frozen=True)
class Calendar:
    """A cell for each subject and day."""

    days: range
    rows: Sequence[CalendarRow]
    noted_days: frozenset[Day]
    title: str
    """What a cell is the per cent of, such as "Items sent"."""
    left_out: str = ""
    """The rows that there was no room for, in words."""
    drill_down: Table | None = None
    """Has the columns `report` and `day`, by which a cell finds its rows."""


@dataclass(frozen=True)
class Weeks:
    """A calendar of one row, laid out with a column for each week."""

    calendar: Calendar


@dataclass(frozen=True)
class Trend:
    """A line of shares, times of day or durations."""

    title: str
    labels: Sequence[str]
    values: Sequence[float | None]
    kind: Kind
    target: float | None = None


class Bar(NamedTuple):
    days: range
    tone: Tone
    description: str
    is_open: bool


class SpansRow(NamedTuple):
    label: str
    link: str
    bars: Sequence[Bar]


@dataclass(frozen=True)
class Spans:
    """Bars along a line of days."""

    title: str
    days: range
    rows: Sequence[SpansRow]
    legend: Sequence[tuple[str, Tone]]
    left_out: str = ""


@dataclass(frozen=True)
class Remark:
    """A sentence between blocks, perhaps with a command to copy."""

    text: str
    command: str = ""
    tone: Tone = Tone.PLAIN
    site_only: bool = False


class Fact(NamedTuple):
    label: str
    text: str
    link: str = ""
    copyable: bool = False


@dataclass(frozen=True)
class Panel:
    """One subject of a detail page."""

    anchor: str
    title: str
    cell: Cell
    facts: Sequence[Fact]
    table: Table | None
    link: str = ""


class Branch(msgspec.Struct, gc=False):
    """Something that opens into more: an execution, a task or a logic."""

    title: str
    status: str
    tone: Tone
    aside: str
    id: str
    id_link: str
    facts: tuple[Fact, ...]
    children: Sequence["Branch"] = ()
    errors: Sequence[str] = ()
    logs: Sequence[tuple[str, str]] = ()
    """Levels and texts: the first line, and then each run of lines of one level."""
    previews: Sequence[tuple[str, str]] = ()
    anchor: str = ""


@dataclass(frozen=True)
class Tree:
    """Branches that a reader opens one by one."""

    branches: Sequence[Branch]


@dataclass(frozen=True)
class CsvLink:
    """A table that is offered as a CSV file, and not shown."""

    table: Table
    suffix: str = ""
    """Goes after the page's name in that of the file, if the page offers several."""


@dataclass(frozen=True)
class TraceSearch:
    """A search box for one record's events."""

    environment: str


Block = Table | Chart | Trend | Spans | Calendar | Weeks | Remark | Note | Panel | Tree | CsvLink | TraceSearch


@dataclass(frozen=True)
class Tab:
    """A page of a section."""

    name: str
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class DetailPage:
    """A page that belongs to a day, so that all periods share it."""

    path: str
    title: str
    day: Day
    blocks: Callable[[], Sequence[Block]]


@dataclass(frozen=True)
class Ledger:
    """Rows too many for a table: a CSV file a day, and their share of the site's trace index."""

    folder: str
    batches: Callable[[], Iterator["LedgerBatch"]]


class LedgerBatch(NamedTuple):
    """Three views of the same rows, in order of time."""

    days: Sequence[tuple[Day, int]]
    """Each day, and how many of the rows are its."""
    rows: pa.Table
    trace: pa.Table
    """The columns key, time (the site's clock, as milliseconds) and took; any others are text to show."""
