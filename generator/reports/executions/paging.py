"""Which page each execution is on, in such a way that a link to one lasts when more are added.

A page that is too full is split: a day by hour, and an hour by the digits of a hash. It then lists its executions,
each under its anchor and with a link onwards. So every address that an execution ever had still leads to it.
"""

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pyarrow as pa

from generator.grouping import grouped
from generator.periods import Day
from generator.wording import full_day, iso_day, local

EXECUTIONS_A_PAGE = 200
_BYTES_AN_EXECUTION = 2500
"""One with more detail than this takes up more of its page."""
_PARTS = 8
_DEEPEST = 5


class Page(NamedTuple):
    day: Day
    steps: tuple[int, ...]
    """Nothing for the day's own page; else the hour, and then the parts within it."""
    members: list[int]
    """Places in the table of executions."""
    is_split: bool

    @property
    def path(self) -> str:
        return page_path(self.day, self.steps)

    @property
    def title(self) -> str:
        title = f"Executions of {full_day(self.day)}"
        if self.steps:
            title += f", {self.steps[0]:02}:00 to {self.steps[0]:02}:59"
        if len(self.steps) > 1:
            title += f", part {'.'.join(map(str, self.steps[1:]))}"
        return title


def page_path(day: Day, steps: tuple[int, ...] = ()) -> str:
    hour = [f"{step:02}h" for step in steps[:1]]
    return f"executions/{'-'.join([iso_day(day), *hour, *map(str, steps[1:])])}.html"


def pages_of(executions: pa.Table, sizes: Sequence[int], zone: ZoneInfo) -> Iterator[Page]:
    """Yields the pages in reading order. `executions` is in order of time, and `sizes` has the bytes of each."""
    days, created, anchors = (executions[name].to_pylist() for name in ("day", "created", "anchor"))

    def step(place: int, depth: int) -> int:
        if depth == 0:
            return local(created[place], zone).hour
        return zlib.crc32(anchors[place].encode()).to_bytes(4)[depth - 1] % _PARTS + 1

    def split(day: Day, steps: tuple[int, ...], members: list[int]) -> Iterator[Page]:
        load = sum(1 + sizes[place] // _BYTES_AN_EXECUTION for place in members)
        is_split = load > EXECUTIONS_A_PAGE and len(members) > 1 and len(steps) < _DEEPEST
        yield Page(day, steps, members, is_split)
        if is_split:
            parts = grouped(members, lambda place: step(place, len(steps)))
            for number, part in sorted((step(part[0], len(steps)), part) for part in parts):
                yield from split(day, (*steps, number), part)

    for members in grouped(range(len(executions)), lambda place: days[place]):
        yield from split(days[members[0]], (), members)
