"""Backups, and those that are too small to be whole."""

from collections.abc import Iterable, Iterator, Sequence

from generator.periods import Period
from generator.reading.problems import Problem
from generator.reading.reader import ReadFile
from generator.records.backups import Backup
from generator.reports.backups import BackupsSettings
from generator.reports.finding import Finding, Severity
from generator.reports.frames import frame_of
from generator.reports.parts import Card, Column, Kind, Tab, Table
from generator.reports.report import Report, Section
from generator.wording import count, plural

COLUMNS = (
    Column("database", "Database", Kind.TEXT, "What was backed up."),
    Column("day", "Day", Kind.DAY, "The day of the backup."),
    Column("megabytes", "Megabytes", Kind.COUNT, "Its size."),
)
BACKUPS = Table("backups", "Backups", COLUMNS, empty="No backup was made.")


class Backups(Report[Backup]):
    folder = "backups"
    title = "Backups"
    noun = "backups"
    how_to_fill = "Put the backup script's logs in the content folder's backups/."
    tables = (BACKUPS,)

    def combine(self, files: Sequence[ReadFile[Backup]]) -> Iterable[Problem]:
        self.backups = sorted({backup for file in files for backup in file.records})
        return ()

    def sections(self, period: Period, system: str | None) -> list[Section]:
        return [BackupsSection(self, period)]


class BackupsSection(Section):
    def __init__(self, report: Backups, period: Period) -> None:
        super().__init__(report, period, system=None)
        least = report.settings.table(BackupsSettings).least_megabytes
        self._backups = [each for each in report.backups if each.day in period.days]
        self._small = [each for each in self._backups if each.megabytes < least]

    @property
    def days_with_data(self) -> int:
        return len({each.day for each in self._backups})

    def tabs(self) -> list[Tab]:
        return [Tab(self.name, "Backups", [BACKUPS.of(frame_of(Backup, self._backups))])]

    def cards(self) -> list[Card]:
        return [Card("Too small", count(len(self._small)), "Backups below least_megabytes in site.toml.")]

    def findings(self) -> Iterator[Finding]:
        if self._small:
            headline = f"{plural(len(self._small), 'backup was', 'backups were')} too small"
            yield Finding("small-backups", Severity.NEEDS_ACTION, headline, link=self.name)

    def measures(self) -> dict[str, float | None]:
        return {"max_small_backups": len(self._small) if self._backups else None}


REPORT = Backups
