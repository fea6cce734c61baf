"""Execution results, and the replies of API routes."""

from collections.abc import Iterator
from functools import lru_cache

import msgspec

from generator.reading.json_records import read_json
from generator.reading.problems import BadRecord, Unreadable
from generator.reading.scan import Scan
from generator.reading.times import Times
from generator.records.runs import (
    IN_PROGRESS,
    NO_PAYLOAD,
    LogLine,
    Platform,
    Run,
    Task,
    payloads_of,
    status_of,
)
from generator.records.values import Loose, text

_Time = str | float | None
_TRIGGER_TYPES = {"ApiRoute": "API route", "ScheduledJob": "Schedule"}


class _Log(msgspec.Struct, gc=False):
    time: _Time = None
    level: Loose = None
    message: object = None


class _Timed(msgspec.Struct, rename="camel", gc=False, kw_only=True):
    status: Loose = None
    creation_timestamp: _Time = None
    completion_timestamp: _Time = None


class _Process(msgspec.Struct, gc=False):
    name: Loose = None
    pid: Loose = None
    revision: Loose = None


class _Logic(_Timed):
    name: Loose = None
    pid: Loose = None
    revision: Loose = None
    logs: list[_Log] | None = None


class _Task(_Timed):
    task_id: Loose = None
    data_process: _Process | None = None
    result: msgspec.Raw = NO_PAYLOAD
    logics: list[_Logic] | None = None


class _Error(msgspec.Struct, gc=False):
    message: object = None


class _Metadata(_Timed):
    execution_id: Loose = None
    trigger_type: Loose = None
    trigger_id: Loose = None
    errors: list[_Error] | None = None


class _Envelope(msgspec.Struct, gc=False):
    metadata: _Metadata | None = msgspec.field(name="_metadata", default=None)
    tasks: list[_Task] | None = None
    payload: msgspec.Raw = NO_PAYLOAD
    data: msgspec.Raw = NO_PAYLOAD


_DECODER = msgspec.json.Decoder(_Envelope)


def is_results_file(scan: Scan) -> bool:
    return not scan.is_packed_table and not scan.is_blank and b'"_metadata"' in scan.opening_text


def read_results(scan: Scan) -> Iterator[Run]:
    return read_json(scan, _DECODER, _ResultReader(scan).run)


class _ResultReader:
    def __init__(self, scan: Scan) -> None:
        self._scan, self._settings = scan, scan.settings.executions
        self._times = Times(scan.settings.zone, scan.settings.date_order or "dmy")
        self._instant = lru_cache(maxsize=64)(self._instant_if_readable)
        self._platform = Platform(
            "LOC",
            job="trigger",
            run="execution",
            definition="process",
            step="logic",
            run_url=self._settings.execution_url,
            rerun_url=self._settings.rerun_url,
            definition_url=self._settings.process_url,
            step_url=self._settings.logic_url,
        )

    def run(self, envelope: _Envelope) -> Run:
        if (metadata := envelope.metadata) is None:
            raise BadRecord(
                "The reply has no `_metadata`, and so no id or time: it was saved with encapsulation off. "
                "Turn encapsulation on for the API route, or save the full result from the execution history."
            )
        created = self._scan.times.instant(metadata.creation_timestamp, "creationTimestamp")
        if not (execution_id := text(metadata.execution_id)) or created is None:
            raise BadRecord("`_metadata` has no executionId or no creationTimestamp. Save the result again.")
        completed = self._scan.times.instant(metadata.completion_timestamp, "completionTimestamp")
        trigger_type, trigger_id = text(metadata.trigger_type), text(metadata.trigger_id)
        self._scan.record_instants(created)
        return Run(
            self._platform,
            self._trigger_name(trigger_id),
            execution_id,
            # An asynchronous reply says nothing of the outcome.
            status_of(metadata.status or (IN_PROGRESS if completed is None else None)),
            created,
            completed,
            tasks=None if envelope.tasks is None else [self._task(*each) for each in enumerate(envelope.tasks)],
            aliases=(execution_id,),
            try_id=execution_id,
            message="\n".join(" ".join(_message_text(error.message).split()) for error in metadata.errors or ()),
            kind=_TRIGGER_TYPES.get(trigger_type, trigger_type),
            facts=[("Trigger", f"{trigger_type} {trigger_id}".strip() or "not stored")],
            payloads=payloads_of(self._scan, ("Payload", envelope.payload), ("Result", envelope.data)),
        )

    def _trigger_name(self, trigger_id: str) -> str:
        is_manual = trigger_id and not trigger_id.strip("0-")
        return self._settings.triggers.get(trigger_id, "Manual run" if is_manual else trigger_id or "Unknown trigger")

    def _task(self, place: int, stored: _Task) -> Task:
        task = self._timed(stored, stored.data_process or _Process())
        task.id, task.attempt, task.place = text(stored.task_id), 1, place
        task.steps = [self._logic(logic) for logic in stored.logics or ()]
        task.payloads = payloads_of(self._scan, ("Result", stored.result))
        return task

    def _logic(self, stored: _Logic) -> Task:
        step = self._timed(stored, stored)
        step.logs = [
            LogLine(self._instant(log.time) or text(log.time), text(log.level), _message_text(log.message))
            for log in stored.logs or ()
        ]
        return step

    def _timed(self, timed: _Timed, definition: _Process | _Logic) -> Task:
        return Task(
            text(definition.name),
            status_of(timed.status),
            self._instant(timed.creation_timestamp),
            self._instant(timed.completion_timestamp),
            definition=text(definition.pid),
            revision=text(definition.revision),
        )

    def _instant_if_readable(self, time: _Time) -> int | None:
        """Reads a time, or returns None.

        A time within an execution decides no status, so one that cannot be read does not cost the record.
        """
        try:
            return self._times.instant(time, "time")
        except (BadRecord, Unreadable):
            return None


def _message_text(message: object) -> str:
    return text(message) if isinstance(message, str | None) else msgspec.json.encode(message).decode()
