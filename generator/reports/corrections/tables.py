"""The columns of the corrections report's tables."""

from dataclasses import replace

from generator.records.corrections import STATUSES
from generator.reports.daily import Regrouping, sums
from generator.reports.parts import Column, Kind, Table
from generator.tones import Tone

_ITEM = Column("id", "Data item", Kind.CODE, "The curve or timeseries that was corrected.")
_GROUP = Column("group", "Group", Kind.TEXT, "The group that sends it.")
_SYSTEM = Column("system", "System", Kind.TEXT, "As the log states it, else from groups.json or the daily reports.")
_COUNTS = (
    Column("corrections", "Corrections", Kind.COUNT, "Each group, data item and ondate counts once."),
    Column("waiting_for_approval", "Waiting", Kind.COUNT, "Waiting for a person to approve or ignore.", tone=Tone.WARN),
    Column("to_send", "To send", Kind.COUNT, "To be sent by the next run, approved ones included."),
    Column("sent", "Sent", Kind.COUNT, "Sent again."),
    Column("failed", "Failed", Kind.COUNT, "Could not be sent.", tone=Tone.BAD),
    Column("skipped", "Skipped", Kind.COUNT, "Passed over by the run."),
    Column("ignored", "Ignored", Kind.COUNT, "Left unsent on purpose."),
    Column("too_old", "Too old", Kind.COUNT, "For an ondate further back than the group looks."),
)
_ONDATE = Column("ondate", "Ondate", Kind.DAY, "The day whose data is to be sent again.")
_ARRIVED = Column("received", "Arrived", Kind.MINUTE, "When the correction arrived.")
_SENT = Column("sent_at", "Sent", Kind.MINUTE, "When it was sent again.")
_CHANGE = Column("change", "What changed", Kind.TEXT, "As the log describes it.")
_VALUES = Column("changes", "Changes", Kind.COUNT, "How many values changed.")
_MESSAGE = Column("message", "Message", Kind.PROSE, "What the run said about it.")
_TONES = {status: tone for status, (_, tone) in STATUSES.items()}
EVER_FAILED, SENT_AGAIN, FAILED_AND_SENT_AGAIN = "failed", "sent again", "failed, sent again"
"""What the column `trouble` can say."""
_NONE = "The logs of this period hold no correction."

BY_GROUP = Table(
    "corrections",
    "Groups",
    (
        _GROUP,
        _SYSTEM,
        Column(
            "setting", "Setting", Kind.TEXT, "Off, sent automatically, or held for approval, as groups.json has it."
        ),
        *_COUNTS,
        Column("checked", "Last checked", Kind.MINUTE, "When its latest log of the period was updated."),
        Column("datasets", "Datasets watched", Kind.PROSE, "As that log lists them."),
    ),
    empty="No group is known. Add groups.json, or store a group's corrections log.",
    regrouping=Regrouping("group_key", ("group", "system", "setting"), sums(*(column.key for column in _COUNTS))),
)
CORRECTIONS = Table(
    "corrections-list",
    "Corrections, latest first",
    (
        replace(_ITEM, help=f"{_ITEM.help} One that has changed leads to its history.", link="history"),
        _GROUP,
        _ONDATE,
        Column(
            "status",
            "Status",
            Kind.STATUS,
            "As the period's latest log has it. With approve_url in site.toml, a waiting one leads to the platform.",
            link="approve",
            tones=_TONES,
            control=True,
        ),
        _ARRIVED,
        _SENT,
        Column("took", "Took", Kind.DURATION, "From its arrival to its sending. Blank if the sending came first."),
        _CHANGE,
        _VALUES,
        _MESSAGE,
        _SYSTEM,
        Column("file", "File", Kind.FILE, "That latest log. It leads to its line in Sources."),
        Column("steps", "Steps", Kind.COUNT, "How many rows its history has."),
        Column("trouble", "History", Kind.TEXT, "Whether it failed at least once, or was sent more than once."),
    ),
    empty=_NONE,
    extras=("system", "file", "steps", "trouble"),
)
BY_ITEM = Table(
    "corrections-by-item",
    "Data items, most corrected first",
    (
        _ITEM,
        Column("groups", "Groups", Kind.PROSE, "The groups that send it."),
        _COUNTS[0],
        Column("ondates", "Ondates", Kind.COUNT, "How many different ondates were corrected."),
        Column("first", "First ondate", Kind.DAY, "The earliest of them."),
        Column("last", "Last ondate", Kind.DAY, "The latest of them."),
        *_COUNTS[1:5],
        Column("received", "Last arrived", Kind.MINUTE, "When its latest correction arrived."),
    ),
    empty=_NONE,
)
CHANGES = Table(
    "corrections-history",
    "Every change of status or value",
    (
        _ITEM,
        _GROUP,
        _ONDATE,
        Column("steps", "Step", Kind.COUNT, "Its place in the history, which may begin before the period."),
        Column("day", "Log", Kind.DAY, "The day of the first log that shows it."),
        Column("what", "New", Kind.TEXT, "What differs from the step before.", control=True),
        Column("status", "Status", Kind.STATUS, "As that log has it.", tones=_TONES, control=True),
        _CHANGE,
        _MESSAGE,
        _ARRIVED,
        _SENT,
        _VALUES,
        _SYSTEM,
        Column("file", "File", Kind.FILE, "That log. It leads to its line in Sources, if it has one.", link="source"),
    ),
    empty=_NONE,
    extras=("received", "sent_at", "changes", "system", "file"),
)
STILL_OPEN = Table(
    "corrections-open",
    "Open when the period ended, oldest first",
    (
        _ITEM,
        _GROUP,
        _ONDATE,
        Column("status", "Status", Kind.STATUS, "As it was last listed.", link="approve", tones=_TONES, control=True),
        _MESSAGE,
        _ARRIVED,
        Column("day", "Last listed", Kind.DAY, "The last log up to the period's end that has it, however long ago."),
        Column(
            "now",
            "Now",
            Kind.STATUS,
            "Whether a log after the period shows that it is over.",
            tones={"open": Tone.WARN, "resolved since": Tone.GOOD},
            control=True,
        ),
        Column("resolved", "Resolved", Kind.DAY, "The day of that log."),
        _SYSTEM,
    ),
    empty="No stored log leaves a correction waiting or failed.",
)
TABLES = (BY_GROUP, CORRECTIONS, STILL_OPEN, CHANGES, BY_ITEM)
