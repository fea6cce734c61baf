"""One log for each group and day, from all the copies and rows that are stored."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from generator.grouping import grouped_by
from generator.reading.problems import Problem
from generator.records.attempts import latest
from generator.records.corrections import Entry, Log, badness
from generator.reports.copies import Conflict, conflict_problems, latest_copies
from generator.wording import excerpt, full_day

_ORDERS: Sequence[Callable[[Entry], int | None]] = (
    attrgetter("updated"),
    attrgetter("received"),
    lambda entry: max(entry.sent or 0, entry.received or 0) or None,
)


class MergedLog(NamedTuple):
    log: Log
    """Its entries are those that count: one for each correction."""
    earlier: Sequence[Entry]
    """The rows that those replace, the oldest first."""


def merge_logs(stored: Sequence[Log], system_of: Callable[[str], str | None]) -> tuple[list[MergedLog], list[Problem]]:
    """Returns the logs in order of day, and what contradicts itself.

    A platform's log is whole, so its latest copy replaces the others. A table's rows merge with all the rest.
    """
    whole, problems = latest_copies(
        (log for log in stored if not log.is_table),
        identity=_group_of,
        system=lambda log: log.system or system_of(log.group),
        badness=lambda log: tuple(sorted((badness(entry.status) for entry in log.entries), reverse=True)),
    )
    tables = sorted((each for each in stored if each.is_table), key=attrgetter("file", "group", "system"))
    parts = grouped_by([*whole, *tables], lambda log: (log.day, _group_of(log)))
    conflicts: list[Conflict] = []
    merged = [_merged(parts[key], system_of, conflicts) for key in sorted(parts)]
    return merged, problems + conflict_problems(conflicts, "a `received` or an `updated` time")


def _group_of(log: Log) -> tuple[str, str]:
    return log.system.casefold(), log.group.casefold()


def _merged(parts: Sequence[Log], system_of: Callable[[str], str | None], conflicts: list[Conflict]) -> MergedLog:
    by_correction = grouped_by((entry for part in parts for entry in part.entries), attrgetter("id", "ondate"))
    updated, datasets = max((part.updated or 0, part.datasets) for part in parts)
    log = parts[0]._replace(updated=updated or None, datasets=datasets)
    entries: list[Entry] = []
    earlier: list[Entry] = []
    for (item, ondate), rows in sorted(by_correction.items()):
        if len(rows) == 1:
            entries += rows
            continue
        rows = _oldest_first(rows)
        *rivals, worst = sorted(latest(rows, *_ORDERS), key=lambda entry: badness(entry.status))
        entries.append(worst)
        earlier += [row for row in rows if row is not worst]
        if rival := next((row for row in rivals if row.status != worst.status), None):
            subject = f"{excerpt(item, 40)!r} for {full_day(ondate)}"
            conflicts.append(Conflict(subject, log.day, log.system or system_of(log.group), worst, rival))
    return MergedLog(log._replace(entries=entries), earlier)


def _oldest_first(rows: Iterable[Entry]) -> list[Entry]:
    distinct: dict[object, Entry] = {}
    for row in sorted(rows, key=attrgetter("file", "line")):
        distinct.setdefault((row.content(), row.updated), row)
    return sorted(distinct.values(), key=lambda row: ([order(row) or 0 for order in _ORDERS], repr(row.content())))
