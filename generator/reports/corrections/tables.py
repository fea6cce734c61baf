"""The columns of the corrections report's tables."""

from generator.records.corrections import STATUSES
from generator.reports.parts import Column, Kind, Table
from generator.tones import Tone

_ITEM = Column("id", "Data item", Kind.CODE, "The curve or timeseries that was corrected.")
_GROUP = Column("group", "Group", Kind.TEXT, "The group that sends it.")
_SYSTEM = Column("system", "System", Kind.TEXT, "From groups.json, else from the daily reports.")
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
)
CORRECTIONS = Table(
    "corrections-list",
    "Corrections, latest first",
    (
        _ITEM,
        _GROUP,
        Column("ondate", "Ondate", Kind.DAY, "The day whose data is to be sent again."),
        Column(
            "status",
            "Status",
            Kind.STATUS,
            "As the period's latest log has it. With approve_url in site.toml, a waiting one leads to the platform.",
            link="approve",
            tones={status: tone for status, (_, tone) in STATUSES.items()},
            control=True,
        ),
        Column("received", "Arrived", Kind.MINUTE, "When the correction arrived."),
        Column("sent_at", "Sent", Kind.MINUTE, "When it was sent again."),
        Column("took", "Took", Kind.DURATION, "From its arrival to its sending."),
        Column("change", "What changed", Kind.TEXT, "As the log describes it."),
        Column("changes", "Changes", Kind.COUNT, "How many values changed."),
        Column("message", "Message", Kind.PROSE, "What the run said about it."),
        _SYSTEM,
        Column("file", "File", Kind.FILE, "That latest log. It leads to its line in Sources."),
    ),
    empty=_NONE,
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
TABLES = (BY_GROUP, CORRECTIONS, BY_ITEM)
