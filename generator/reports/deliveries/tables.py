"""The columns of the delivery history's tables."""

from dataclasses import replace

from generator.records.items import FAILED, HELD_BACK, NO_DATA, SENT, STATUSES, WAITING, Status
from generator.reports.daily import Regrouping, RowDays, Total, sums
from generator.reports.parts import Column, Kind, Table
from generator.tones import Tone


def _count(status: Status) -> Column:
    tone = status.tone if status in (WAITING, FAILED, NO_DATA, HELD_BACK) else Tone.PLAIN
    return Column(status.key, status.text.capitalize(), Kind.COUNT, status.help, tone=tone)


_TONES = {status.text: status.tone for status in STATUSES}
_DAY = Column("day", "Day", Kind.DAY, "The ondate. It leads to the page of that day.", link="link")
_SYSTEM = Column("system", "System", Kind.TEXT, "The system that the items go to.")
_REPORT = Column(
    "report",
    "Report",
    Kind.TEXT,
    "The feed: a system's name, with a key if it has several. It leads to its page.",
    link="page",
)
_GROUP = Column("group", "Group", Kind.TEXT, "The group that sends the items.")
_ITEM = Column("item", "Item", Kind.TEXT, "The item's name, or its id if it has none.")
_ID = Column("id", "Id", Kind.CODE, "The item's id.")
_STATUS = Column("status", "Status", Kind.STATUS, "Why it does not count as sent.", tones=_TONES, control=True)
_MESSAGE = Column("message", "Message", Kind.PROSE, "What the run said about it.")
_TIME = Column("time", "Time", Kind.MINUTE, "When the run handled it.")
_SHARE = Column("share", "Share sent", Kind.SHARE, "Items sent, of those expected.")
_FILE = Column("file", "File", Kind.FILE, "The stored report. It leads to its line in Sources.")

BY_DAY = Table(
    "deliveries-by-day",
    "Report days",
    (
        _DAY,
        _REPORT,
        Column("items", "Items", Kind.COUNT, "All items in the report, available or not."),
        *map(_count, STATUSES),
        _SHARE,
        Column(
            "cutoff",
            "Cutoff",
            Kind.STATUS,
            "The result of the cutoff check, if there was one. A miss stays a miss.",
            tones={"met": Tone.GOOD, "missed": Tone.BAD},
        ),
        Column("resolved", "Resolved", Kind.MINUTE, "When everything had been sent, after a missed cutoff."),
        Column("updated", "Updated", Kind.MINUTE, "When the report last changed."),
        _FILE,
    ),
    empty="No report is stored for these days.",
    days=RowDays(),
    extras=("updated", "file"),
)
BY_GROUP = Table(
    "deliveries-by-group",
    "Groups, least reliable first",
    (
        _GROUP,
        _SYSTEM,
        _REPORT,
        Column("days", "Days", Kind.COUNT, "Days on which the group was in a report."),
        Column("all_sent", "Days all sent", Kind.COUNT, "Days on which it sent every item that was expected."),
        Column("per_day", "Items a day", Kind.COUNT, "Its items, on average, on those days."),
        _count(SENT),
        _SHARE,
        *map(_count, (FAILED, NO_DATA, HELD_BACK)),
        Column("latest", "Latest day", Kind.DAY, "The last day of the period on which it was in a report."),
        Column("last_sent", "Last sent", Kind.MINUTE, "When it last sent an item of this period."),
    ),
    empty="No group sends to a system yet. Attach a group to a system on the platform, and store its reports.",
    regrouping=Regrouping(
        "group_key",
        ("group", "system", "report"),
        sums("days", "all_sent")
        | sums(SENT.key, FAILED.key, NO_DATA.key, HELD_BACK.key, needs="days")
        | {"share": Total(SENT.key, of="expected")},
        sort="share",
    ),
)
NOT_SENT = Table(
    "deliveries-not-sent",
    "Items not sent",
    (_DAY, _REPORT, _ITEM, _STATUS, _MESSAGE, _GROUP, _ID, _TIME, _FILE),
    empty="No stored report has an item that was expected and not sent.",
    days=RowDays(),
    extras=("file",),
)
NOT_SENT_IN_REPORT = Table(
    "not-sent", "Items not sent", (_ITEM, _STATUS, _MESSAGE, _GROUP, _ID, _TIME), empty="Everything expected was sent."
)
PROBLEM_ITEMS = Table(
    "deliveries-problem-items",
    "Items, by days not sent",
    (
        replace(_ITEM, help=f"{_ITEM.help} It leads to its status on each day.", link="history"),
        _REPORT,
        Column("days", "Problem days", Kind.COUNT, "Days on which it was expected and not sent."),
        Column(
            "now",
            "Now",
            Kind.STATUS,
            "How it stands on its group's latest report day in the period. Not listed is neither sent nor failed.",
            tones={"still fails": Tone.BAD, "still waiting": Tone.WARN, "cleared": Tone.GOOD, "not listed": Tone.MUTED},
            control=True,
        ),
        Column("first", "First", Kind.DAY, "Its first problem day in the period."),
        Column("day", "Latest", Kind.DAY, "Its latest problem day.", link="link"),
        Column("status", "Status", Kind.STATUS, "Its status on that day.", tones=_TONES),
        _MESSAGE,
        _GROUP,
        _ID,
    ),
    empty=NOT_SENT.empty,
)
REASONS = Table(
    "deliveries-reasons",
    "Reasons for items not sent",
    (
        Column("reason", "Reason", Kind.PROSE, "The message, with its dates, numbers and ids blanked."),
        _STATUS,
        Column("times", "Times", Kind.COUNT, "How often an item was not sent for this reason."),
        Column("items", "Items", Kind.COUNT, "How many different items."),
        Column("first", "First", Kind.DAY, "Its first day in the period."),
        Column("day", "Latest", Kind.DAY, "Its latest day.", link="link"),
        Column("message", "Latest message", Kind.PROSE, "One message of that day, in full."),
        Column("reports", "Reports", Kind.PROSE, "The reports that it appears in."),
    ),
    empty=NOT_SENT.empty,
)
SEND_TIMES = Table(
    "deliveries-send-times",
    "When each group finishes, tightest first",
    (
        _GROUP,
        _REPORT,
        Column("size", "Days", Kind.COUNT, "Days on which the group sent something, with a time."),
        Column(
            "min", "Earliest", Kind.CLOCK, "A day's finish is its last item sent. (+1 d) is the day after the ondate."
        ),
        Column("median", "Usual", Kind.CLOCK, "The median finish."),
        Column("max", "Latest", Kind.CLOCK, "The latest finish."),
        Column("cutoff", "Cutoff", Kind.CLOCK, "The report's most recent cutoff time."),
        Column("margin", "Usual margin", Kind.DURATION, "From the usual finish to the cutoff."),
        Column(
            "late",
            "Days late",
            Kind.COUNT,
            "Days on which it finished after the cutoff, or fell short on a day whose cutoff was missed.",
            tone=Tone.BAD,
        ),
    ),
    empty="No item was sent with a time in this period.",
)
TABLES = (BY_DAY, BY_GROUP, NOT_SENT, PROBLEM_ITEMS, REASONS, SEND_TIMES)
