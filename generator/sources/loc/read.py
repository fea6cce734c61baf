"""Execution results, and the logs of logics that were saved one by one."""

import re
from collections.abc import Iterator
from functools import partial

import msgspec

from generator.reading import limits
from generator.reading.json_records import read_json
from generator.reading.problems import BadRecord, Unreadable
from generator.reading.scan import Scan
from generator.records.runs import (
    COMPLETE,
    IN_PROGRESS,
    NO_PAYLOAD,
    Detail,
    Error,
    Execution,
    Log,
    SavedLog,
    Timed,
    first_error,
    message_text,
    status_of,
)
from generator.records.values import Loose, text

_LOG_LINE = re.compile(
    r"(\d{4}-\d\d-\d\d[T ][\d:.]+(?: ?(?:Z|UTC|[+-][\d:]+))?)\s+(trace|debug|info|warn|error)(?:ing)?\b[ \t]*"
    r"(?:(?:plaintext|json)(?:[ \t]+|$))?(.*)",
    re.IGNORECASE,
)
_STARTS_AS_LOG_LINE = re.compile(r"\d{4}-\d\d-\d\dT")
_LOG_ENDING = re.compile(r"\.(log|txt)(\.gz)?$", re.IGNORECASE)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


class _Metadata(Timed):
    execution_id: Loose = None
    trigger_type: Loose = None
    trigger_id: Loose = None
    errors: list[Error] | None = None


class _Envelope(Detail):
    metadata: _Metadata | None = msgspec.field(name="_metadata", default=None)


_DECODER = msgspec.json.Decoder(_Envelope)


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
            task.result = NO_PAYLOAD
    logs = (log for task in tasks for logic in task.logics or () for log in logic.logs or ())
    scan.record_days(day := scan.times.day_of(created))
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
                scan.record_days(day - 1, day)  # Its execution may have been created just before midnight.
            elif entries and not _STARTS_AS_LOG_LINE.match(line):
                entries[-1][2].append(line)  # A message of several lines, such as a stack trace.
            elif line.strip():
                raise BadRecord("The line does not start with a time and a level. Download the log again.")
        except BadRecord as error:
            scan.faults.add(number, str(error))
    lines = [Log(instant, level, "\n".join(parts).rstrip()) for instant, level, parts in entries]
    return SavedLog(place[-3], place[-2], place[-1], scan.days, lines, scan.file.name)
