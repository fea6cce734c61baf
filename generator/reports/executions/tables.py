"""The columns of the executions report's tables, in the words of the platforms that the content comes from."""

from collections.abc import Container
from dataclasses import replace
from typing import NamedTuple

from generator.reports.daily import Regrouping, RowDays, Total, sums
from generator.reports.executions.tree import TONES
from generator.reports.executions.words import Words, capitalised
from generator.reports.parts import Column, Kind, Table
from generator.tones import Tone

HISTORY = "executions"
"""The name of the first table, and of its tab."""

_STATUS = Column("status", "Status", Kind.STATUS, "As its last try ended, or stands.", tones=TONES, control=True)
_NONE = "No execution was created in this period."
_TOTALS = sums("executions", "complete", "in_progress", "timeout", "errors", "rest", "retries")
_TOTALS["share"] = Total("complete", of="finished")


class Tables(NamedTuple):
    history: Table
    by_day: Table
    by_job: Table
    slower: Table
    by_task: Table
    reasons: Table


def tables_in(words: Words, unused: Container[str] = ()) -> Tables:
    """Returns the tables in these words. `unused` has the keys of columns for which the content has nothing to show."""
    tables = (_history(words), _by_day(words), _by_job(words), _slower(words), _by_task(words), _reasons(words))
    return Tables(*(_without(table, unused) for table in tables))


def _without(table: Table, keys: Container[str]) -> Table:
    return replace(table, columns=tuple(column for column in table.columns if column.key not in keys))


def _job(words: Words, *, control: bool = True) -> Column:
    about = "The DAG, trigger or other job. It leads to its own page."
    return Column("job", capitalised(words.job), Kind.TEXT, about, link="job_link", control=control)


def _counts(words: Words) -> tuple[Column, ...]:
    return (
        Column("executions", f"{capitalised(words.run)}s", Kind.COUNT, "Each counts once, on the day it was created."),
        Column("complete", "Complete", Kind.COUNT, "Finished with no error and in time."),
        Column("in_progress", "In progress", Kind.COUNT, "No finished record is stored.", tone=Tone.WARN),
        Column("timeout", "Timeout", Kind.COUNT, "A task ran past its limit.", tone=Tone.HELD),
        Column("errors", "Errors", Kind.COUNT, "Execution Error, Complete with Error or System Error.", tone=Tone.BAD),
        Column("rest", "Other", Kind.COUNT, "Not Execute, Cancelled, or a status that Tallybook does not know."),
        Column("retries", "Retries", Kind.COUNT, "Tries before the last, of them or their tasks.", tone=Tone.WARN),
        Column("share", "Share complete", Kind.SHARE, "Complete, of those that finished."),
        Column("median", "Usually took", Kind.DURATION, "The median time from creation to completion."),
        Column("longest", "Longest", Kind.DURATION, "The longest such time."),
    )


def _history(words: Words) -> Table:
    columns = (
        _job(words),
        Column("created", "Created", Kind.SECOND, "When its last try began. It leads to its tasks.", link="link"),
        _STATUS,
        Column("took", "Took", Kind.DURATION, "From its creation to its completion."),
        Column("tasks", f"{capitalised(words.task)}s", Kind.COUNT, "Those that are stored; blank if none is listed."),
        Column("retries", "Retries", Kind.COUNT, "Tries before the last, of it or of its tasks.", tone=Tone.WARN),
        Column("warnings", "Warnings", Kind.COUNT, "Its page shows them. A warning is no failure.", tone=Tone.WARN),
        Column("message", "Error", Kind.PROSE, "Its error messages, else those of its first failed task or its logs."),
        Column("id", capitalised(words.run), Kind.CODE, "Its id. It leads to its tasks and logs.", link="link"),
        Column("platform", "Source", Kind.TEXT, "The platform whose record decides.", control=True),
        Column("kind", "Type", Kind.TEXT, "How it was started: by a schedule, by hand or by a request, say."),
        Column("file", "File", Kind.FILE, "The record that decides. It leads to its line in Sources."),
    )
    title = f"{capitalised(words.run)}s, latest first"
    return Table(HISTORY, title, columns, empty=_NONE, days=RowDays(), extras=("platform", "kind", "file"))


def _by_day(words: Words) -> Table:
    day = Column("day", "Day", Kind.DAY, "It leads to the executions of that day.", link="link")
    regrouping = Regrouping("day", ("day",), _TOTALS)
    return Table("executions-by-day", "Days", (day, *_counts(words)), _NONE, days=RowDays(), regrouping=regrouping)


def _by_job(words: Words) -> Table:
    latest = Column("latest", "Latest", Kind.MINUTE, "When it last started an execution.")
    columns = (_job(words, control=False), *_counts(words), latest)
    title = f"{capitalised(words.job)}s, most failures first"
    regrouping = Regrouping("job", ("job",), _TOTALS, "-errors")
    return Table("executions-by-trigger", title, columns, _NONE, regrouping=regrouping)


def _task(words: Words) -> Column:
    return Column("task", capitalised(words.task), Kind.TEXT, "A task, a dbt node, a child run or a data process.")


_USUALLY = Column("median", "Usually took", Kind.DURATION, "The median time of its last tries that were complete.")
_BEFORE = Column("median_before", "Before", Kind.DURATION, "The same median in the period before.")
_SLOWER_BY = Column(
    "slower_by",
    "Slower by",
    Kind.DURATION,
    "The difference, if it is at least a quarter and a second, each period has three complete runs of the task, and "
    "three in four of its times now are above three in four before.",
)


def _slower(words: Words) -> Table:
    return Table(
        "executions-slower",
        f"{capitalised(words.task)}s that have become slower",
        (_task(words), _job(words, control=False), _USUALLY, _BEFORE, _SLOWER_BY),
        empty="None has.",
    )


def _by_task(words: Words) -> Table:
    columns = (
        _task(words),
        _job(words),
        Column("runs", "Times", Kind.COUNT, "How often it is listed in the period's executions."),
        Column("failed", "Failed", Kind.COUNT, "Its last try ended in an error or a timeout.", tone=Tone.BAD),
        Column("retries", "Retries", Kind.COUNT, "Its tries before the last.", tone=Tone.WARN),
        Column("warnings", "Warnings", Kind.COUNT, "It was complete, with a warning.", tone=Tone.WARN),
        Column("not_executed", "Not Execute", Kind.COUNT, "It was skipped, or a task before it had failed."),
        _USUALLY,
        _BEFORE,
        Column("longest", "Longest", Kind.DURATION, "The longest of its last tries that were complete."),
    )
    title = f"{capitalised(words.task)}s, most failures first"
    return Table("executions-by-task", title, columns, empty=f"No {words.task} is stored for this period.")


def _reasons(words: Words) -> Table:
    columns = (
        Column("reason", "Reason", Kind.PROSE, "The error, with its dates, numbers and ids blanked."),
        _STATUS,
        Column("times", f"{capitalised(words.run)}s", Kind.COUNT, "How many failed for this reason."),
        Column("jobs", f"{capitalised(words.job)}s", Kind.PROSE, "The jobs that they are of."),
        Column("first", "First", Kind.MINUTE, "The first in the period."),
        Column("created", "Latest", Kind.MINUTE, "The latest. It leads to that execution.", link="link"),
        Column("message", "Latest message", Kind.PROSE, "Its error, in full."),
    )
    empty = "No stored execution of this period failed."
    return Table("executions-reasons", f"Reasons for failed {words.run}s", columns, empty=empty)
