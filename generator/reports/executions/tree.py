"""One execution, opened into its tasks, logics and logs."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import msgspec

from generator.formats import duration, local, plural, safe_name
from generator.reading.problems import BadRecord, Unreadable
from generator.reading.times import Times
from generator.reports.executions.figures import trigger_name
from generator.reports.executions.read import (
    COMPLETE,
    IN_PROGRESS,
    STATUSES,
    Detail,
    Execution,
    Log,
    Logic,
    Process,
    SavedLog,
    Task,
    Time,
    Timed,
    message_text,
    status_of,
)
from generator.reports.parts import Branch, Fact, LogLine, Tone, filtered, from_pattern
from generator.reports.stored import text
from generator.settings import Settings

_decode_detail = msgspec.json.Decoder(Detail).decode


def tone_of(status: str) -> Tone:
    return STATUSES[status][1] if status in STATUSES else Tone.PLAIN


class TreeBuilder:
    def __init__(self, settings: Settings, saved_logs: Mapping[str, Sequence[SavedLog]]) -> None:
        self._settings, self._saved_logs = settings.executions, saved_logs
        self._times = Times(settings.zone, settings.date_order or "dmy")
        self._clock = lru_cache(maxsize=256)(self._clock_text)

    def branch(self, execution: Execution) -> Branch:
        detail = _decode_detail(execution.detail)
        tasks = detail.tasks or []
        saved_logs = self._saved_logs.get(execution.id, ())
        for saved in saved_logs:
            _add_saved_log(tasks, saved)
        took = None if execution.completed is None else execution.completed - execution.created
        facts = [
            Fact("Id", execution.id, from_pattern(self._settings.execution_url, id=execution.id), copyable=True),
            Fact("Trigger", " ".join(filter(None, [execution.trigger_type, execution.trigger_id])) or "not stored"),
            *([Fact("Completed", self._clock(execution.completed))] if execution.completed else []),
            *(Fact("File", each.file, filtered("/sources.html", q=each.file)) for each in (execution, *saved_logs)),
        ]
        aside = [self._clock(execution.created)[:8], took is not None and duration(took), plural(len(tasks), "task")]
        return Branch(
            trigger_name(execution.trigger_id, self._settings.triggers),
            execution.status,
            tone_of(execution.status),
            " · ".join(part for part in aside if part),
            facts,
            [self._task(task, execution.id) for task in tasks],
            execution.errors.splitlines(),
            previews=list(_previews(Payload=detail.payload, Result=detail.data)),
            anchor=safe_name(execution.id),
        )

    def _task(self, task: Task, execution_id: str) -> Branch:
        process, task_id = task.data_process or Process(), text(task.task_id)
        facts = [Fact("Task", task_id, copyable=True), *_identity("Process", process, self._settings.process_url)]
        status = status_of(task.status)
        if self._settings.rerun_url and task.status and status not in (COMPLETE, IN_PROGRESS):
            facts.append(
                Fact("Platform", "Run it again", from_pattern(self._settings.rerun_url, id=execution_id, task=task_id))
            )
        logics = [self._logic(logic) for logic in task.logics or ()]
        previews = list(_previews(Result=task.result))
        return Branch(
            text(process.name) or "Task", status, tone_of(status), self._took(task), facts, logics, previews=previews
        )

    def _logic(self, logic: Logic) -> Branch:
        status = status_of(logic.status)
        facts = _identity("Logic", logic, self._settings.logic_url)
        lines = [LogLine(self._clock(log.time), text(log.level), message_text(log.message)) for log in logic.logs or ()]
        return Branch(text(logic.name) or "Logic", status, tone_of(status), self._took(logic), facts, logs=lines)

    def _instant(self, time: Time) -> int | None:
        try:
            return self._times.instant(time, "time")
        except (BadRecord, Unreadable):
            return None

    def _clock_text(self, time: Time) -> str:
        """A time that cannot be read counts in no figure, so it is shown as it is stored."""
        instant = self._instant(time)
        return text(time) if instant is None else local(instant, self._times.zone).time().isoformat("milliseconds")

    def _took(self, timed: Timed) -> str:
        if not timed.completion_timestamp:
            return ""
        start, end = self._instant(timed.creation_timestamp), self._instant(timed.completion_timestamp)
        return duration(end - start) if start and end else ""


def _identity(label: str, source: Process | Logic, pattern: str) -> list[Fact]:
    pid, revision = text(source.pid), text(source.revision)
    facts = [Fact(label, pid, from_pattern(pattern, pid=pid, revision=revision), copyable=True)] if pid else []
    return [*facts, Fact("Revision", revision)] if revision else facts


def _previews(**stored: msgspec.Raw) -> Iterator[tuple[str, str]]:
    for label, raw in stored.items():
        if len(raw) != 4 or bytes(raw) != b"null":
            yield label, msgspec.json.format(bytes(raw), indent=2).decode(errors="replace")


def _add_saved_log(tasks: list[Task], saved: SavedLog) -> None:
    """A saved log finds its task by id or name and its logic by name or id, and else gets one of its own."""
    names = [(task, text(task.task_id), text(task.data_process and task.data_process.name)) for task in tasks]
    task = next((task for task, *known in names if saved.task in known), None)
    if task is None:
        tasks.append(task := Task(task_id=saved.task))
    task.logics = task.logics or []
    logic = next((logic for logic in task.logics if saved.logic in (text(logic.name), text(logic.pid))), None)
    if logic is None:
        task.logics.append(logic := Logic(name=saved.logic))
    downloaded = {message_text(line.message) for line in saved.lines}
    only_in_result: list[Log] = [line for line in logic.logs or () if message_text(line.message) not in downloaded]
    logic.logs = [*only_in_result, *saved.lines]
