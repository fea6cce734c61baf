"""Each kind of column, as it reads on a page and as it is written in CSV."""

from collections.abc import Callable, Sequence
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa

from generator import formats
from generator.rendering.spreadsheet import guarded_texts, masked_texts
from generator.reports.parts import Column, Kind

TEXT_KINDS = (Kind.TEXT, Kind.PROSE, Kind.CODE, Kind.STATUS, Kind.URL, Kind.FILE)
NUMBER_KINDS = (Kind.COUNT, Kind.SHARE, Kind.DURATION, Kind.CLOCK)


def _plain_number(number: float, digits: int) -> str:
    return f"{number:.{digits}f}".rstrip("0").rstrip(".")


_SHOWN_AND_PLAIN: dict[Kind, tuple[Callable[[Any], str], Callable[[Any], str]]] = {
    Kind.COUNT: (formats.count, lambda number: _plain_number(number, 2)),
    Kind.SHARE: (formats.share, lambda percent: _plain_number(formats.rounded_percent(percent, 2), 2)),
    Kind.DURATION: (formats.duration, lambda milliseconds: _plain_number(milliseconds / 1000, 6)),
    Kind.CLOCK: (formats.clock, formats.clock),
    Kind.DAY: (lambda day: formats.full_day(int(day)), lambda day: formats.iso_day(int(day))),
}


def csv_label(column: Column) -> str:
    return column.label + {Kind.SHARE: " (%)", Kind.DURATION: " (s)"}.get(column.kind, "")


def written(kind: Kind, values: Any, zone: ZoneInfo) -> tuple[list[str], list[str]]:
    """The distinct `values` of a column as shown, and as CSV fields."""
    if kind in TEXT_KINDS:
        shown = masked_texts(pa.array(values, pa.large_string()) if len(values) else pa.array([], pa.string()))
        texts = _listed(shown)
        return texts, texts if (plain := guarded_texts(shown)) is shown else _listed(plain)
    numbers = np.asarray(values).tolist()
    if kind in _SHOWN_AND_PLAIN:
        show, write = _SHOWN_AND_PLAIN[kind]
        return list(map(show, numbers)), list(map(write, numbers))
    return _instants(numbers, zone, 19 if kind is Kind.SECOND else 16)


def _instants(instants: Sequence[float], zone: ZoneInfo, end: int) -> tuple[list[str], list[str]]:
    moments = [formats.local(instant, zone) for instant in instants]
    plain = [moment.isoformat(timespec="seconds") for moment in moments]
    shown = [
        f"{formats.full_day(moment.toordinal())} {iso[11:end]}" for moment, iso in zip(moments, plain, strict=True)
    ]
    return shown, plain


def _listed(texts: pa.Array) -> list[str]:
    listed: list[str] = texts.to_numpy(zero_copy_only=False).tolist()
    return listed
