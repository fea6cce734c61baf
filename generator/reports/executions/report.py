"""The executions report: every run of every job, and the pages of the days."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from operator import attrgetter

import pandas as pd

from generator.periods import Period
from generator.reading.problems import Problem
from generator.reading.reader import ReadFile
from generator.reading.times import midnight
from generator.records.runs import LONGEST_RUN_DAYS, Run, SavedLog
from generator.reports.executions import ExecutionsSettings
from generator.reports.executions.bundles import Packer, bundles_in
from generator.reports.executions.days import JOB, job_days, links_by_day, merged_statements, renamed_days
from generator.reports.executions.figures import Figures, history
from generator.reports.executions.naming import final_names
from generator.reports.executions.rows import executions_in
from generator.reports.executions.section import ExecutionsSection
from generator.reports.executions.store import RunStore
from generator.reports.executions.tables import tables_in
from generator.reports.executions.words import Words, words_of
from generator.reports.findable import Findable
from generator.reports.frames import during
from generator.reports.parts import DetailPage
from generator.reports.report import Context, Report, state_text
from generator.reports.spill import Spill
from generator.reports.watch.watchlist import Watchlist
from generator.request import Request
from generator.subjects.shape import Stated, SubjectDay
from generator.subjects.subject import Subject
from generator.wording import full_day, iso_day

Kept = bytes | SavedLog | Stated


class Executions(Report[Kept]):
    folder = "executions"
    title = "Executions"
    noun = "executions"
    how_to_fill = (
        "Put files from dbt, Airflow, OpenLineage or LOC, or a table of runs, in the content folder's executions/."
    )
    tables = tables_in(Words())
    name_slack = 1
    record_slack = LONGEST_RUN_DAYS
    fact_type = SubjectDay
    about = (
        "An execution is one run of a job: a dbt invocation with its nodes, an Airflow DAG run with its tasks, an "
        "OpenLineage run with its child runs, a row of a table, or a LOC trigger's execution, whose tasks run their "
        "logics in turn. Each is shown once, on the day its last try began, however many files and sources tell of it.",
        "The last try decides, and earlier ones are retries. A warning is shown, and is no failure. The calendar has "
        "a run on the day that it was scheduled for.",
        "Complete: no error, and in time. In Progress: queued or running when it was saved. Timeout: a task ran past "
        "its limit. Execution Error: it failed. Complete with Error: part of it failed, or an error was handled. "
        "System Error: a logic could not run, or its error handler failed too. Not Execute: it was skipped, or passed "
        "over after a failure. Cancelled: it was stopped, and so is not complete.",
        "An execution's page has an address of its own, to send to a colleague. Payloads and results are left out "
        "unless show_payloads is on. Running a task again happens on the platform.",
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._spill = Spill()

    @classmethod
    def is_in(cls, request: Request) -> bool:
        return super().is_in(request) or any(entry.job for entry in request.settings.expect)

    def keep(self, records: Iterable[Run | SavedLog | Stated]) -> Iterator[Kept]:
        # A record from just outside the days wanted may start or finish a run that reaches into them.
        first, stop = self.wanted_days.start - LONGEST_RUN_DAYS, self.wanted_days.stop + LONGEST_RUN_DAYS
        packer = Packer(range(midnight(first, self.settings.zone), midnight(stop, self.settings.zone)))
        for record in records:
            if isinstance(record, Run):
                packer.add(record)
            else:
                yield record
        yield from packer.packed_bundles(self._spill)

    def combine(self, files: Sequence[ReadFile[Kept]]) -> Iterable[Problem]:
        packed, saved_logs, statements = [], [], []
        for file in files:
            for record in file.records:
                if isinstance(record, bytes):
                    packed.append((record, file.file.name))
                elif isinstance(record, SavedLog):
                    saved_logs.append(record)
                else:
                    statements.append(record._replace(key=self.settings.job_named(record.key)))
        self.stated = merged_statements(statements)
        """What the platforms themselves say of their jobs."""
        self.store = RunStore(self.settings, self.wanted_days, set(self.context.days), self._spill)
        bundles = (bundle for some, file in packed for bundle in bundles_in(some, file))
        return self.store.fill(bundles, saved_logs)

    def daily_facts(self) -> Iterable[SubjectDay]:
        return job_days(self.store.executions)

    def take_facts(self, facts: Sequence[SubjectDay]) -> None:
        sightings = self.store.sightings().union(map(attrgetter("key", "short_key", "alias"), facts))
        declared = [*(each.key for each in self.stated), *(each.job for each in self.settings.expect if each.job)]
        if names := final_names(sightings, declared):
            self.store.rename_jobs(names)
            facts = renamed_days(facts, names)
        links = links_by_day(self.store.executions)
        kind = replace(JOB, day_link=lambda day, subject: links.get((subject.key, day), subject.link))
        self._watchlist = Watchlist(self.context, kind, facts, self.stated)

    def sections(self, period: Period, system: str | None) -> list[ExecutionsSection]:
        # No clock is read: the time is at least that of the newest execution, and the start of the as-of day.
        created = during(self._history, period.days)["created"].to_numpy()
        now = max(midnight(self.context.request.as_of.toordinal(), self.settings.zone), created.max(initial=0))
        stuck_before = now - self.settings.table(ExecutionsSettings).stuck_after_minutes * 60_000
        figures = Figures(self._history, *self.store.tasks, period, stuck_before)
        words = words_of(self.store.platforms.values())
        return [
            ExecutionsSection(self, period, self._watchlist, figures, words, tables_in(words, self._unused_columns))
        ]

    def record_states(self, period: Period) -> Iterator[tuple[str, str]]:
        for run in (each for each in executions_in(self.store.executions) if each.day in period.days):
            state = state_text(run.status, run.completed, run.message, self.settings.zone)
            yield f"run {run.id or run.anchor} of {run.job}, {iso_day(run.day)}", state

    def findables(self) -> Iterator[Findable]:
        rows, names = self.store.tasks
        on_site = names.loc[rows.loc[rows["day"].isin(self.context.days), "name"].unique()]
        for job, task in on_site.itertuples(index=False):
            yield Findable("task", task, job, Subject(JOB, "", job, job).link)
        for run in executions_in(self.store.executions):
            if run.id and run.link:
                context = f"{run.job} · {full_day(run.day)} · {run.status}"
                yield Findable("execution", run.id, context, run.link, is_suggested=False)

    def detail_pages(self) -> list[DetailPage]:
        return self.store.detail_pages()

    @cached_property
    def _history(self) -> pd.DataFrame:
        return history(self.store.executions)

    @cached_property
    def _unused_columns(self) -> list[str]:
        is_used = {
            "retries": self._history["retries"].any(),
            "warnings": self._history["warnings"].any(),
            "platform": len(self.store.platforms) > 1,
        }
        return [key for key in is_used if not is_used[key]]


REPORT = Executions
