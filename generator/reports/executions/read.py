"""Execution results, and the logs of logics that were saved one by one."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import msgspec

from generator.reading import limits
from generator.reading.json_records import read_json
from generator.reading.problems import BadRecord, Unreadable
from generator.reading.scan import Scan
from generator.reading.tables import plain_name
from generator.reports.parts import Tone
from generator.reports.stored import Loose, text

Time = str | float | None

COMPLETE, IN_PROGRESS = "Complete", "In Progress"
STATUSES = {
    COMPLETE: ("complete", Tone.GOOD),
    IN_PROGRESS: ("in_progress", Tone.WARN),
    "Timeout": ("timeout", Tone.HELD),
    "Execution Error": ("execution_error", Tone.BAD),
    "Complete with Error": ("complete_with_error", Tone.BAD),
    "System Error": ("system_error", Tone.ABSENT),
    "Not Execute": ("not_execute", Tone.MUTED),
}
"""Each status as it is shown, with the figure that it counts in."""
FAILURES = ("Timeout", "Execution Error", "Complete with Error", "System Error")

_SPELLINGS = {plain_name(status): status for status in STATUSES}
_SPELLINGS |= {"success": COMPLETE, "completed": COMPLETE, "error": "Execution Error", "notexecuted": "Not Execute"}
_LOG_LINE = re.compile(
    r"(\d{4}-\d\d-\d\d[T ][\d:.]+(?: ?(?:Z|UTC|[+-][\d:]+))?)\s+(trace|debug|info|warn|error)(?:ing)?\b[ \t]*"
    r"(?:(?:plaintext|json)(?:[ \t]+|$))?(.*)",
    re.IGNORECASE,
)
_STARTS_AS_LOG_LINE = re.compile(r"\d{4}-\d\d-\d\dT")
_LOG_ENDING = re.compile(r"\.(log|txt)(\.gz)?$", re.IGNORECASE)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_NOTHING = msgspec.Raw(b"null")


class Log(msgspec.Struct, gc=False):
    time: Time = None
    level: Loose = None
    message: object = None


class Timed(msgspec.Struct, rename="camel", omit_defaults=True, gc=False, kw_only=True):
    status: Loose = None
    creation_timestamp: Time = None
    completion_timestamp: Time = None


class Process(msgspec.Struct, omit_defaults=True, gc=False):
    name: Loose = None
    pid: Loose = None
    revision: Loose = None


class Logic(Timed):
    name: Loose = None
    pid: Loose = None
    revision: Loose = None
    logs: list[Log] | None = None


class Task(Timed):
    task_id: Loose = None
    data_process: Process | None = None
    result: msgspec.Raw = _NOTHING
    logics: list[Logic] | None = None


class Error(msgspec.Struct, rename="camel", gc=False):
    task_id: Loose = None
    message: object = None


class _Metadata(Timed):
    execution_id: Loose = None
    trigger_type: Loose = None
    trigger_id: Loose = None
    errors: list[Error] | None = None


class Detail(msgspec.Struct, omit_defaults=True, gc=False):
    """What only an execution's own page shows. It is kept as JSON until then, which takes far less memory."""

    tasks: list[Task] | None = None
    payload: msgspec.Raw = _NOTHING
    data: msgspec.Raw = _NOTHING


class _Envelope(Detail):
    metadata: _Metadata | None = msgspec.field(name="_metadata", default=None)


class Execution(NamedTuple):
    day: int
    created: int
    id: str
    completed: int | None
    status: str
    trigger_type: str
    trigger_id: str
    tasks: int
    errors: str
    """One on each line."""
    logged_error: str
    detail: bytes
    file: str


class SavedLog(NamedTuple):
    execution: str
    task: str
    logic: str
    days: range | None
    lines: Sequence[Log]
    file: str


_DECODER = msgspec.json.Decoder(_Envelope)


@cache
def status_of(written: Loose) -> str:
    """One of the seven, or else the text as it is."""
    return _SPELLINGS.get(plain_name(text(written)), text(written) or "No status")


def message_text(message: object) -> str:
    return text(message) if isinstance(message, str | None) else msgspec.json.encode(message).decode()


def read_executions(scan: Scan) -> Iterator[Execution | SavedLog]:
    if _LOG_ENDING.search(scan.file.name) and (scan.is_blank or scan.kind != "json"):
        return iter([_saved_log(scan)])
    return read_json(scan, _DECODER, partial(_execution, scan))


def _execution(scan: Scan, envelope: _Envelope) -> Execution:
    if (metadata := envelope.metadata) is None:
        raise BadRecord(
            "The reply has no `_metadata`, and so no id or time: it was saved with encapsulation off. "
            "Turn encapsulation on for the API route, or save the full result from the execution history."
        )
    created = scan.times.instant(metadata.creation_timestamp, "creationTimestamp")
    if not (execution_id := text(metadata.execution_id)) or created is None:
        raise BadRecord("`_metadata` has no executionId or no creationTimestamp. Save the result again.")
    completed = scan.times.instant(metadata.completion_timestamp, "completionTimestamp")
    # An asynchronous reply says nothing of the outcome.
    status = status_of(metadata.status or (IN_PROGRESS if completed is None else None))
    tasks = envelope.tasks or []
    if scan.settings.show_payloads:
        detail = Detail(tasks, envelope.payload, envelope.data)
    else:
        detail = Detail(tasks)
        for task in tasks:
            task.result = _NOTHING
    logs = (log for task in tasks for logic in task.logics or () for log in logic.logs or ())
    scan.saw(day := scan.times.day_of(created))
    return Execution(
        day,
        created,
        execution_id,
        completed,
        status,
        text(metadata.trigger_type),
        text(metadata.trigger_id),
        len(tasks),
        "\n".join(" ".join(message_text(error.message).split()) for error in metadata.errors or ()),
        "" if status == COMPLETE else first_error(logs),
        msgspec.json.encode(detail),
        scan.file.name,
    )


def first_error(logs: Iterator[Log]) -> str:
    return next((message_text(log.message) for log in logs if text(log.level).lower() == "error"), "")


def _saved_log(scan: Scan) -> SavedLog:
    place = _LOG_ENDING.sub("", scan.file.name).split("/")
    if len(place) < 4:
        raise Unreadable("Its lines carry no ids. Save it as executions/EXECUTION_ID/TASK/LOGIC.log.")
    written = _COLOUR_CODE.sub("", scan.whole_text(limits.LOG_BYTES).decode()).split("\n")
    if not scan.is_blank and not any(_LOG_LINE.match(line.lstrip()) for line in written):
        raise Unreadable("No line starts with a time and a level. Download the log again, or list it under `ignore`.")
    entries: list[tuple[int | None, str, list[str]]] = []
    for number, line in enumerate(written, 1):
        try:
            if found := _LOG_LINE.fullmatch(line.strip()):
                instant = scan.times.instant(found[1], "The time")
                entries.append((instant, found[2].capitalize(), [found[3]]))
                day = scan.times.day_of(instant or 0)
                scan.saw(day - 1, day)  # Its execution may have been created just before midnight.
            elif entries and not _STARTS_AS_LOG_LINE.match(line):
                entries[-1][2].append(line)  # A message of several lines, such as a stack trace.
            elif line.strip():
                raise BadRecord("The line does not start with a time and a level. Download the log again.")
        except BadRecord as error:
            scan.faults.add(number, str(error))
    lines = [Log(instant, level, "\n".join(parts).rstrip()) for instant, level, parts in entries]
    return SavedLog(place[-3], place[-2], place[-1], scan.days, lines, scan.file.name)
