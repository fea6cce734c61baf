"""One execution, opened into its tasks, their tries and steps, and their logs."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from generator.masking import mask_lines
from generator.records.runs import CANCELLED, FAILURES, IN_PROGRESS, NOT_EXECUTED, STATUSES, LogLine, Run, Task
from generator.reports.executions.merging import MergedRun
from generator.reports.executions.rows import Execution
from generator.reports.executions.tries import badness, retries_of
from generator.reports.executions.words import capitalised
from generator.reports.links import from_pattern, source_link
from generator.reports.parts import Branch, Fact
from generator.tones import Tone
from generator.wording import count, duration, local, moment, plural, shortened

TASKS_A_RUN = 5000
"""A page with more would be too slow to open."""
TONES = {status: tone for status, (_, tone) in STATUSES.items()} | {CANCELLED: Tone.SOFT}

_fact = lru_cache(maxsize=1024)(Fact)
"""Most runs share their facts."""


class TreeBuilder:
    def __init__(self, zone: ZoneInfo) -> None:
        self._zone = zone
        self._clock = lru_cache(maxsize=256)(self._clock_text)

    def heading(self, execution: Execution, *facts: Fact) -> Branch:
        """Returns an execution's first line, with only these facts below it."""
        aside = self._aside_of(execution)
        return Branch(
            execution.job, *_status(execution.status), aside, execution.id, "", facts, anchor=execution.anchor
        )

    def branch(self, execution: Execution, run: MergedRun, log_files: Sequence[str]) -> Branch:
        last, tasks = run.last, run.tasks or []
        facts = [_fact("Source", f"{last.platform.name} {last.platform.run}")]
        facts += [_fact(label, text) for label, text in last.facts]
        if last.slot is not None:
            facts.append(Fact("Scheduled for", moment(local(last.slot, self._zone))))
        if run.is_deduced:
            facts.append(Fact("Status", f"Worked out from its {last.platform.task}s, since only they are stored"))
        facts += [_fact("File", file, source_link(file)) for file in run.files]
        facts += [Fact("Log", file, source_link(file)) for file in log_files]
        repeated = _repeated_names(tasks)
        if len(tasks) > TASKS_A_RUN:
            shown = f"The {count(TASKS_A_RUN)} of {count(len(tasks))} that went worst. The By task tab counts all"
            facts.append(Fact("Shown here", shown))
            tasks = sorted(tasks, key=lambda tries: (-badness(tries[-1].status), -len(tries)))[:TASKS_A_RUN]
        children = [self._task(tries, last, is_numbered=tries[-1].name in repeated) for tries in tasks]
        return Branch(
            execution.job,
            *_status(execution.status),
            self._aside_of(execution, _failed_tasks(execution, last.platform.task)),
            execution.id,
            last.url or from_pattern(last.platform.run_url, id=execution.id),
            tuple(facts),
            self._earlier_tries(run.tries) + children,
            last.message.splitlines(),
            previews=last.payloads,
            anchor=execution.anchor,
        )

    def _aside_of(self, execution: Execution, remark: str = "") -> str:
        took = duration(execution.completed - execution.created) if execution.completed else ""
        retries, warnings = _counted(execution.retries, "retry", "retries"), _counted(execution.warnings, "warning")
        return _aside(self._time_of_day(execution.created), took, retries, warnings, remark)

    def _task(self, tries: Sequence[Task], run: Run, *, is_numbered: bool) -> Branch:
        task, platform = tries[-1], run.platform
        facts = _definition(platform.definition, task.definition, task.revision, platform.definition_url)
        if platform.rerun_url and task.status in FAILURES:
            facts += (Fact("Platform", "Run it again", from_pattern(platform.rerun_url, id=run.id, task=task.id)),)
        if task.url:
            facts += (Fact("Platform", f"Open this {platform.task}", task.url),)
        name = task.name or capitalised(platform.definition if task.id else platform.task)
        if is_numbered and task.place >= 0:
            name = f"{name} [{task.place}]"
        children = self._earlier_tries(tries)
        for step in task.steps:
            own = _definition(platform.step, step.definition, step.revision, platform.step_url)
            children.append(self._try(step.name or capitalised(platform.step), step, own))
        return self._try(name, task, facts, children, task.id, retries_of(tries))

    def _earlier_tries(self, tries: Sequence[Run | Task]) -> list[Branch]:
        branches: list[Branch] = []
        for number, each in enumerate(tries[:-1], 1):
            task = each if isinstance(each, Task) else Task("", each.status, each.started, each.ended)
            leaf = self._try(f"Try {each.attempt or number}", task)
            began = self._time_of_day(each.started) if each.started else ""
            branches.append(replace(leaf, aside=_aside(began, leaf.aside), errors=_paragraph(each.message)))
        return branches

    def _try(
        self,
        title: str,
        task: Task,
        facts: tuple[Fact, ...] = (),
        children: Sequence[Branch] = (),
        identifier: str = "",
        retries: int = 0,
    ) -> Branch:
        status, tone = ("Warning", Tone.WARN) if task.has_warning else _status(task.status)
        has_ended = task.status not in (IN_PROGRESS, NOT_EXECUTED) and task.started and task.ended
        took = duration((task.ended or 0) - (task.started or 0)) if has_ended else ""
        aside = _aside(took, task.remark, _counted(retries, "retry", "retries")) if task.remark or retries else took
        errors, logs = _paragraph(task.message), self._log(task.logs) if task.logs else ()
        folded = [("The end of its log", task.log_tail), *task.payloads] if task.log_tail else task.payloads
        return Branch(title, status, tone, aside, identifier, "", facts, children, errors, logs, folded)

    def _log(self, lines: Sequence[LogLine]) -> list[tuple[str, str]]:
        """Returns the first line, and then each run of lines of one level."""
        messages = mask_lines([line.message for line in lines])
        runs: list[tuple[str, list[str]]] = []
        for line, message in zip(lines, messages, strict=True):
            if len(runs) < 2 or runs[-1][0] != line.level:
                runs.append((line.level, []))
            runs[-1][1].append(f"{self._clock(line.time)}  {line.level}  {shortened(message)}")
        return [(level, "\n".join(texts)) for level, texts in runs]

    def _clock_text(self, time: int | str) -> str:
        return time if isinstance(time, str) else local(time, self._zone).time().isoformat("milliseconds")

    def _time_of_day(self, instant: int) -> str:
        return self._clock(instant)[:8]


@cache
def _status(status: str) -> tuple[str, Tone]:
    return status or "No status", TONES.get(status, Tone.PLAIN)


def _aside(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def _counted(number: int, *nouns: str) -> str:
    return plural(number, *nouns) if number else ""


def _repeated_names(tasks: Sequence[Sequence[Task]]) -> set[str]:
    names = [tries[-1].name for tries in tasks if not tries[-1].id]
    return {name for name, times in Counter(names).items() if times > 1} if names else set()


def _failed_tasks(execution: Execution, word: str) -> str:
    if not execution.tasks_failed:
        return ""
    return f"{count(execution.tasks_failed)} of {plural(execution.tasks or 0, word)} failed"


def _paragraph(message: str) -> list[str]:
    return [message] if message else []


@cache
def _definition(word: str, identifier: str, revision: str, pattern: str) -> tuple[Fact, ...]:
    link = from_pattern(pattern, pid=identifier, revision=revision)
    facts = Fact(capitalised(word), identifier, link, copyable=True), Fact("Revision", revision)
    return tuple(fact for fact in facts if fact.text)
