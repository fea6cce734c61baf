"""Which damaged input counts against a period and a system."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from generator.masking import mask
from generator.periods import Period, overlap
from generator.reading.problems import Problem
from generator.records.groups import GROUPS_FILE
from generator.reports.report import Context, Section
from generator.subjects.timeline import history_of

WITHHELD_FILE = "(a file that may be another system's)"
_WITHHELD = Problem(WITHHELD_FILE, "It could not be read. A build of all systems names it, and says why.")


class Damage(NamedTuple):
    counted: Sequence[Problem]
    """What could change a figure, a comparison or a finding, and so makes the output incomplete."""
    harmless: Sequence[Problem]
    """What lies in the days that are looked back on, and could not."""
    is_before_whole: bool
    """Whether all the input of the period before could be read."""


def damage_to(period: Period, system: str | None, sections: Sequence[Section], context: Context) -> Damage:
    before = period.before().days
    counted: list[Problem] = []
    harmless: list[Problem] = []
    is_before_whole = True
    for problem in context.problems:
        if system and problem.system not in (None, system):
            continue
        days = problem.days or range(before.start, period.days.stop)
        own = [section for section in sections if problem.file.startswith(f"{section.report.folder}/")]
        is_before_whole = is_before_whole and not overlap(days, before)
        if overlap(days, period.days) or overlap(days, before):
            counted.append(shown(problem, context))
        elif overlap(days, history_of(period.days[-1])) and any(each.report.fact_type for each in own):
            if any(each.draws_on(problem) for each in own):
                counted.append(shown(problem, context))
            else:
                harmless.append(shown(problem, context))
    return Damage(in_order(counted), in_order(harmless), is_before_whole)


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(dict.fromkeys(problems), key=lambda problem: (problem.file, problem.reason))


def shown(problem: Problem, context: Context) -> Problem:
    """Returns a problem as an output may show it.

    One for a single system withholds the cause too, since it may quote another's file.
    """
    if context.request.system and not problem.system and problem.file != GROUPS_FILE:
        return _WITHHELD
    return replace(problem, file=mask(problem.file), reason=mask(problem.reason))
