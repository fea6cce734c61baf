"""The executions report: one record for each id, and the pages of the days."""

from collections.abc import Iterable, Iterator, Sequence

from generator.periods import Period
from generator.reading.problems import Problem, Unreadable
from generator.reading.reader import ReadFile
from generator.reading.times import midnight
from generator.records.runs import LONGEST_RUN_DAYS, Run, SavedLog
from generator.reports.executions.bundles import Bundle, Packer
from generator.reports.executions.days import job_days
from generator.reports.executions.figures import Figures, history
from generator.reports.executions.section import JOB, ExecutionsSection
from generator.reports.executions.store import RunStore
from generator.reports.executions.tables import TABLES
from generator.reports.frames import during
from generator.reports.parts import DetailPage
from generator.reports.report import Report
from generator.reports.watch.watchlist import Watchlist
from generator.request import Request
from generator.subjects.shape import Stated, SubjectDay

Kept = Bundle | SavedLog | Stated


class Executions(Report[Kept]):
    folder = "executions"
    title = "Executions"
    noun = "executions"
    how_to_fill = "Save each execution's result as JSON in the content folder's executions/."
    tables = TABLES
    name_slack = 1
    record_slack = LONGEST_RUN_DAYS
    fact_type = SubjectDay
    about = (
        "An execution runs one task for each data process of its trigger, and a task runs its logics in turn. Each id "
        "is shown once, on the day it was created; a finished record wins over one in progress.",
        "Complete: no error, and in time. In Progress: still running when it was saved. Timeout: a task ran past its "
        "limit. Execution Error: one of its tasks failed. Complete with Error: a logic threw an error, which was "
        "handled. System Error: a logic could not run, or its error handler failed too. Not Execute: a logic was "
        "passed over after a System Error.",
        "An execution's page has an address of its own, to send to a colleague. Payloads and results are left out "
        "unless show_payloads is on. Running a task again happens on the platform.",
    )

    @classmethod
    def is_in(cls, request: Request) -> bool:
        return super().is_in(request) or any(entry.job for entry in request.settings.expect)

    def keep(self, records: Iterable[Run | SavedLog | Stated]) -> Iterator[Kept]:
        # A record from just outside the days wanted may start or finish a run within them.
        days = range(self.wanted_days.start - LONGEST_RUN_DAYS, self.wanted_days.stop + LONGEST_RUN_DAYS)
        packer = Packer(*(midnight(day, self.settings.zone) for day in (days.start, days.stop)))
        try:
            for record in records:
                if isinstance(record, Run):
                    packer.add(record)
                else:
                    yield record
        except Unreadable:
            yield from packer.bundles()
            raise
        yield from packer.bundles()

    def combine(self, files: Sequence[ReadFile[Kept]]) -> Iterable[Problem]:
        bundles, saved_logs = [], []
        self.stated: list[Stated] = []
        """What the platforms themselves say of their jobs."""
        for file in files:
            for record in file.records:
                if isinstance(record, Bundle):
                    record.file = file.file.name
                    bundles.append(record)
                elif isinstance(record, SavedLog):
                    saved_logs.append(record)
                else:
                    self.stated.append(record)
        self.store = RunStore(self.settings, self.wanted_days, set(self.context.days))
        problems = self.store.fill(bundles, saved_logs)
        self._history = history(self.store.executions, self.store.links)
        return problems

    def daily_facts(self) -> Iterable[SubjectDay]:
        return job_days(self.store.executions)

    def take_facts(self, facts: Sequence[SubjectDay]) -> None:
        self._watchlist = Watchlist(self.context, JOB, facts, self.stated)

    def sections(self, period: Period, system: str | None) -> list[ExecutionsSection]:
        # No clock is read: the time is at least that of the newest execution, and the start of the as-of day.
        created = during(self._history, period.days)["created"].to_numpy()
        now = max(midnight(self.context.request.as_of.toordinal(), self.settings.zone), created.max(initial=0))
        stuck_before = now - self.settings.executions.stuck_after_minutes * 60_000
        return [ExecutionsSection(self, period, self._watchlist, Figures(self._history, period.days, stuck_before))]

    def detail_pages(self) -> list[DetailPage]:
        return self.store.detail_pages()
