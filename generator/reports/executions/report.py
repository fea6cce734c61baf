"""The executions report: one record for each id, and the pages of the days."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby

from generator.periods import Period, overlap
from generator.reading.problems import NO_SYSTEM, Problem
from generator.reading.reader import ReadFile
from generator.reading.times import midnight
from generator.records.runs import COMPLETE, IN_PROGRESS, Execution, SavedLog, first_error
from generator.reports.executions.figures import Figures, history, page_numbers, page_path
from generator.reports.executions.section import ExecutionsSection
from generator.reports.executions.tables import TABLES
from generator.reports.executions.tree import TreeBuilder
from generator.reports.frames import during
from generator.reports.parts import Block, DetailPage, Tree
from generator.reports.report import Report
from generator.reports.spill import Spill, Spilled
from generator.wording import full_day


class Executions(Report[Execution | SavedLog]):
    folder = "executions"
    title = "Executions"
    noun = "executions"
    how_to_fill = "Save each execution's result as JSON in the content folder's executions/."
    tables = TABLES
    name_slack = 1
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

    def keep(self, records: Iterable[Execution | SavedLog]) -> Iterable[Execution | SavedLog]:
        return (each for each in records if isinstance(each, SavedLog) or each.day in self.wanted_days)

    def combine(self, files: Sequence[ReadFile[Execution | SavedLog]]) -> Iterable[Problem]:
        by_id: dict[str, Execution] = {}
        self._saved_logs: dict[str, list[SavedLog]] = {}
        for record in (record for file in files for record in file.records):
            if isinstance(record, SavedLog):
                self._saved_logs.setdefault(record.execution, []).append(record)
            else:
                by_id[record.id] = _better(record, by_id[record.id]) if record.id in by_id else record

        problems = []
        for execution_id, logs in self._saved_logs.items():
            if (execution := by_id.get(execution_id)) is None:
                reason = f"No result is stored for the execution {execution_id!r}. Save it beside its folder of logs."
                near = (log for log in logs if log.days and overlap(log.days[1:], self.wanted_days))
                problems += [
                    Problem(log.file, reason, days=log.days and log.days[1:], system=NO_SYSTEM) for log in near
                ]
            elif execution.status != COMPLETE and not execution.logged_error:
                logged = first_error(line for log in logs for line in log.lines)
                by_id[execution_id] = execution._replace(logged_error=logged)
        executions = sorted(by_id.values(), key=lambda execution: execution[:3])
        pages = page_numbers(executions)
        self._history = history(executions, pages, self.settings.executions.triggers)
        days = set(self.context.days)
        self._spill = Spill()
        self._pages = {
            place: self._spill.put_records([execution for execution, _ in on_page])
            for place, on_page in groupby(zip(executions, pages, strict=True), lambda pair: (pair[0].day, pair[1]))
            if place[0] in days
        }
        return problems

    def sections(self, period: Period, system: str | None) -> list[ExecutionsSection]:
        # No clock is read: the time is at least that of the newest execution, and the start of the as-of day.
        created = during(self._history, period.days)["created"].to_numpy()
        now = max(midnight(self.context.request.as_of.toordinal(), self.settings.zone), created.max(initial=0))
        stuck_before = now - self.settings.executions.stuck_after_minutes * 60_000
        return [ExecutionsSection(self, period, Figures(self._history, period.days, stuck_before))]

    def detail_pages(self) -> list[DetailPage]:
        builder = TreeBuilder(self.settings, self._saved_logs)
        return [
            DetailPage(
                page_path(day, page),
                f"Executions of {full_day(day)}" + f", page {page + 1}" * (page > 0),
                day,
                partial(self._blocks, builder, spilled),
            )
            for (day, page), spilled in self._pages.items()
        ]

    def _blocks(self, builder: TreeBuilder, spilled: Spilled) -> list[Block]:
        return [Tree([builder.branch(execution) for execution in self._spill.records(spilled, Execution)])]


def _better(one: Execution, other: Execution) -> Execution:
    """Finished beats in progress, then later beats earlier, then a full result beats a reply."""

    def rank(each: Execution) -> tuple[object, ...]:
        content = (len(each.detail), each.detail, each.status, each.errors, -each.created)
        return each.status != IN_PROGRESS, each.completed or 0, *content, -len(each.file), each.file

    worse, better = sorted([one, other], key=rank)
    # Only the reply lists the errors, and only the full result has the tasks.
    return better._replace(errors=better.errors or worse.errors) if better.status == worse.status else better
