"""Executions reduced to the shape that all subjects share: a row for a job and a day."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from statistics import median
from sys import intern

import pyarrow as pa

from generator.grouping import grouped
from generator.periods import Day
from generator.records.runs import COMPLETE, FAILURES, IN_PROGRESS, NOT_EXECUTED, STREAM
from generator.reports.executions.rows import Execution, executions_in
from generator.reports.executions.tries import badness
from generator.subjects.shape import Stated, SubjectDay
from generator.subjects.subject import FindingKinds, SubjectKind
from generator.wording import count, excerpt

MOST_CAUSES = 3
JOB = SubjectKind(
    noun="job",
    record="run",
    unit="run",
    good="complete",
    verb="runs",
    has_not="has not run",
    did_not="did not run",
    is_failing="has been failing",
    failed_latest="did not complete its latest run, on",
    failed_before="had a run that did not complete",
    finding_kinds=FindingKinds(
        silent="silent-job", missed_days="missed-runs", failing="failing-job", failed_before="failed-executions"
    ),
    day_link=lambda day, subject: subject.link,
    target=lambda settings, subject: settings.targets.limits.get("min_complete_percent"),
    counts_runs=True,
)


def job_days(executions: pa.Table) -> list[SubjectDay]:
    """Returns a row for each job and day, in order. A run counts on the day of its slot, if it has one."""
    in_order = executions_in(executions.sort_by([(name, "ascending") for name in ("slot_day", "job", "created", "id")]))
    return [_job_day(list(runs)) for _, runs in groupby(in_order, attrgetter("slot_day", "job"))]


def renamed_days(days: Sequence[SubjectDay], names: Mapping[str, str]) -> list[SubjectDay]:
    """Returns the rows under their jobs' new names, in order, and still one for each job and day."""
    job_and_day = attrgetter("day", "key")
    rows = sorted((row._replace(key=names[row.key]) if row.key in names else row for row in days), key=job_and_day)
    return [_joined(list(parts)) for _, parts in groupby(rows, job_and_day)]


def links_by_day(executions: pa.Table) -> dict[tuple[str, Day], str]:
    """Returns the link to each job's worst run of each day, or of several such the latest."""
    runs = executions.select(["job", "slot_day", "status", "link"]).to_pandas()
    ranked = runs[runs["link"] != ""].sort_values("status", key=lambda statuses: statuses.map(badness), kind="stable")
    worst = ranked.drop_duplicates(["job", "slot_day"], keep="last")
    jobs, days, links = (worst[name].tolist() for name in ("job", "slot_day", "link"))
    return {(intern(job), day): link for job, day, link in zip(jobs, days, links, strict=True)}


def merged_statements(statements: Iterable[Stated]) -> list[Stated]:
    """Returns one for each job. Of lists that differ, the fullest counts, and a job is paused only if all say so."""
    merged = []
    for own in grouped(statements, lambda each: each.key):
        fullest = max(own, key=lambda each: (each.until is None, each.schedule != "", each.owner != "", repr(each)))
        merged.append(fullest._replace(is_paused=all(each.is_paused for each in own)))
    return merged


def _job_day(every_run: Sequence[Execution]) -> SubjectDay:
    runs = [run for run in every_run if run.status != NOT_EXECUTED]
    streaming = sum(map(_is_streaming, runs))
    statuses = Counter(run.status for run in runs)
    good, pending = statuses[COMPLETE], statuses[IN_PROGRESS] - streaming
    failed = sum(statuses[status] for status in FAILURES)
    finished = [run for run in runs if run.status != IN_PROGRESS]
    durations = [run.completed - run.created for run in runs if run.completed and run.completed >= run.created]
    causes = Counter(excerpt(run.message) or run.status for run in reversed(finished) if run.status != COMPLETE)
    shortfalls = {
        "failed": failed,
        "in progress": pending,
        "streaming": streaming,
        "skipped": len(every_run) - len(runs),
        "ended otherwise": len(finished) - good - failed,
    }
    return SubjectDay(
        day=every_run[0].slot_day,
        system="",
        key=intern(every_run[0].job),
        expected=len(runs),
        good=good + streaming,
        failed=failed,
        pending=pending,
        outcome=_outcome(good, len(runs), shortfalls),
        causes="\n".join(cause for cause, _ in causes.most_common(MOST_CAUSES)),
        began=every_run[0].created,
        ended=max((run.completed for run in runs if run.completed), default=None),
        took=round(median(durations)) if durations else None,
        ended_well=(bool(finished) and finished[-1].status == COMPLETE) or _is_streaming(every_run[-1]),
        short_key=intern(min(run.short_job for run in every_run)),
        alias=intern(max(run.alias for run in every_run)),
    )


def _joined(parts: Sequence[SubjectDay]) -> SubjectDay:
    """Joins the rows of one job and day, as when the platform's own records of the day's last runs are yet to come."""
    if len(parts) == 1:
        return parts[0]
    last = max(parts, key=lambda part: (part.ended or 0, not part.ended_well))
    counts = zip(*((part.expected, part.good, part.failed, part.pending) for part in parts), strict=True)
    expected, good, failed, pending = map(sum, counts)
    shortfalls = {"failed": failed, "in progress": pending, "ended otherwise": expected - good - failed - pending}
    causes = dict.fromkeys(cause for part in (last, *parts) for cause in part.causes.splitlines())
    return last._replace(
        expected=expected,
        good=good,
        failed=failed,
        pending=pending,
        outcome=_outcome(good, expected, shortfalls) or last.outcome,
        causes="\n".join(list(causes)[:MOST_CAUSES]),
        began=min((part.began for part in parts if part.began), default=None),
        took=max(parts, key=lambda part: (part.took is not None, part.expected, part.took or 0)).took,
    )


def _outcome(good: int, runs: int, shortfalls: Mapping[str, int]) -> str:
    outcome = [f"{count(good)} of {count(runs)} complete"] if runs else []
    outcome += [f"{count(number)} {words}" for words, number in shortfalls.items() if number]
    return intern(", ".join(outcome))


def _is_streaming(run: Execution) -> bool:
    """Says whether a run is a stream that is running, and so does what it should."""
    return run.kind == STREAM and run.status == IN_PROGRESS
