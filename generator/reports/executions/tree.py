"""One execution, opened into its tasks, logics and logs."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter

import msgspec

from generator.reading.problems import BadRecord, Unreadable
from generator.reading.times import Times
from generator.records.runs import (
    FAILURES,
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
from generator.records.values import Loose, text
from generator.reports.executions.figures import trigger_name
from generator.reports.parts import Branch, Fact, from_pattern, source_link
from generator.settings import Settings
from generator.tones import Tone
from generator.wording import duration, local, safe_name

_decode_detail = msgspec.json.Decoder(Detail).decode


class TreeBuilder:
    def __init__(self, settings: Settings, saved_logs: Mapping[str, Sequence[SavedLog]]) -> None:
        self._settings, self._saved_logs = settings.executions, saved_logs
        self._times = Times(settings.zone, settings.date_order or "dmy")
        self._clock = lru_cache(maxsize=256)(self._clock_text)

    def branch(self, execution: Execution) -> Branch:
        detail = _decode_detail(execution.detail)
        tasks = detail.tasks or []
        facts = _origin(execution.trigger_type, execution.trigger_id, execution.file)
        for saved in self._saved_logs.get(execution.id, ()):
            _add_saved_log(tasks, saved)
            facts += (Fact("Log", saved.file, source_link(saved.file)),)
        started = local(execution.created, self._times.zone).time().isoformat("seconds")
        took = "" if execution.completed is None else f" · {duration(execution.completed - execution.created)}"
        return Branch(
            trigger_name(execution.trigger_id, self._settings.triggers),
            *_status(execution.status),
            f"{started}{took}",
            execution.id,
            from_pattern(self._settings.execution_url, id=execution.id),
            facts,
            [self._task(task, execution.id) for task in tasks],
            execution.errors.splitlines(),
            (),
            _preview("Payload", detail.payload) + _preview("Result", detail.data),
            safe_name(execution.id),
        )

    def _task(self, task: Task, execution_id: str) -> Branch:
        process, task_id = task.data_process or Process(), text(task.task_id)
        name, facts = _identity("Process", process.name, process.pid, process.revision, self._settings.process_url)
        status, tone = _status(task.status)
        if self._settings.rerun_url and status in FAILURES:
            link = from_pattern(self._settings.rerun_url, id=execution_id, task=task_id)
            facts += (Fact("Platform", "Run it again", link),)
        logics = [self._logic(logic) for logic in task.logics or ()]
        previews = _preview("Result", task.result)
        return Branch(name, status, tone, self._took(task), task_id, "", facts, logics, (), (), previews)

    def _logic(self, logic: Logic) -> Branch:
        name, facts = _identity("Logic", logic.name, logic.pid, logic.revision, self._settings.logic_url)
        lines = [
            (level, f"{self._clock(log.time)}  {level}  {message_text(log.message)}")
            for log in logic.logs or ()
            for level in [text(log.level)]
        ]
        runs = [(level, "\n".join([line for _, line in run])) for level, run in groupby(lines[1:], itemgetter(0))]
        return Branch(name, *_status(logic.status), self._took(logic), "", "", facts, (), (), lines[:1] + runs)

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


@cache
def _status(written: Loose) -> tuple[str, Tone]:
    status = status_of(written)
    return status, STATUSES[status][1] if status in STATUSES else Tone.PLAIN


@lru_cache(maxsize=256)
def _origin(trigger_type: str, trigger_id: str, file: str) -> tuple[Fact, ...]:
    trigger = f"{trigger_type} {trigger_id}".strip() or "not stored"
    return Fact("Trigger", trigger), Fact("File", file, source_link(file))


@cache
def _identity(label: str, name: Loose, pid: Loose, revision: Loose, pattern: str) -> tuple[str, tuple[Fact, ...]]:
    link = from_pattern(pattern, pid=text(pid), revision=text(revision))
    facts = Fact(label, text(pid), link, copyable=True), Fact("Revision", text(revision))
    return text(name) or label, tuple(fact for fact in facts if fact.text)


def _preview(label: str, stored: msgspec.Raw) -> list[tuple[str, str]]:
    raw = bytes(stored)
    return [] if raw == b"null" else [(label, msgspec.json.format(raw, indent=2).decode(errors="replace"))]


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
