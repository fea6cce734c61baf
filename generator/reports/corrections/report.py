"""The corrections report: one log for each group and day."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from generator.errors import UsageError, suggest
from generator.periods import Period
from generator.reading.problems import Problem
from generator.reading.reader import ReadFile
from generator.records.corrections import STATUSES, Log
from generator.reports.copies import latest_copies
from generator.reports.corrections.figures import Figures, all_entries
from generator.reports.corrections.section import CorrectionsSection
from generator.reports.corrections.tables import TABLES
from generator.reports.report import Context, Report, with_look_back
from generator.settings import SETTINGS_FILE


class Corrections(Report[Log]):
    folder = "corrections"
    title = "Corrections"
    noun = "corrections logs"
    how_to_fill = "Save them as JSON, CSV or xlsx in the content folder's corrections/, or run tallybook pull."
    has_systems = True
    tables = TABLES
    about = (
        "When a value changes after it was sent, a group with corrections on sends the data again for each ondate that "
        "used it, at once or after approval. A correction is one group, data item and ondate.",
        "The period is the days on which corrections were checked. An open correction is carried from log to log; it "
        "is shown once, as the latest log in the period has it. Approving and sending happen on the platform.",
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._figures: Callable[[Period], Figures] = cache(self._work_out)
        for theirs, ours in self.settings.corrections.statuses.items():
            if ours not in STATUSES:
                place = f"{context.request.content / SETTINGS_FILE}: corrections.statuses.{theirs}"
                raise UsageError(f"{place} cannot be {ours!r}. {suggest(ours, STATUSES)}")

    def keep(self, records: Iterable[Log]) -> Iterable[Log]:
        return (log for log in records if log.day in self.wanted_days)

    def combine(self, files: Sequence[ReadFile[Log]]) -> Iterable[Problem]:
        copies = (log for file in files for log in file.records)
        system_of = self.context.directory.system_of
        logs, problems = latest_copies(copies, lambda log: log.group, lambda log: system_of(log.group), lambda log: ())
        self._entries = all_entries(logs)
        self._logs = [log._replace(entries=()) for log in logs]  # The frame holds them in far less memory.
        return problems

    def sections(self, period: Period, system: str | None) -> list[CorrectionsSection]:
        return [CorrectionsSection(self, period, system, self._figures(period))]

    def _work_out(self, period: Period) -> Figures:
        directory = self.context.directory
        logs = [log for log in self._logs if log.day in period.days]
        ids = sorted({*directory.groups, *(log.group for log in logs)})
        groups = (directory.group(group_id, with_look_back(period)) for group_id in ids)
        in_view = {group.id: group for group in groups if self.context.includes(group.system)}
        return Figures(period.days, self._entries, logs, in_view, self.settings.corrections.approve_url)
