"""Records of one run or one task, merged into its tries. The order of the records changes nothing."""

from collections.abc import Sequence
from typing import TypeVar

import msgspec

from generator.grouping import grouped
from generator.records.runs import COMPLETE, FAILURES, IN_PROGRESS, NOT_EXECUTED, Run, Task

Try = TypeVar("Try", Run, Task)

_encode = msgspec.msgpack.Encoder().encode
_BADNESS = {COMPLETE: 0, NOT_EXECUTED: 1} | dict.fromkeys(FAILURES, 3)
_BADNESS_OF_OTHERS = 2
_SHARED_FIELDS = {
    Run: ("id", "attempt", "slot", "kind", "url", "facts", "payloads"),
    Task: ("name", "attempt", "id", "url", "payloads"),
}
"""What any record of a try may know, whatever its status was by then."""


def is_finished(record: Run | Task) -> bool:
    return record.status != IN_PROGRESS


def badness(status: str) -> int:
    return _BADNESS.get(status, _BADNESS_OF_OTHERS)


def try_id_of(record: Run | Task) -> str:
    return record.alias if isinstance(record, Task) else record.try_id


def retries_of(tries: Sequence[Run | Task]) -> int:
    """Counts the tries before the last, including those that its number shows but that are not stored."""
    return max(len(tries), tries[-1].attempt) - 1


def in_order(record: Run | Task) -> tuple[int, int, int, str]:
    return record.attempt, record.started or record.ended or 0, badness(record.status), try_id_of(record)


class Tries:
    """Merges records, and notes those that contradict each other."""

    def __init__(self) -> None:
        self.conflicts: list[tuple[str, str, str]] = []
        """The task's name, if it is a task; the status that counts; and the other."""

    def of(self, records: Sequence[Try]) -> list[Try]:
        """Returns the tries in order. An earlier one that never ran, or never ended, was no try."""
        if len(records) == 1:
            return list(records)
        # One listing may number a try that another knows only by its start.
        numbers = {each.started: each.attempt for each in sorted(records, key=in_order) if each.started}
        groups = grouped(
            records, lambda each: each.attempt or try_id_of(each) or numbers.get(each.started or 0) or each.started
        )
        *earlier, last = sorted(map(self.merged, groups), key=in_order)
        return [*(each for each in earlier if each.status not in (IN_PROGRESS, NOT_EXECUTED)), last]

    def merged(self, records: Sequence[Try]) -> Try:
        """Merges the records of one try. Finished beats in progress, then later, then worse, then fuller."""
        if len(records) == 1:
            return records[0]
        # Comparing content is slow, and the usual start and end of a try do not need it.
        is_tied = len(set(map(_progress, records))) < len(records)
        first, *others = sorted(records, key=_rank if is_tied else _progress, reverse=True)
        best = msgspec.structs.replace(first)
        if best.started is None or not is_finished(best):
            best.started = min((each.started for each in records if each.started is not None), default=None)
        for other in others:
            for field in _SHARED_FIELDS[type(best)]:
                if not getattr(best, field):
                    setattr(best, field, getattr(other, field))
            if isinstance(best, Task) and isinstance(other, Task):
                best.place = max(best.place, other.place)
            if other.status == best.status or not is_finished(other):
                best.message = best.message or other.message
                best.has_warning |= other.has_warning
            elif _last_known(other) == _last_known(first):
                self.conflicts.append((best.name if isinstance(best, Task) else "", best.status, other.status))
        return best


def _last_known(record: Run | Task) -> int:
    return record.ended or record.started or 0


def _progress(record: Run | Task) -> tuple[object, ...]:
    return is_finished(record), _last_known(record), badness(record.status)


def _rank(record: Run | Task) -> tuple[object, ...]:
    file = record.file if isinstance(record, Run) else ""
    content = _encode(msgspec.structs.replace(record, file="") if isinstance(record, Run) else record)
    return _progress(record), len(content), content, -len(file), file
