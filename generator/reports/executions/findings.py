"""Findings about single runs, which a job's good and bad days do not show."""

from collections.abc import Iterator, Sequence
from zoneinfo import ZoneInfo

import pandas as pd

from generator.periods import Day
from generator.reading.times import midnight
from generator.records.runs import IN_PROGRESS
from generator.reports.executions.days import JOB
from generator.reports.executions.tables import HISTORY
from generator.reports.finding import Finding, Severity
from generator.reports.links import filtered
from generator.subjects.subject import Subject
from generator.subjects.timeline import Timeline
from generator.wording import count, day_before, excerpt, local


def stuck_findings(stuck: pd.DataFrame, timelines: Sequence[Timeline], days: range) -> Iterator[Finding]:
    """Yields one finding for each job, so that it reaches the job's owner. `stuck` has the newest run first."""
    by_job = dict(iter(stuck.groupby("job")))
    for timeline in timelines:
        if (runs := by_job.pop(timeline.subject.key, None)) is not None:
            yield _stuck_in_period(timeline.subject, runs, days)
        elif since := _stuck_since(timeline, days):
            subject = timeline.subject
            headline = _one_is_stuck(subject, since, days)
            yield Finding(
                "stuck-executions", Severity.NEEDS_ACTION, headline, subject.link, subject=subject, since=since
            )
    for job, runs in by_job.items():  # Their slots lie outside the days that a timeline covers.
        yield _stuck_in_period(Subject(JOB, "", str(job), str(job)), runs, days)


def earlier_run_findings(
    runs: pd.DataFrame, timelines: Sequence[Timeline], days: range, zone: ZoneInfo
) -> Iterator[Finding]:
    """Yields a finding for each job with a run that counts before the period, and that ended badly within it.

    A stream may fail months after it began, and a backfill long after its slot.
    """
    ended = runs["completed"].fillna(runs["created"])
    is_within = ended.between(midnight(days.start, zone), midnight(days.stop, zone), inclusive="left")
    failures = runs.assign(ended=ended)[is_within & (runs["failed"] | runs["other"]) & (runs["slot_day"] < days.start)]
    timeline_of = {timeline.subject.key: timeline for timeline in timelines}
    for job, own in failures.groupby("job"):
        latest, timeline = own.sort_values("ended").iloc[-1], timeline_of.get(str(job))
        day = local(latest["ended"], zone).toordinal()
        if timeline and _is_accounted_for(timeline, int(latest["slot_day"]), day):
            continue
        subject = timeline.subject if timeline else Subject(JOB, "", str(job), str(job))
        is_over = timeline and (timeline.is_retired or _has_recovered(timeline, latest["ended"], day))
        slot, when = day_before(int(latest["slot_day"]), days[-1]), day_before(day, days[-1])
        yield Finding(
            "earlier-run-failed",
            Severity.PAST if is_over else Severity.ONGOING,
            f"The run of {excerpt(subject.name, 60)} from {slot} ended on {when} without completing",
            latest["link"] or (subject.link if timeline else HISTORY),
            [excerpt(latest["message"]) or f"{excerpt(latest['status'])}."],
            len(own),
            subject=subject,
            since=day,
            until=day if is_over else None,
        )


def matters_of(runs: pd.DataFrame) -> list[str]:
    """Returns each run's key for `Finding.matters`. A run with no id is told from its job's others by its start."""
    columns = zip(runs["job"], runs["id"], runs["created"], strict=True)
    return [f"run {job} {run or start}" for job, run, start in columns]


def _stuck_in_period(subject: Subject, runs: pd.DataFrame, days: range) -> Finding:
    oldest, name = runs.iloc[-1], excerpt(subject.name, 60)
    since = int(oldest["day"])
    headline, link, others = _one_is_stuck(subject, since, days), oldest["link"], ""
    if len(runs) > 1:
        first = day_before(since, days[-1])
        headline = f"{count(len(runs))} executions of {name} are stuck in progress, the oldest since {first}"
        link, others = filtered(HISTORY, job=subject.key, status=IN_PROGRESS), f" and {count(len(runs) - 1)} more"
    return Finding(
        "stuck-executions",
        Severity.NEEDS_ACTION,
        headline,
        link,
        [f"No finished record is stored for {excerpt(oldest['id'] or oldest['job'], 60)}{others}."],
        len(runs),
        subject=subject,
        since=since,
        matters=matters_of(runs),
        all_clear=f"The executions of {name} that were stuck have ended",
    )


def _stuck_since(timeline: Timeline, days: range) -> Day | None:
    """Returns the day of a job's latest run, if that lies before the period and has not ended."""
    if not timeline.stored or timeline.later or timeline.is_retired:
        return None
    latest = timeline.stored[max(timeline.stored)]
    return latest.day if latest.pending and latest.day < days.start and latest.day not in timeline.planned else None


def _one_is_stuck(subject: Subject, since: Day, days: range) -> str:
    name = excerpt(subject.name, 60)
    return f"An execution of {name} has been stuck in progress since {day_before(since, days[-1])}"


def _is_accounted_for(timeline: Timeline, slot_day: Day, end_day: Day) -> bool:
    """Says whether a failure was in planned work, or is part of the streak that the job's own finding tells of."""
    is_told = any(record.day == slot_day for record in timeline.streak)
    return is_told or not timeline.planned.isdisjoint((slot_day, end_day))


def _has_recovered(timeline: Timeline, failed_at: float, end_day: Day) -> bool:
    """Says whether it has had a good day since a failure, that day included, or a run that ended well after it."""
    good = (record for record in (*timeline.stored.values(), *timeline.later) if timeline.is_good(record))
    return any(record.day >= end_day or (record.ended or 0) > failed_at for record in good)
