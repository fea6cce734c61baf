"""The columns of the executions report's tables."""

from generator.records.runs import STATUSES
from generator.reports.parts import Column, Kind, Table
from generator.tones import Tone

_STATUS = Column(
    "status",
    "Status",
    Kind.STATUS,
    "As its latest record has it.",
    tones={status: tone for status, (_, tone) in STATUSES.items()},
    control=True,
)
_TRIGGER = Column("trigger", "Trigger", Kind.TEXT, "Its name under [executions.triggers], else its id.", control=True)
_COUNTS = (
    Column("executions", "Executions", Kind.COUNT, "Each id counts once, on the day it was created."),
    Column("complete", "Complete", Kind.COUNT, "Finished with no error and in time."),
    Column("in_progress", "In progress", Kind.COUNT, "No finished record is stored.", tone=Tone.WARN),
    Column("timeout", "Timeout", Kind.COUNT, "A task ran past its limit.", tone=Tone.HELD),
    Column("errors", "Errors", Kind.COUNT, "Execution Error, Complete with Error or System Error.", tone=Tone.BAD),
    Column("rest", "Other", Kind.COUNT, "Not Execute, or a status that Tallybook does not know."),
    Column("share", "Share complete", Kind.SHARE, "Complete, of those that finished."),
    Column("median", "Usually took", Kind.DURATION, "The median time from creation to completion."),
    Column("longest", "Longest", Kind.DURATION, "The longest such time."),
)
_NONE = "No execution was created in this period."

HISTORY = Table(
    "executions",
    "Executions, latest first",
    (
        Column("id", "Execution", Kind.CODE, "Its id. It leads to its tasks, logics and logs.", link="link"),
        Column("created", "Created", Kind.SECOND, "When it was triggered."),
        _TRIGGER,
        _STATUS,
        Column("took", "Took", Kind.DURATION, "From its creation to its completion."),
        Column("tasks", "Tasks", Kind.COUNT, "The tasks in its stored result. A reply alone lists none."),
        Column("message", "Error", Kind.PROSE, "Its error messages, else the first error in its logs."),
        Column("trigger_type", "Type", Kind.TEXT, "An API route, a message queue's subscriber, or a schedule."),
        Column("file", "File", Kind.FILE, "The stored result. It leads to its line in Sources."),
    ),
    empty=_NONE,
    note="Type an id in the filter to find an execution.",
)
BY_DAY = Table(
    "executions-by-day",
    "Days",
    (Column("day", "Day", Kind.DAY, "It leads to the executions of that day.", link="link"), *_COUNTS),
    empty=_NONE,
)
BY_TRIGGER = Table(
    "executions-by-trigger",
    "Triggers, most failures first",
    (
        Column("trigger", "Trigger", Kind.TEXT, _TRIGGER.help),
        *_COUNTS,
        Column("latest", "Latest", Kind.MINUTE, "When it last started an execution."),
    ),
    empty=_NONE,
)
REASONS = Table(
    "executions-reasons",
    "Reasons for failed executions",
    (
        Column("reason", "Reason", Kind.PROSE, "The error, with its dates, numbers and ids blanked."),
        _STATUS,
        Column("times", "Executions", Kind.COUNT, "How many failed for this reason."),
        Column("triggers", "Triggers", Kind.PROSE, "The triggers that started them."),
        Column("first", "First", Kind.MINUTE, "The first in the period."),
        Column("created", "Latest", Kind.MINUTE, "The latest. It leads to that execution.", link="link"),
        Column("message", "Latest message", Kind.PROSE, "Its error, in full."),
    ),
    empty="No stored execution of this period failed.",
)
TABLES = (HISTORY, BY_DAY, BY_TRIGGER, REASONS)
