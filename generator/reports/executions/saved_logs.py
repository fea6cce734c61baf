"""Logs that were saved in files of their own, put in their places in a run."""

from collections import Counter
from collections.abc import Sequence

from generator.records.runs import LogLine, SavedLog, Task
from generator.reports.executions.merging import MergedRun


def add_saved_log(run: MergedRun, saved: SavedLog) -> None:
    """Finds the log's task and step by id or name. If the run lists neither, the log gets one of its own."""
    run.tasks = run.tasks or []
    tasks = [tries[-1] for tries in run.tasks if saved.task in (tries[-1].id, tries[-1].name)]
    if not tasks:
        tasks = [Task("", "", id=saved.task)]
        run.tasks.append(tasks)
    steps = [step for task in tasks for step in task.steps if saved.step in (step.name, step.definition)]
    if not steps:
        steps = [Task(saved.step, "")]
        tasks[0].steps = [*tasks[0].steps, *steps]
    lines_by_step: list[list[LogLine]] = [[] for _ in steps]
    for line in saved.lines:
        lines_by_step[_place_of(line, steps)].append(line)
    for step, lines in zip(steps, lines_by_step, strict=True):
        step.logs = _interleaved(step.logs, lines)


def _place_of(line: LogLine, steps: Sequence[Task]) -> int:
    """Picks, of several runs of one step, the last that had begun when the line was written."""
    begun = [place for place, step in enumerate(steps) if 0 < _start(step) <= _instant(line)]
    return max(begun, key=lambda place: _start(steps[place]), default=0)


def _start(step: Task) -> int:
    return step.started or min(filter(None, map(_instant, step.logs)), default=0)


def _instant(line: LogLine) -> int:
    return line.time if isinstance(line.time, int) else 0


def _interleaved(own: Sequence[LogLine], saved: Sequence[LogLine]) -> list[LogLine]:
    """Returns every line of both once, keeping the order of each. A line in both has one message and one second."""
    unmatched = Counter(line.message for line in own if not _instant(line))
    unmatched_at = Counter((line.message, _instant(line) // 1000) for line in own if _instant(line))
    lines: list[LogLine] = []
    place = 0
    for line in saved:
        if unmatched_at[key := (line.message, _instant(line) // 1000)]:
            unmatched_at[key] -= 1
        elif unmatched[line.message]:
            unmatched[line.message] -= 1
        else:
            while place < len(own) and _instant(own[place]) <= _instant(line):
                lines.append(own[place])
                place += 1
            lines.append(line)
    return [*lines, *own[place:]]
