"""The columns of the flow events report's tables. Each environment puts its own name before theirs."""

from generator.reports.daily import Regrouping, RowDays, Total, sums
from generator.reports.flow_events.coverage import COVERED, NOT_DOWNLOADED, PARTLY, PRESUMED
from generator.reports.parts import Column, Kind, Table
from generator.tones import Tone

_INTEGRATIONS = (
    Column("integration", "Integration", Kind.TEXT, "The flow's integration, or that one's parent.", control=True),
    Column("child", "Child integration", Kind.TEXT, "The flow's own integration, if it has a parent.", control=True),
)
_FLOW = Column(
    "flow",
    "Flow",
    Kind.TEXT,
    "Found by the row's flow id, run, or a step only one flow has. It leads to its page.",
    link="flow_link",
    control=True,
)
_STEP = Column("step", "Step", Kind.TEXT, "The export or import. It leads to the platform.", link="step_link")
_RUNS = Column("runs", "Runs", Kind.COUNT, "Runs with at least one event.")
_ERRORS = Column("errors", "Errors", Kind.COUNT, "Events of the type error.", tone=Tone.BAD)
_COUNTS = (
    Column("events", "Events", Kind.COUNT, "One for each record and step."),
    _ERRORS,
    Column("ignored", "Ignored", Kind.COUNT, "Records that a step left alone on purpose. They did not fail."),
)
_SHARE = Column(
    "share", "Error share", Kind.SHARE, "Errors, of events. A row that tells of a resolved error is left out."
)
_CODE = Column("code", "Code", Kind.CODE, "The error's code.")
_CAUSE = (
    Column("source", "Source", Kind.TEXT, "What raised the error."),
    Column("classification", "Classification", Kind.TEXT, "The platform's class for the error."),
)
_NONE = "No event is stored for this period."
_NO_ERRORS = "The stored events of this period hold no error."
_TOTALS = sums("events", "errors", "ignored", needs="downloaded") | {"share": Total("errors", of="attempts")}

BY_DAY = Table(
    "",
    "Days",
    (
        Column("day", "Day", Kind.DAY, "In the site's time zone."),
        Column(
            "coverage",
            "Coverage",
            Kind.STATUS,
            "Whether stored reports cover the day. Where none does, the counts are unknown, not zero.",
            tones={COVERED: Tone.GOOD, PRESUMED: Tone.PLAIN, PARTLY: Tone.WARN, NOT_DOWNLOADED: Tone.MUTED},
        ),
        *_COUNTS,
        _SHARE,
        _RUNS,
        Column(
            "download",
            "CSV file",
            Kind.TEXT,
            "The day's events that this site holds.",
            link="download_link",
            site_only=True,
        ),
        Column(
            "lacking",
            "Flows not covered",
            Kind.PROSE,
            "The flows that a partly downloaded day lacks in full or in part.",
        ),
    ),
    empty=_NONE,
    days=RowDays(),
    regrouping=Regrouping(
        "day", ("day", "coverage", "lacking"), _TOTALS | {"runs": Total("runs_of_day", needs="downloaded")}
    ),
)
BY_FLOW = Table(
    "flows",
    "Integrations and flows",
    (
        *_INTEGRATIONS,
        _FLOW,
        _RUNS,
        *_COUNTS,
        _SHARE,
        Column("last", "Latest event", Kind.MINUTE, "Its latest in the period."),
    ),
    empty=_NONE,
    regrouping=Regrouping("flow", ("integration", "child", "flow"), _TOTALS | sums("runs", needs="downloaded")),
)
BY_STEP = Table(
    "steps",
    "Steps, in the order of their flows",
    (
        *_INTEGRATIONS,
        _FLOW,
        Column("position", "Order", Kind.COUNT, "The step's place in its flow, from 0."),
        _STEP,
        *_COUNTS,
        Column("median", "Median time", Kind.DURATION, "Half of its events took no longer."),
        Column("p95", "95th percentile", Kind.DURATION, "Exact, and interpolated between the two nearest events."),
    ),
    empty=_NONE,
)
RUNS = Table(
    "runs",
    "Runs, latest first",
    (
        Column("first", "First event", Kind.SECOND, "Its first event in the period."),
        _FLOW,
        Column("lasted", "Lasted", Kind.DURATION, "From its first event to its last."),
        *_COUNTS,
        *_INTEGRATIONS,
        Column("run_id", "Run", Kind.CODE, "The run's id, which the vendor's support asks for."),
    ),
    empty=_NONE,
    days=RowDays(last="last_day", has_sums=True),
)
CAUSES = Table(
    "reasons",
    "Errors by reason",
    (
        Column(
            "reason", "Reason", Kind.PROSE, "The message, with its dates, ids and numbers other than codes blanked."
        ),
        _CODE,
        _ERRORS,
        _FLOW,
        Column("first", "First", Kind.MINUTE, "The first in the period."),
        Column("last", "Latest", Kind.MINUTE, "The latest in the period."),
        *_CAUSE,
        *_INTEGRATIONS,
    ),
    empty=_NO_ERRORS,
)
ERRORS = Table(
    "errors",
    "Errors, latest first",
    (
        Column("time", "Time", Kind.SECOND, "When the error happened."),
        Column("key", "Trace key", Kind.CODE, "The record's key. Type it under Trace a record to see its path."),
        Column("message", "Message", Kind.PROSE, "The error's message."),
        _CODE,
        _FLOW,
        _STEP,
        *_CAUSE,
        *_INTEGRATIONS,
        Column("connection", "Connection", Kind.TEXT, "It leads to the platform.", link="connection_link"),
        Column("record", "Record", Kind.URL, "The record in its source application, else in its destination."),
        Column("run_id", "Run", Kind.CODE, "The run's id."),
        Column("file", "File", Kind.FILE, "The stored report. It leads to its line in Sources."),
    ),
    empty=_NO_ERRORS,
    days=RowDays(),
    extras=("source", "classification", "integration", "child", "connection", "record", "run_id", "file"),
)
REPORTS = Table(
    "reports",
    "Stored event reports",
    (
        Column("file", "File", Kind.FILE, "It leads to its line in Sources."),
        Column("integrations", "Integration", Kind.TEXT, "The integration of its flows.", control=True),
        Column("flows", "Flows", Kind.PROSE, "The flows it was asked for, if that is recorded; else those in it."),
        Column("first", "From", Kind.MINUTE, "The start it was asked for, if that is recorded; else its first event."),
        Column("last", "To", Kind.MINUTE, "Likewise, its end."),
        Column("rows", "Rows", Kind.COUNT, "Its rows, before those that other reports have too are left out."),
        Column(
            "status",
            "Status",
            Kind.STATUS,
            "The platform's status, for a report that tallybook pull fetched.",
            tones={"completed": Tone.GOOD, "completed with errors": Tone.WARN}
            | dict.fromkeys(["failed", "canceled", "empty download", "not read in full"], Tone.BAD),
            control=True,
        ),
        Column("completed", "Completed", Kind.MINUTE, "When the platform finished it."),
    ),
    empty="No stored report covers any part of this period.",
    days=RowDays("first_day", "last_day"),
)
TABLES = (BY_DAY, BY_FLOW, BY_STEP, RUNS, CAUSES, ERRORS, REPORTS)
