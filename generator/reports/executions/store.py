"""Every execution that was read: rows for the figures in memory, and the detail for its page on disk."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from generator.periods import Day, overlap
from generator.reading.problems import NO_SYSTEM, Problem
from generator.reading.times import Times
from generator.records.runs import IN_PROGRESS, NOT_EXECUTED, Platform, SavedLog, bad_end
from generator.reports.executions.bundles import Bundle, Related, in_batches, related_bundles
from generator.reports.executions.merging import MergedRun, merged_runs
from generator.reports.executions.naming import Sighting, renamed
from generator.reports.executions.paging import Page, pages_of
from generator.reports.executions.rows import Execution, execution_of, execution_table, executions_in
from generator.reports.executions.saved_logs import add_saved_log
from generator.reports.executions.task_rows import TaskFrames, task_frames, task_rows, task_table
from generator.reports.executions.tree import TreeBuilder
from generator.reports.frames import table_of
from generator.reports.parts import Block, DetailPage, Fact, Tree
from generator.reports.spill import Spill, Spilled
from generator.settings import Settings
from generator.wording import excerpt, local, moment
from generator.workers import spread

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(MergedRun).decode
_PLACES = pa.schema(dict.fromkeys(Spilled._fields, pa.int64()))
_IN_ORDER = [(name, "ascending") for name in ("day", "created", "job", "id", "anchor")]


@dataclass
class _Merged:
    """What a batch of runs leaves, in whichever process merged it."""

    executions: pa.Table = None
    details: pa.Table = None
    """Where the detail of each execution is spilled. It is empty on a day that is not shown."""
    tasks: pa.Table = None
    platforms: dict[str, Platform] = field(default_factory=dict)
    log_files: dict[str, list[str]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


class RunStore:
    def __init__(self, settings: Settings, wanted_days: range, shown_days: Container[Day], spill: Spill) -> None:
        """Tasks are counted on `wanted_days`, and pages are kept for `shown_days`."""
        self._settings, self._wanted_days, self._shown_days = settings, wanted_days, shown_days
        self._job_named = cache(settings.job_named)
        self._times = Times(settings.zone, settings.date_order)
        self._log_files: dict[str, list[str]] = {}
        self._pages: list[Page] = []
        self._details = table_of(_PLACES, [])
        self._spill = spill
        self.executions = execution_table([])
        """A row for each `Execution`, in order of time."""
        self._task_tables: list[pa.Table] = []
        self._job_names: Mapping[str, str] = {}
        self.platforms: dict[str, Platform] = {}

    def fill(self, bundles: Iterable[Bundle], saved_logs: Sequence[SavedLog]) -> list[Problem]:
        """Merges all records, and returns what is wrong between them."""
        logs_by_run: dict[str, list[SavedLog]] = {}
        for log in saved_logs:
            logs_by_run.setdefault(log.run, []).append(log)
        problems: list[Problem] = []
        executions, details = [self.executions], [self._details]
        batches = in_batches(related_bundles(list(bundles), self._spill))
        for merged in spread("Merging runs", partial(self._merge, logs_by_run), batches):
            executions.append(merged.executions)
            details.append(merged.details)
            problems += merged.problems
            self._task_tables.append(merged.tasks)
            self.platforms |= merged.platforms
            self._log_files |= merged.log_files
        del batches  # So that laying out the pages can use their memory.
        table = pa.concat_tables(executions)
        order = pc.sort_indices(table, _IN_ORDER)
        self.executions, self._details = table.take(order), pa.concat_tables(details).take(order)
        self._make_pages()
        unplaced = [log for run, logs in logs_by_run.items() if run not in self._log_files for log in logs]
        return [*problems, *self._unplaced(unplaced)]

    def sightings(self) -> set[Sighting]:
        names = self.executions.select(["job", "short_job", "alias"]).to_pandas().drop_duplicates()
        return set(names.itertuples(index=False, name=None))

    def rename_jobs(self, names: Mapping[str, str]) -> None:
        self._job_names = names
        place = self.executions.column_names.index("job")
        self.executions = self.executions.set_column(place, "job", renamed(self.executions["job"], names))

    @cached_property
    def tasks(self) -> TaskFrames:
        tables, self._task_tables = self._task_tables, []
        return task_frames(tables, self._job_names)

    def detail_pages(self) -> list[DetailPage]:
        builder = TreeBuilder(self._settings.zone)
        return [
            DetailPage(each.path, each.title, each.day, partial(self._blocks, builder, each)) for each in self._pages
        ]

    def _merge(self, logs_by_run: dict[str, list[SavedLog]], batch: Sequence[Related]) -> _Merged:
        merged, executions, details, tasks = _Merged(), [], [], []
        for run in self._runs_in(batch):
            if (created := run.created) is None:
                merged.problems += _timeless(run)
                continue
            for alias in run.last.aliases:
                if alias in logs_by_run and alias not in merged.log_files:
                    merged.log_files[alias] = [log.file for log in logs_by_run[alias]]
                    for log in logs_by_run[alias]:
                        add_saved_log(run, log)
            execution = execution_of(run, created, self._job_named, self._times)
            is_counted = execution.day in self._wanted_days
            if not (is_counted or self._reaches_wanted_days(execution, run)):
                continue
            if run.conflicts:
                merged.problems += self._conflicts(execution, run)
            if is_counted:
                tasks += task_rows(execution, run)
                merged.platforms[execution.platform] = run.last.platform
            executions.append(execution)
            details.append(_encode(run) if execution.day in self._shown_days else b"")
        merged.executions, merged.tasks = execution_table(executions), task_table(tasks)
        merged.details = table_of(_PLACES, self._spill.put_each(details))
        return merged

    def _reaches_wanted_days(self, execution: Execution, run: MergedRun) -> bool:
        last_day = self._times.day_of(bad_end(run.last) or execution.created)
        return execution.slot_day in self._wanted_days or last_day in self._wanted_days

    def _runs_in(self, batch: Sequence[Related]) -> Iterator[MergedRun]:
        for bundles, nested in batch:
            records = [run for bundle in bundles for run in bundle.unpacked(self._spill)]
            yield from merged_runs(records, nested, self._times)

    def _make_pages(self) -> None:
        pages = pages_of(self.executions, self._details["length"].to_pylist(), self._settings.zone)
        self._pages = [page for page in pages if page.day in self._shown_days]
        anchors, links = self.executions["anchor"].to_pylist(), [""] * len(self.executions)
        for page in self._pages:
            if not page.is_split:
                path = page.path
                for place in page.members:
                    links[place] = f"/{path}#{anchors[place]}"
        self.executions = self.executions.drop_columns("link").append_column("link", pa.array(links, pa.large_string()))

    def _blocks(self, builder: TreeBuilder, page: Page) -> list[Block]:
        executions = executions_in(self.executions.take(page.members))
        if page.is_split:
            branches = [
                builder.heading(each, Fact("Details", "On a page of their own", each.link)) for each in executions
            ]
        else:
            places = map(Spilled, *self._details.take(page.members).to_pydict().values())
            details = (_decode(self._spill.piece(place)) for place in places)
            runs = zip(executions, details, strict=True)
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
            days = range(execution.day, execution.day + 1)
            yield Problem(execution.file, reason, days=days, system=NO_SYSTEM, is_doubt=True)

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
