"""What a report is. A new one subclasses these two in a folder of its own, and is listed in settings/reports.py."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar
from zoneinfo import ZoneInfo

from generator.periods import Day, Period, overlap
from generator.reading.problems import Problem
from generator.reading.reader import ReadFile
from generator.reading.times import days_in_name
from generator.records.events import EventPlatform
from generator.records.notes import Note
from generator.reports.daily import Daily
from generator.reports.directory import Directory
from generator.reports.findable import Findable
from generator.reports.finding import Finding
from generator.reports.parts import Calendar, Card, DetailPage, Ledger, Tab, Table
from generator.request import Request
from generator.subjects.subject import Subject
from generator.subjects.timeline import Timeline, history_of
from generator.wording import local, moment, span_of

Record = TypeVar("Record")

LOOK_BACK_DAYS = 60
"""How far before a period the daily reports are read in full, to learn which system a group belongs to."""


@dataclass
class Context:
    """What the reports share."""

    request: Request
    directory: Directory
    event_platform: EventPlatform
    notes: list[Note] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @cached_property
    def days(self) -> list[Day]:
        """Every day of every period."""
        return sorted({day for period in self.request.periods for day in period.days})

    @cached_property
    def history_days(self) -> range:
        """The days by which each period and the one before it are judged, and on to the as-of day."""
        return range(history_of(self.days[0] - 1).start, max(self.days[-1], self.request.as_of.toordinal()) + 1)

    def includes(self, system: str) -> bool:
        return self.request.system is None or self.request.system.casefold() == system.casefold()

    def notes_on(self, days: range, system: str | None) -> list[Note]:
        return [note for note in self.notes if overlap(note.days, days) and (not system or note.is_for(system))]


def with_look_back(period: Period) -> range:
    return range(period.days.start - LOOK_BACK_DAYS, period.days.stop)


class Report(ABC, Generic[Record]):
    """Takes in the records of one folder, and gives a `Section` for each period. Its module names it `REPORT`."""

    folder: ClassVar[str]
    title: ClassVar[str]
    noun: ClassVar[str]
    """What its folder holds, in the plural."""
    how_to_fill: ClassVar[str]
    about: ClassVar[Sequence[str]] = ()
    """Paragraphs for Help."""
    tables: ClassVar[Sequence[Table]] = ()
    """Those whose columns Help explains."""
    has_systems: ClassVar[bool] = False
    name_slack: ClassVar[int] = 0
    """How many days a file's records may lie from the date in its name."""
    record_slack: ClassVar[int] = 0
    """How many days apart the parts of one record may be stored."""
    fact_type: ClassVar[Any] = None
    """The named tuple that `daily_facts` yields, if the report looks back further than its `window`."""

    def __init__(self, context: Context) -> None:
        self.context, self.settings = context, context.request.settings
        self.stored_days: range | None = None
        """From the first to the last day in the whole folder."""

    @classmethod
    def is_in(cls, request: Request) -> bool:
        """Says whether the site has this report."""
        return (request.content / cls.folder).is_dir()

    def window(self, period: Period) -> range:
        """Returns the days that the figures of a period depend on."""
        return range(period.before().days.start, period.days.stop)

    @cached_property
    def wanted_days(self) -> range:
        windows = [self.window(period) for period in self.context.request.periods]
        return range(min(days.start for days in windows), max(days.stop for days in windows))

    def keep(self, records: Iterable[Any]) -> Iterable[Record]:
        """Yields what to keep of one file's records. This may run in any process, so it must change nothing."""
        return (record for record in records if record.day in self.wanted_days)

    @abstractmethod
    def combine(self, files: Sequence[ReadFile[Record]]) -> Iterable[Problem]:
        """Takes in all that was read, and returns what is wrong between files."""

    @abstractmethod
    def sections(self, period: Period, system: str | None) -> Sequence["Section"]:
        """Returns its one section for a period and system, or one for each environment."""

    def daily_facts(self) -> Iterable[Any]:
        """Yields small facts of what `combine` took in, each with a `day` and made from that day's records alone.

        They are cached, and a seal carries them, so their fields are plain: text, numbers, flags or None.
        """
        return ()

    def take_facts(self, facts: Sequence[Any]) -> None:
        """Takes in the facts of all `context.history_days`, of every system, in order of day."""

    def facts_to_carry(self, facts: Sequence[Any]) -> Sequence[Any]:
        """Returns those of these earlier facts that a seal needs."""
        return facts

    def detail_pages(self) -> Sequence[DetailPage]:
        return ()

    def record_states(self, period: Period) -> Iterable[tuple[str, str]]:
        """Yields a lasting name for each record of the period, with its state in words, for a seal to compare."""
        return ()

    def findables(self) -> Iterable[Findable]:
        """Yields what the site's search finds on the site's days, beside the subjects."""
        return ()

    def ledgers(self) -> Sequence[Ledger]:
        return ()

    def days_by_name(self, name: str) -> range | None:
        """Returns the days on which its name places a file.

        One date on a table may be the day it was saved, so that places nothing.
        """
        days = days_in_name(name)
        if len(days) > 1 or (days and (self.name_slack or ".json" in name.lower())):
            return range(min(days) - self.name_slack, max(days) + self.name_slack + 1)
        return None


class Section(ABC):
    """One report for one period and system. Each part is worked out when it is first asked for."""

    drives_verdict = True
    trace_tab = ""
    """The tab that follows one record by its key, if it has one."""
    environment = ""
    """Tells it from the report's other sections, if there are any."""

    def __init__(self, report: Report[Any], period: Period, system: str | None) -> None:
        self.report, self.period, self.system = report, period, system
        self.name, self.title = report.folder, report.title
        self.summary_path: tuple[str, ...] = (report.folder.replace("-", "_"),)

    @property
    @abstractmethod
    def days_with_data(self) -> int:
        """How many days of the period have a record. With none, its pages say so and show no figure."""

    @abstractmethod
    def tabs(self) -> Sequence[Tab]:
        """Returns its pages. The first has the section's own name."""

    @property
    def summary(self) -> Mapping[str, Any]:
        """Its figures in summary.json."""
        return {}

    def newest(self) -> float | None:
        """Returns the latest instant in its data."""
        return None

    def cards(self) -> Sequence[Card]:
        """Returns its figures: the same cards in every period, so that two periods can be compared."""
        return ()

    def findings(self) -> Iterable[Finding]:
        """Yields what needs attention."""
        return ()

    def measures(self) -> Mapping[str, float | None]:
        """Returns the figure for each target that its report declares, or None where that is not known."""
        return {}

    def all_well(self) -> str:
        """Returns a clause for the verdict, when nothing needs attention."""
        return f"{self.report.noun} are stored"

    @property
    def timelines(self) -> Sequence[Timeline]:
        """Its feeds, jobs or flows."""
        return ()

    @property
    def daily(self) -> Daily | None:
        """The figures that its cards and chart add up on a narrowed page. Only the view of all systems is asked."""
        return None

    def ended_matters(self) -> Iterable[str]:
        """Yields each key of `Finding.matters` whose trouble a stored record shows to be over."""
        return ()

    def abandoned_matters(self) -> Mapping[str, str]:
        """Returns a sentence for each of those that ended without being mended."""
        return {}

    def calendar(self) -> Calendar | None:
        return None

    def tables_of(self, subject: Subject) -> Sequence[Table]:
        """Returns what a subject's page shows of this period: its worst parts, and its reasons."""
        return ()

    def draws_on(self, problem: Problem) -> bool:
        """Says whether damage to one of its files, before the days that are compared, could change a finding."""
        last = problem.days[-1] if problem.days else 0
        return any(last >= each.rests_on for each in self.timelines if problem.report in (None, each.subject.key))

    @property
    def is_idle(self) -> bool:
        """Whether it is known that nothing was due in the period."""
        return bool(self.timelines) and all(each.is_idle(self.period.days) for each in self.timelines)

    @property
    def stored_days(self) -> range | None:
        return self.report.stored_days

    @property
    def expects_data(self) -> bool:
        """Whether a period with no data needs attention."""
        return self.stored_days is not None

    @property
    def absence(self) -> str:
        """Why it is empty, or nothing if it is not."""
        if self.days_with_data:
            return ""
        if not (stored := self.stored_days):
            if any(each.file.startswith(f"{self.report.folder}/") for each in self.report.context.problems):
                return f"No {self.report.noun} could be read."
            return f"No {self.report.noun} are stored yet. {self.report.how_to_fill}"
        whose = f" of {self.system}" if self.system else ""
        lack = f"No {self.report.noun}{whose} are stored for {span_of(self.period.days)}."
        scope = ", over all systems" if self.system else ""
        return f"{lack} The content covers {span_of(stored)}{scope}."


def state_text(status: str, instant: float | None, message: str, zone: ZoneInfo) -> str:
    """Words a record's state for `Report.record_states`."""
    when = f" at {local(instant, zone):%Y-%m-%d %H:%M:%S}" if instant else ""
    return f"{status}{when} ({message})" if message else f"{status}{when}"


def newest_text(sections: Sequence[Section]) -> str:
    """Says how recent the data is, or nothing if it carries no time."""
    newest = max(filter(None, (section.newest() for section in sections)), default=None)
    return moment(local(newest, sections[0].report.settings.zone)) if newest else ""
