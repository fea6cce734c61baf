"""The file of daily facts that a seal carries in place of all the files of the earlier days."""

from collections.abc import Sequence
from datetime import date
from typing import Any, Literal

import msgspec

from generator.errors import UsageError
from generator.periods import Day
from generator.reading.problems import Problem
from generator.reports.report import Report
from generator.request import Request
from generator.service.fact_columns import Columns, as_columns, as_facts

CARRIED_FILE = "earlier-days.json"


class _Damage(msgspec.Struct):
    file: str
    reason: str
    first: date
    last: date
    system: str | None
    report: str | None


class _Folder(msgspec.Struct):
    before: date
    """The facts are those of the days before this one."""
    facts: Columns
    damaged: list[_Damage]


class Carried(msgspec.Struct):
    format: Literal[1] = 1
    folders: dict[str, _Folder] = {}

    def until(self, report: Report[Any]) -> Day:
        """Returns the first day for which the report's own files count."""
        own = self.folders.get(report.folder)
        return own.before.toordinal() if own else 0

    def facts(self, report: Report[Any]) -> list[Any]:
        own = self.folders.get(report.folder)
        try:
            facts = as_facts(own.facts, report.fact_type) if own else []
        except ValueError as error:
            raise _refusal(report.context.request, error) from None
        return [fact for fact in facts if report.context.history_days.start <= fact.day < report.wanted_days.start]

    def problems(self) -> list[Problem]:
        return [
            Problem(each.file, each.reason, days=_days(each), system=each.system, report=each.report)
            for own in self.folders.values()
            for each in own.damaged
        ]

    def add(self, report: Report[Any], facts: Sequence[Any], problems: Sequence[Problem]) -> None:
        """Takes in those of a report's facts and problems that lie before the days that it reads in full."""
        start = report.wanted_days.start
        damaged = [
            _Damage(
                each.file, each.reason, date.fromordinal(days[0]), date.fromordinal(days[-1]), each.system, each.report
            )
            for each in problems
            if each.file.startswith(f"{report.folder}/") and (days := each.days)
            if report.context.history_days.start < days.stop <= start
        ]
        if (earlier := report.facts_to_carry([fact for fact in facts if fact.day < start])) or damaged:
            self.folders[report.folder] = _Folder(date.fromordinal(start), as_columns(earlier), damaged)


def load_carried(request: Request) -> Carried:
    path = request.content / CARRIED_FILE
    try:
        return msgspec.json.decode(path.read_bytes(), type=Carried) if path.exists() else Carried()
    except msgspec.DecodeError as error:
        raise _refusal(request, error) from None


def _days(damage: _Damage) -> range:
    return range(damage.first.toordinal(), damage.last.toordinal() + 1)


def _refusal(request: Request, error: Exception) -> UsageError:
    return UsageError(f"{request.content / CARRIED_FILE}: {error}. Restore it from its seal, or remove it.")
