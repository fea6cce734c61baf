"""Executions, with their tasks and logs."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from generator.reading.tables import plain_name
from generator.records.values import Loose, text
from generator.tones import Tone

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
NO_PAYLOAD = msgspec.Raw(b"null")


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
    result: msgspec.Raw = NO_PAYLOAD
    logics: list[Logic] | None = None


class Error(msgspec.Struct, rename="camel", gc=False):
    task_id: Loose = None
    message: object = None


class Detail(msgspec.Struct, omit_defaults=True, gc=False):
    """What only an execution's own page shows. It is kept as JSON until then, which takes far less memory."""

    tasks: list[Task] | None = None
    payload: msgspec.Raw = NO_PAYLOAD
    data: msgspec.Raw = NO_PAYLOAD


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


@cache
def status_of(written: Loose) -> str:
    """One of the seven, or else the text as it is."""
    return _SPELLINGS.get(plain_name(text(written)), text(written) or "No status")


def message_text(message: object) -> str:
    return text(message) if isinstance(message, str | None) else msgspec.json.encode(message).decode()


def first_error(logs: Iterator[Log]) -> str:
    return next((message_text(log.message) for log in logs if text(log.level).lower() == "error"), "")
