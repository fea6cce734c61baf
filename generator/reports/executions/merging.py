"""All that is stored of a run, in any files and from any sources, merged into one account of it."""

from collections.abc import Iterable, Sequence
from itertools import chain

import msgspec
from msgspec.structs import replace

from generator.grouping import grouped
from generator.reading.times import Times
from generator.records.runs import COMPLETE, FAILED, FAILURES, IN_PROGRESS, NOT_EXECUTED, Run, Task, without_namespace
from generator.reports.executions.home_made import interpret_rows
from generator.reports.executions.tries import Tries, badness, in_order, is_finished, try_id_of
from generator.reports.executions.unnamed import split_into_runs


class MergedRun(msgspec.Struct, array_like=True, gc=False):
    tries: list[Run]
    """In order, and without their tasks."""
    tasks: list[list[Task]] | None
    """The tries of each task, in order; None if no record lists its tasks."""
    files: list[str]
    """The file of the record that decides, and then those of other sources."""
    is_deduced: bool = False
    """No record of the run itself is stored, so its status and times come from its tasks."""
    conflicts: Sequence[tuple[str, str, str]] = ()
    alias: str = ""
    """What a second-hand source calls its job, if that differs only by a namespace."""

    @property
    def last(self) -> Run:
        """The try that decides."""
        return self.tries[-1]

    @property
    def created(self) -> int | None:
        last = self.tries[-1]
        if last.started is not None:
            return last.started
        return last.slot if last.ended is None else last.ended


def merged_runs(records: list[Run], nested: set[str], times: Times) -> Iterable[MergedRun]:
    """Merges related records. `nested` has the aliases of those that turned out to tell of tasks."""
    if nested:
        records = _with_nested_as_tasks(records, nested)
    first = records[0]
    if first.platform.is_home_made and all(record.platform.is_home_made for record in records):
        interpret_rows(records, times)
    if not (first.id or first.aliases):
        runs = [run for own in grouped(records, lambda each: each.platform) for run in split_into_runs(own, times)]
    elif len(records) > 1:
        runs = _split_by_id(records)
    else:
        return [_of_one_source(records)]  # As most runs are stored.
    return (_across_sources(list(map(_of_one_source, grouped(run, lambda each: each.platform.name)))) for run in runs)


def _split_by_id(records: list[Run]) -> list[list[Run]]:
    """Splits related records into runs.

    Two ids are two runs even if they share an alias, as a run does with one that replaced it.
    """
    ids = sorted({run.id for run in records if run.id})
    if len(ids) < 2:
        return [records]
    id_of = {alias: run.id for run in sorted(records, key=lambda run: run.id) if run.id for alias in run.aliases}
    return grouped(records, lambda run: run.id or next(filter(None, map(id_of.get, run.aliases)), ids[-1]))


def _with_nested_as_tasks(records: list[Run], nested: set[str]) -> list[Run]:
    """Moves what was taken for a run, but is a task of another, into that other."""
    outer = [run for run in records if nested.isdisjoint(run.aliases)]
    inner = [run for run in records if not nested.isdisjoint(run.aliases)]
    if not inner:
        return outer
    tasks = [task for run in inner for task in run.tasks or ()]
    tasks += [
        Task("", run.status, run.started, run.ended, alias=run.try_id, message=run.message)
        for run in inner
        if run.status
    ]
    # Runs that name each other as parents leave no outer one.
    host = min(outer or inner, key=lambda run: (not run.platform.is_second_hand, run.job, run.aliases, run.file))
    holder = Run(host.platform, host.job, host.id, tasks=tasks, aliases=host.aliases, namespace=host.namespace)
    return [*outer, replace(holder, file=host.file)]


def _of_one_source(records: list[Run]) -> MergedRun:
    merger = Tries()
    listed = [run.tasks for run in records if run.tasks is not None]
    tasks = _tasks(list(chain.from_iterable(listed)), merger) if listed else None
    if own := [run for run in records if run.status]:
        tries = [replace(run, tasks=None) for run in merger.of(own)]
    else:
        tries = [_deduced(records, tasks or [])]
    last = tries[-1]
    if len(records) > 1:
        last.id = last.id or max(run.id for run in records)
        last.slot = last.slot or min((run.slot for run in records if run.slot), default=None)
    last.aliases = tuple(sorted({alias for run in records for alias in run.aliases}))
    if own and is_finished(last):
        for task_tries in tasks or ():
            _close(task_tries)
    return MergedRun(tries, tasks, [last.file], not own, merger.conflicts)


def _close(tries: list[Task]) -> None:
    """Settles a task that had yet to start when its run ended."""
    if tries[-1].status == IN_PROGRESS and tries[-1].started is None:
        waiting = tries.pop()
        if not tries:
            tries.append(replace(waiting, status=NOT_EXECUTED, attempt=0))


def _tasks(records: list[Task], merger: Tries) -> list[list[Task]]:
    if len(records) == len({task.name for task in records if not task.alias and not task.is_summary}):
        return [[task] for task in sorted(records, key=_by_start)]  # Most often, each task has one record.
    summaries = [task for task in records if task.is_summary]
    records = [
        *(task for task in records if not task.alias and not task.is_summary),
        *map(merger.merged, grouped((task for task in records if task.alias), try_id_of)),
    ]
    tasks: list[list[Task]] = []
    for namesakes in grouped(records, lambda task: (task.name, task.id or task.place)):
        if len(namesakes) > 1 and any(task.alias and not task.attempt for task in namesakes):
            tasks += _unnumbered_tries(namesakes)
        else:
            tasks.append(merger.of(namesakes))
    if summaries:
        _apply_summaries(tasks, summaries)
    return sorted(tasks, key=lambda tries: _by_start(tries[0]))


def _apply_summaries(tasks: list[list[Task]], summaries: list[Task]) -> None:
    by_name = {namesakes[0][-1].name: namesakes for namesakes in grouped(tasks, lambda tries: tries[-1].name)}
    for name, summary in {task.name: task for task in sorted(summaries, key=in_order)}.items():
        if name not in by_name:
            tasks.append([summary])
        elif len(by_name[name]) == 1:
            (tries,) = by_name[name]
            if (tries[-1].started or 0) <= (summary.ended or 0):
                tries[-1] = replace(tries[-1], status=summary.status, remark=summary.remark)


def _unnumbered_tries(namesakes: list[Task]) -> list[list[Task]]:
    """Splits child runs of one name. One is a retry only if it follows a failure; else the task ran again."""
    tasks: list[list[Task]] = []
    for task in sorted(namesakes, key=lambda task: in_order(task)[1:]):
        before = tasks[-1][-1] if tasks else None
        if before and before.status in FAILURES and (before.ended or 0) <= (task.started or task.ended or 0):
            tasks[-1].append(task)
        else:
            tasks.append([task])
    return tasks


def _by_start(task: Task) -> tuple[object, ...]:
    return task.started is None, task.started or 0, task.place, task.name, task.id, task.alias


def _deduced(records: list[Run], tasks: list[list[Task]]) -> Run:
    statuses = {tries[-1].status for tries in tasks}
    if IN_PROGRESS in statuses or not statuses:
        status = IN_PROGRESS
    elif statuses == {COMPLETE, NOT_EXECUTED}:
        status = COMPLETE
    else:
        worst = max(sorted(statuses), key=badness)
        status = FAILED if FAILED in statuses else worst
    every_try = list(chain.from_iterable(tasks))
    started = min((task.started for task in every_try if task.started is not None), default=None)
    ended = max((task.ended for task in every_try if task.ended is not None), default=None)
    started = started or min((run.started for run in records if run.started is not None), default=None)
    first = min(records, key=lambda run: (run.job, run.aliases, run.file))
    is_open = status == IN_PROGRESS
    return replace(first, status=status, started=started, ended=None if is_open and started else ended, tasks=None)


def _across_sources(accounts: list[MergedRun]) -> MergedRun:
    """Lets the best account of a run decide, and the others fill in what it lacks."""
    if len(accounts) == 1:
        return accounts[0]
    latest_start = max(account.last.started or 0 for account in accounts)

    def rank(account: MergedRun) -> tuple[object, ...]:
        run = account.last
        was_run_again = is_finished(run) and run.ended is not None and run.ended < latest_start
        is_own = not run.platform.is_second_hand
        return not account.is_deduced, not was_run_again, is_finished(run), is_own, badness(run.status), run.file

    best, *others = sorted(accounts, key=rank, reverse=True)
    run = best.last
    lasts = [each.last for each in (best, *others)]
    own = next((each for each in lasts if not each.platform.is_second_hand), None)
    told = next((each for each in lasts if each.platform.is_second_hand), None)
    if own and told and without_namespace(own.job, own.namespace) == without_namespace(told.job, told.namespace):
        best.alias = told.job
    if own and run.platform.is_second_hand:
        run.platform, run.job, run.id, run.namespace = own.platform, own.job, own.id, own.namespace
    for other in others:
        run.slot = run.slot or other.last.slot
        run.url = run.url or other.last.url
        run.kind = run.kind or other.last.kind
        if other.last.status == run.status:
            run.message = run.message or other.last.message
        best.files = list(dict.fromkeys(best.files + other.files))
        best.conflicts = [*best.conflicts, *other.conflicts]
        best.tasks = _with_other_tasks(best.tasks, other.tasks)
    return best


def _with_other_tasks(tasks: list[list[Task]] | None, others: list[list[Task]] | None) -> list[list[Task]] | None:
    """Fills in tries and their causes. No task is added, since two sources may give one task two names."""
    if not tasks or not others:
        return tasks or others
    others_by_name = {(tries[-1].name, tries[-1].place): tries for tries in others}
    for tries in tasks:
        stored = {task.attempt: task for task in tries}
        for other in others_by_name.get((tries[-1].name, tries[-1].place), ()):
            if (own := stored.get(other.attempt)) and own.status == other.status:
                own.message = own.message or other.message
            elif not own and 0 < other.attempt < tries[-1].attempt:
                tries.insert(-1, other)
        tries.sort(key=in_order)
    return tasks
