"""Making a daily report from rows, of which an item may have several."""

from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter

from generator.periods import Day
from generator.records import items as records
from generator.records.attempts import latest
from generator.records.items import Cutoff, DailyReport, Feed, Item, add_up, status_named
from generator.records.packed_items import PackedItems

_WORST_FIRST = (
    records.FAILED,
    records.HELD_BACK,
    records.NO_DATA,
    records.OTHER,
    records.SKIPPED,
    records.WAITING,
    records.SENT,
    records.NOT_AVAILABLE,
)
_NEED_NO_RETRY = (records.SENT, records.WAITING, records.NOT_AVAILABLE)


def report_of_rows(
    feed: Feed, day: Day, rows: Iterable[Item], cutoff: Cutoff | None, file: str, group_names: Mapping[str, str]
) -> DailyReport:
    """Counts each item once, by its latest row. The others are kept, since another file may hold more of them."""
    by_item: dict[tuple[str, str], list[Item]] = {}
    for row in rows:
        by_item.setdefault((row.group, row.id), []).append(row)
    items: list[Item] = []
    earlier: list[Item] = []
    conflicts = []
    for _, own in sorted(by_item.items()):
        if len(own) == 1 and not own[0].attempt:
            items += own
            continue
        distinct = _without_repeats(own)
        worst, *rivals = sorted(latest(distinct, attrgetter("time"), attrgetter("attempt")), key=_badness)
        items.append(worst._replace(retries=_retries(worst, set(distinct) - {worst, *rivals})))
        earlier += [row for row in distinct if row is not worst]
        if rival := next((row for row in rivals if row.status != worst.status), None):
            conflicts.append((worst, rival))
    counts, groups = add_up(((item.group, item.status, item.time, 1) for item in items), group_names)
    unsent = [item for item in items if status_named(item.status).is_short]
    retried = [item for item in items if item.retries]
    return DailyReport(
        feed, day, None, counts, cutoff, groups, unsent, file, PackedItems.of(items), True, retried, earlier, conflicts
    )


def _without_repeats(rows: Sequence[Item]) -> list[Item]:
    distinct: dict[tuple[object, ...], Item] = {}
    for row in sorted(rows, key=attrgetter("file", "line")):
        distinct.setdefault((row.status, row.message, row.time, row.attempt), row._replace(retries=0))
    return list(distinct.values())


def _badness(row: Item) -> tuple[object, ...]:
    """Sorts the worst row first. Among equals, the one that says most comes first."""
    rank = _WORST_FIRST.index(status_named(row.status))
    return rank, row.status, -(row.time or 0), -(row.attempt or 0), -len(row.message), row.message


def _retries(last: Item, earlier: Iterable[Item]) -> int:
    failures = {(row.time, row.attempt) for row in earlier if status_named(row.status) not in _NEED_NO_RETRY}
    return max(len(failures), (last.attempt or 1) - 1)
