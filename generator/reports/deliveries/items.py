"""Every item of some daily reports, sent ones included: as rows, as a lasting sample, and for the site's search."""

import hashlib
import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from generator.file_names import safe_name
from generator.records.items import STATUSES, DailyReport, Feed, status_named
from generator.records.packed_items import names_in
from generator.reports.findable import DayMarks, Findable
from generator.reports.frames import frame_of, table_of
from generator.reports.parts import Column, Kind, Table
from generator.wording import iso_day

ITEMS = Table(
    "items",
    "All items",
    tuple(
        Column(key, key, kind, "")
        for key, kind in {
            "system": Kind.TEXT,
            "report": Kind.TEXT,
            "ondate": Kind.DAY,
            "group": Kind.TEXT,
            "item": Kind.CODE,
            "status": Kind.TEXT,
            "time": Kind.SECOND,
            "message": Kind.PROSE,
            "file": Kind.CODE,
            "line": Kind.COUNT,
        }.items()
    ),
    empty="No item is stored.",
)
_NO_NAMES = pa.schema(dict.fromkeys(["group", "item", "name"], pa.large_string())).empty_table()
_ITEMS_A_BATCH = 50_000
_IDENTITY = ("system", "report", "ondate", "group", "item")
_LEGEND = tuple((status.text, status.tone) for status in STATUSES)
_CODES = {status: ord("a") + place for place, status in enumerate(STATUSES)}


class _Outcome(NamedTuple):
    system: str
    report: str
    ondate: int
    status: str
    message: str
    time: int | None
    file: str


def item_rows(reports: Iterable[DailyReport]) -> pd.DataFrame:
    """Returns a row for each item, in the order of its report. `name` is not among the columns that are shown."""
    rosters, places = [_NO_NAMES], [np.empty(0, int)]
    outcomes: list[tuple[object, ...]] = []
    lines: list[int] = []
    for report in reports:
        own, own_places, own_lines = report.packed.unpacked()
        places.append(np.array(own_places, int) + len(outcomes))
        outcomes += [(*report.feed, report.day, *outcome[:4]) for outcome in own]
        rosters.append(_name_columns(report.packed.roster))
        lines += own_lines
    # Most items share their outcome, so only the distinct ones pass through Python.
    rows = frame_of(_Outcome, outcomes).take(np.concatenate(places)).reset_index(drop=True)
    names: pd.DataFrame = pa.concat_tables(rosters).combine_chunks().to_pandas()
    return pd.concat([names, rows.assign(line=np.array(lines, "int64"))], axis="columns")


@lru_cache(maxsize=256)
def _name_columns(roster: str) -> pa.Table:
    return table_of(_NO_NAMES.schema, names_in(roster))


def item_batches(reports: Sequence[DailyReport], wanted: str | None) -> Iterator[pd.DataFrame]:
    """Yields the rows a few days at a time. With `wanted`, only those of the items with that id or name."""
    counts = np.cumsum([sum(report.counts) for report in reports]) // _ITEMS_A_BATCH
    for _, batch in groupby(zip(counts.tolist(), reports, strict=True), lambda pair: pair[0]):
        rows = item_rows(report for _, report in batch)
        if wanted is not None:
            rows = rows[(rows["item"].str.lower() == wanted.lower()) | (rows["name"].str.lower() == wanted.lower())]
        yield rows


def drawn(batches: Iterable[pd.DataFrame], size: int, seed: str) -> pd.DataFrame:
    """Returns the rows whose lots are lowest, in their first order. Auditors rely on this rule, so it never changes."""
    kept = item_rows(()).assign(lot="")
    for rows in batches:
        identities = zip(*(rows[key].tolist() for key in _IDENTITY), strict=True)
        texts = ("\n".join([seed, system, key, iso_day(day), *item]) for system, key, day, *item in identities)
        lots = [hashlib.sha256(text.encode(errors="replace")).hexdigest() for text in texts]
        kept = pd.concat([kept, rows.assign(lot=lots)], ignore_index=True)
        lowest = heapq.nsmallest(size, range(len(kept)), key=kept["lot"].tolist().__getitem__)
        kept = kept.iloc[sorted(lowest)]
    return kept


def findable_items(
    reports: Iterable[DailyReport], label: Callable[[Feed], str], group_name: Callable[[str, str, str], str]
) -> Iterator[Findable]:
    """Yields each item of each feed, with its status on each day. `reports` are in order of day."""
    for feed, own in groupby(sorted(reports, key=attrgetter("feed")), attrgetter("feed")):
        listed = list(own)
        groups = {group.id: group_name(feed.system, group.id, group.name) for each in listed for group in each.groups}
        link = f"/days/{{day}}.html#{safe_name(label(feed))}"
        for (group, item), name, first, marks in _marks_of_items(listed):
            context = " · ".join(filter(None, [label(feed), groups[group]]))
            yield Findable("item", item, context, name=name, days=DayMarks(first, marks, _LEGEND, link))


def _marks_of_items(reports: Sequence[DailyReport]) -> Iterator[tuple[tuple[str, str], str, int, str]]:
    """Yields each group and id, with its latest name, its first day, and a letter for each day from then on."""
    numbers: dict[tuple[str, str], int] = {}
    names: dict[int, str] = {}
    numbered: dict[str, np.ndarray] = {}
    items, days, codes = [], [], []
    for report in reports:
        packed = report.packed
        if packed.roster not in numbered:
            roster = [(numbers.setdefault(each[:2], len(numbers)), each[2]) for each in packed.names()]
            names.update(roster)
            numbered[packed.roster] = np.array([number for number, _ in roster], int)
        statuses, places = packed.statuses()
        items.append(numbered[packed.roster])
        days.append(np.full(len(places), report.day))
        codes.append(np.array([_CODES[status_named(status)] for status in statuses], np.uint8)[places])
    item, day = np.concatenate(items), np.concatenate(days)
    first, last = np.full(len(numbers), reports[-1].day), np.zeros(len(numbers), int)
    np.minimum.at(first, item, day)
    np.maximum.at(last, item, day)
    starts = np.concatenate([[0], np.cumsum(last - first + 1)])
    marks = np.full(starts[-1], ord(" "), np.uint8)
    marks[starts[item] + day - first[item]] = np.concatenate(codes)
    text = marks.tobytes().decode()
    for key, number in numbers.items():
        yield key, names[number], int(first[number]), text[starts[number] : starts[number + 1]]
