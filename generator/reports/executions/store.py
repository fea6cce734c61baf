"""Every execution that was read: rows for the figures in memory, and the detail for its page on disk."""

from collections.abc import Container, Iterator, Sequence
from functools import partial

import msgspec

from generator.periods import Day, overlap
from generator.reading.problems import NO_SYSTEM, Problem
from generator.reading.times import Times
from generator.records.runs import IN_PROGRESS, NOT_EXECUTED, Platform, SavedLog
from generator.reports.executions.bundles import Bundle, related_records
from generator.reports.executions.merging import MergedRun, merged_runs
from generator.reports.executions.paging import Page, pages_of
from generator.reports.executions.rows import Execution, TaskRows, execution_of
from generator.reports.executions.saved_logs import add_saved_log
from generator.reports.executions.tree import TreeBuilder
from generator.reports.parts import Block, DetailPage, Fact, Tree
from generator.reports.spill import Spill, Spilled
from generator.settings import Settings
from generator.wording import excerpt, local, moment

_encode = msgspec.msgpack.Encoder().encode


class RunStore:
    def __init__(self, settings: Settings, wanted_days: range, shown_days: Container[Day]) -> None:
        """Tasks are counted on `wanted_days`, and pages are kept for `shown_days`."""
        self._settings, self._wanted_days, self._shown_days = settings, wanted_days, shown_days
        self._times = Times(settings.zone, settings.date_order)
        self._log_files: dict[str, list[str]] = {}
        self._pages: list[tuple[Page, Spilled | None]] = []
        self._spill = Spill()
        self.executions: list[Execution] = []
        """In order of time."""
        self.links: list[str] = []
        """To each of them."""
        self.tasks = TaskRows()
        self.platforms: dict[str, Platform] = {}

    def fill(self, bundles: Sequence[Bundle], saved_logs: Sequence[SavedLog]) -> list[Problem]:
        """Merges all records, and returns what is wrong between them."""
        logs_by_run: dict[str, list[SavedLog]] = {}
        for log in saved_logs:
            logs_by_run.setdefault(log.run, []).append(log)
        problems: list[Problem] = []
        detailed: list[tuple[Execution, bytes]] = []
        for run in (run for related in related_records(bundles) for run in merged_runs(related, self._times)):
            if (created := run.created) is None:
                problems += _timeless(run)
                continue
            for log in (log for alias in run.last.aliases for log in logs_by_run.pop(alias, ())):
                add_saved_log(run, log)
                self._log_files.setdefault(log.run, []).append(log.file)
            execution = execution_of(run, created, self._settings.job_named(run.last.job), self._times)
            if execution.day not in self._wanted_days and execution.slot_day not in self._wanted_days:
                continue
            problems += self._conflicts(execution, run)
            if execution.day in self._wanted_days:
                self.tasks.add(execution, run)
                self.platforms[execution.platform] = run.last.platform
            detailed.append((execution, _encode(run) if execution.day in self._shown_days else b""))
        detailed.sort(key=lambda pair: pair[0][:5])
        self.executions = [execution for execution, _ in detailed]
        self._make_pages([detail for _, detail in detailed])
        return [*problems, *self._unplaced([log for logs in logs_by_run.values() for log in logs])]

    def detail_pages(self) -> list[DetailPage]:
        builder = TreeBuilder(self._settings.zone)
        return [
            DetailPage(page.path, page.title, page.day, partial(self._blocks, builder, page, spilled))
            for page, spilled in self._pages
        ]

    def _make_pages(self, details: Sequence[bytes]) -> None:
        self.links = [""] * len(details)
        for page in pages_of(self.executions, [len(detail) for detail in details], self._settings.zone):
            if page.day not in self._shown_days:
                continue
            if page.is_split:
                self._pages.append((page, None))
                continue
            self._pages.append((page, self._spill.put_records([msgspec.Raw(details[at]) for at in page.members])))
            path = page.path
            for place in page.members:
                self.links[place] = f"/{path}#{self.executions[place].anchor}"

    def _blocks(self, builder: TreeBuilder, page: Page, spilled: Spilled | None) -> list[Block]:
        executions = [self.executions[place] for place in page.members]
        if spilled is None:
            onward = [(Fact("Details", "On a page of their own", self.links[place]),) for place in page.members]
            branches = [
                builder.heading(each)._replace(facts=facts) for each, facts in zip(executions, onward, strict=True)
            ]
        else:
            runs = zip(executions, self._spill.records(spilled, MergedRun), strict=True)
            branches = [builder.branch(each, run, self._log_files.get(each.id, ())) for each, run in runs]
        return [Tree(branches)]

    def _conflicts(self, execution: Execution, run: MergedRun) -> Iterator[Problem]:
        for task, counted, other in sorted(set(run.conflicts)):
            when = moment(local(execution.created, self._settings.zone))
            subject = f"the {run.last.platform.run} of {excerpt(execution.job, 60)} at {when}"
            if task:
                subject = f"{excerpt(task, 60)} in {subject}"
            reason = (
                f"Records give {subject} as both {excerpt(counted, 30)} and {excerpt(other, 30)}, and no time or "
                "attempt says which is later. The worse counts. Remove the outdated one, or add its end or attempt."
            )
            yield Problem(execution.file, reason, days=range(execution.day, execution.day + 1), system=NO_SYSTEM)

    def _unplaced(self, logs: Sequence[SavedLog]) -> Iterator[Problem]:
        for log in logs:
            if log.days and overlap(log.days[1:], self._wanted_days):
                reason = f"No result is stored for the execution {log.run!r}. Save it beside its folder of logs."
                yield Problem(log.file, reason, days=log.days[1:], system=NO_SYSTEM)


def _timeless(run: MergedRun) -> list[Problem]:
    last = run.last
    if last.status in (NOT_EXECUTED, IN_PROGRESS):
        return []  # Tasks that never started have no times, and their run may lie outside the days that were read.
    reason = (
        f"Nothing stored says when the {last.platform.run} {excerpt(last.id, 60)!r} of {excerpt(last.job, 60)} began. "
        f"Store the {last.platform.run}'s own record too."
    )
    return [Problem(last.file, reason, system=NO_SYSTEM)]
