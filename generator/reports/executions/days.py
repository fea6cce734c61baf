"""Executions reduced to the shape that all subjects share: a row for a job and a day."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median

from generator.records.runs import COMPLETE, FAILURES, IN_PROGRESS, NOT_EXECUTED
from generator.reports.executions.rows import Execution
from generator.reports.executions.tries import grouped
from generator.subjects.shape import SubjectDay
from generator.wording import count, excerpt

MOST_CAUSES = 3


def job_days(executions: Iterable[Execution]) -> list[SubjectDay]:
    """Returns a row for each job and day, in order. A run counts on the day of its slot, if it has one."""
    in_order = sorted(executions, key=lambda run: (run.slot_day, run.job, run.created, run.id))
    return [_job_day(runs) for runs in grouped(in_order, lambda run: (run.slot_day, run.job))]


def _job_day(every_run: Sequence[Execution]) -> SubjectDay:
    runs = [run for run in every_run if run.status != NOT_EXECUTED]
    statuses = Counter(run.status for run in runs)
    good, pending = statuses[COMPLETE], statuses[IN_PROGRESS]
    failed = sum(statuses[status] for status in FAILURES)
    finished = [run for run in runs if run.status != IN_PROGRESS]
    durations = [run.completed - run.created for run in runs if run.completed and run.completed >= run.created]
    causes = Counter(excerpt(run.message) or run.status for run in reversed(finished) if run.status != COMPLETE)
    shortfalls = {
        "failed": failed,
        "in progress": pending,
        "skipped": len(every_run) - len(runs),
        "ended otherwise": len(finished) - good - failed,
    }
    outcome = [f"{count(good)} of {count(len(runs))} complete"] if runs else []
    outcome += [f"{count(number)} {words}" for words, number in shortfalls.items() if number]
    return SubjectDay(
        day=every_run[0].slot_day,
        system="",
        key=every_run[0].job,
        expected=len(runs),
        good=good,
        failed=failed,
        pending=pending,
        outcome=", ".join(outcome),
        causes="\n".join(cause for cause, _ in causes.most_common(MOST_CAUSES)),
        began=every_run[0].created,
        ended=max((run.completed for run in runs if run.completed), default=None),
        took=round(median(durations)) if durations else None,
        ended_well=bool(finished) and finished[-1].status == COMPLETE,
    )
