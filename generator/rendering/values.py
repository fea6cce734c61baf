"""Each kind of column, as it reads on a page and as it is written in CSV."""

from collections.abc import Callable
from functools import cache
from operator import add, itemgetter, methodcaller
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from generator import wording
from generator.masking import mask_each
from generator.periods import FIRST_DAY_OF_1970
from generator.rendering.spreadsheet import GUARDING, listed
from generator.reports.parts import Column, Kind
from generator.zones import offsets

TEXT_KINDS = (Kind.TEXT, Kind.PROSE, Kind.CODE, Kind.STATUS, Kind.URL, Kind.FILE)
NUMBER_KINDS = (Kind.COUNT, Kind.SHARE, Kind.DURATION, Kind.CLOCK)


def _plain_number(number: float, digits: int) -> str:
    return f"{number:.{digits}f}".rstrip("0").rstrip(".")


_SHOWN_AND_PLAIN: dict[Kind, tuple[Callable[[Any], str], Callable[[Any], str]]] = {
    Kind.COUNT: (wording.count, lambda number: _plain_number(number, 2)),
    Kind.SHARE: (wording.share, lambda percent: _plain_number(wording.rounded_percent(percent, 2), 2)),
    Kind.DURATION: (wording.duration, lambda milliseconds: _plain_number(milliseconds / 1000, 6)),
    Kind.CLOCK: (wording.clock, wording.clock),
    Kind.DAY: (lambda day: wording.full_day(int(day)), lambda day: wording.iso_day(int(day))),
}


def csv_label(column: Column) -> str:
    return column.label + {Kind.SHARE: " (%)", Kind.DURATION: " (s)"}.get(column.kind, "")


def format_values(
    kind: Kind, values: list[Any], zone: ZoneInfo, *, is_whole: bool = False
) -> tuple[list[str], list[str]]:
    """Returns a column's distinct `values` as shown, where long text is cut unless `is_whole`, and as CSV fields."""
    if kind in TEXT_KINDS:
        texts = mask_each(values)
        fields = GUARDING.of_each(texts)
        if not is_whole and max(map(len, texts), default=0) > wording.LONGEST_SHOWN:
            return list(map(wording.shortened, texts)), fields
        return texts, texts if fields == texts else fields
    if kind not in _SHOWN_AND_PLAIN:
        return _instants(np.asarray(values, np.int64), zone, 19 if kind is Kind.SECOND else 16)
    show, write = _SHOWN_AND_PLAIN[kind]
    return list(map(show, values)), list(map(write, values))


def _instants(instants: NDArray[np.int64], zone: ZoneInfo, end: int) -> tuple[list[str], list[str]]:
    shifts = offsets(instants, zone)
    seconds = (instants + shifts) // 1000
    clocks = listed(pa.array(seconds, pa.timestamp("s")).cast(pa.string()))
    days = (seconds // 86_400 + FIRST_DAY_OF_1970).tolist()
    shown = map(add, map(wording.full_day, days), map(itemgetter(slice(10, end)), clocks))
    plain = map(add, map(methodcaller("replace", " ", "T"), clocks), map(_zone_text, shifts.tolist()))
    return list(shown), list(plain)


@cache
def _zone_text(offset: int) -> str:
    hours, minutes = divmod(abs(offset) // 60_000, 60)
    return f"{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}"
