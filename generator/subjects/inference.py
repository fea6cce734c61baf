"""Inferring when a subject is due from the days on which it reported.

Each pattern is weighed by the bits that it takes to describe those days with it: its own name, each day that it
misses and each that it does not explain. A pattern is claimed only if it takes fewer bits than chance does.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise, takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from generator.periods import Day
from generator.subjects.habits import calendar_kept, slips
from generator.subjects.patterns import LEAST_BITS_A_MONTHLY_DAY, Almanac, Family, Marks, Rhythm

# An outage is one event, so its further days cost little.
_BITS_TO_START_AN_OUTAGE, _BITS_A_DAY_OF_OUTAGE, _BITS_FOR_AN_EXTRA_DAY = 5.0, 0.1, 6.0
_BITS_FOR_A_CHANGE = 16
_BITS_OF_EVIDENCE = 2.5
_LEAST_RECORDS = 3
_DAYS_TO_SETTLE = 49
"""A subject that reports less than it did is missing days, until it has kept a new rhythm for so long."""
_DAYS_TO_LOSE_A_RHYTHM = 120
_LEAST_GAPS = 4
_CHANCE_OF_A_FALSE_ALARM = 0.005


class Inferred(NamedTuple):
    due: frozenset[Day]
    rhythm: Rhythm | None
    """The one that holds at the end of the window, if any does."""
    since: Day | None = None
    """When that rhythm took the place of another."""
    longest_slip: int = 0
    """How many days after its day a record has come, if that is a habit."""
    calendar: str = ""
    """The calendar whose holidays it takes off, though none is declared."""


class _Fit(NamedTuple):
    rhythm: Rhythm | None
    due: Marks
    name_bits: float
    day_bits: NDArray[np.float64]
    """What each day of the window costs under it."""

    def bits(self, start: int, stop: int) -> float:
        return self.name_bits + float(self.day_bits[start:stop].sum())


@lru_cache(maxsize=64)
def _almanac(window: range, holidays: frozenset[Day]) -> Almanac:
    return Almanac(window, holidays)


@lru_cache(maxsize=1024)
def infer(days: frozenset[Day], window: range, holidays: frozenset[Day], unknown: frozenset[Day]) -> Inferred:
    """Returns the days of the window on which its rhythm falls. `unknown` days prove nothing."""
    if len(days) < _LEAST_RECORDS:
        return Inferred(frozenset(), None)
    almanac, all_days = _almanac(window, holidays), np.arange(window.start, window.stop)
    evidence = _Evidence(
        almanac, np.isin(all_days, list(days)), ~almanac.is_holiday & ~np.isin(all_days, list(unknown))
    )
    start, stop = min(days) - window.start, max(days) + 1 - window.start
    early, change, late = evidence.best_story(start, stop)
    due = np.where(np.arange(len(window)) < change, early.due, late.due) & ~almanac.is_holiday
    since = window.start + change if late.rhythm != early.rhythm else None
    owed = frozenset(all_days[due].tolist())
    instead = slips(owed - unknown, days)
    owed = owed.difference(instead).union(instead.values())
    calendar, days_off = calendar_kept(owed - unknown, days, window)
    longest_slip = max([0, *(came - day for day, came in instead.items())])
    return Inferred(owed - days_off, late.rhythm, since, longest_slip, calendar)


def longest_normal_gap(days: Sequence[Day]) -> int | None:
    """Returns how long a subject with no rhythm may stay silent, or None if these sorted days are too few to say."""
    gaps = [later - earlier for earlier, later in pairwise(days)]
    if len(gaps) < _LEAST_GAPS:
        return None
    # If gaps come by chance, this product is the chance that the next is so many times the longest so far.
    factor = 1.0
    while math.prod(count / (count + factor) for count in range(1, len(gaps) + 1)) > _CHANCE_OF_A_FALSE_ALARM:
        factor += 0.25
    long_weekend = 4
    return math.ceil(max(1.5 * max(gaps), min(gaps) + factor * (max(gaps) - min(gaps)), long_weekend))


class _Evidence(NamedTuple):
    almanac: Almanac
    reported: Marks
    is_known: Marks

    def best_story(self, start: int, stop: int) -> tuple[_Fit, int, _Fit]:
        """Returns the earlier fit, the place at which the later one takes over, and the later one."""
        whole = self._fit(start, stop)
        best, least_bits = (whole, start, whole), whole.bits(start, stop) - _BITS_FOR_A_CHANGE
        cuts = {stop - 28, stop - 56, stop - 112, stop - 224, start + 28, start + 56, start + 112}
        for cut in sorted(cut for cut in cuts if start + 14 <= cut <= stop - 14 and least_bits > 0):
            early, late = self._fit(start, cut), self._fit(cut, stop)
            change = start + 1 + int(np.cumsum(early.day_bits[start:stop] - late.day_bits[start:stop]).argmin())
            if (bits := early.bits(start, change) + late.bits(change, stop)) < least_bits:
                best, least_bits = (early, change, late), bits
        early, change, late = best
        is_thinner = (early.due & ~late.due).any()
        if is_thinner and stop - change < (_DAYS_TO_SETTLE if late.rhythm else _DAYS_TO_LOSE_A_RHYTHM):
            return early, start, early
        return best

    def _fit(self, start: int, stop: int) -> _Fit:
        """Returns the best rhythm for these places, or chance if none has the evidence."""
        counted = self.is_known.copy()
        counted[:start] = counted[stop:] = False
        hits = self.reported & counted
        days, records = int(counted.sum()), int(hits.sum())
        rate = (records + 0.5) / (days + 1)
        by_chance = -np.log2(np.where(self.reported, rate, 1 - rate)) * self.is_known
        best = _Fit(None, np.zeros_like(hits), 1 + math.log2(days + 1) / 2, by_chance)
        if records < _LEAST_RECORDS:
            return best
        # The first and the last record only set the span, so they are no evidence.
        least_bits = math.log2(days * math.comb(days - 2, records - 2)) - _BITS_OF_EVIDENCE
        counted_set, hit_set = _as_sets(np.stack([counted, hits]))
        # A monthly rhythm must name each of its days, which rules it out for a subject that reports often.
        least_monthly_bits = LEAST_BITS_A_MONTHLY_DAY * records / ((stop - start) // 28 + 2)
        monthly = takewhile(lambda _: least_monthly_bits < least_bits, self._monthly_families(hits))
        for family in chain([self.almanac.weekly], monthly, self._cycles(hits)):
            rows = _rows_kept(family, counted_set, hit_set)
            fit = self._fit_of(family, rows, counted, hits) if rows and family.bits(rows) < least_bits else None
            if fit and (bits := fit.bits(start, stop)) < least_bits:
                best, least_bits = fit, bits
            if best.rhythm and least_bits <= 5:  # No other family can be named in so few.
                break
        return best

    def _monthly_families(self, hits: Marks) -> Iterator[Family]:
        for step in (2, 3, 6):
            phases = np.bincount(self.almanac.month[hits] % step)
            if phases.max() >= 0.75 * phases.sum():
                yield from self.almanac.some_months(range(int(phases.argmax()), 12, step))
        yield from self.almanac.monthly

    def _cycles(self, hits: Marks) -> Iterator[Family]:
        yield self.almanac.cycle(_commonest_distance(hits))
        yield self.almanac.working_cycle(_commonest_distance(hits[self.almanac.is_working]))

    def _fit_of(self, family: Family, rows: list[int], counted: Marks, hits: Marks) -> _Fit | None:
        due: Marks = np.logical_or.reduce(family.rows[rows])
        places = np.flatnonzero(due & self.is_known)
        is_missed = ~self.reported[places]
        starts_an_outage = is_missed & ~np.concatenate([[False], is_missed[:-1]])
        is_counted = counted[places]
        # Days that it keeps only now and then are a habit, not a schedule.
        kept, outages = (is_counted & ~is_missed).sum(), starts_an_outage[is_counted].sum()
        if is_missed[is_counted].mean() > 0.6 or outages > kept / 4:
            return None
        if due[hits].mean() < 0.5:
            return None
        day_bits = np.where(self.reported & self.is_known & ~due, _BITS_FOR_AN_EXTRA_DAY, 0.0)
        to_prolong = np.minimum(_BITS_A_DAY_OF_OUTAGE * np.diff(places, prepend=places[0]), _BITS_TO_START_AN_OUTAGE)
        day_bits[places] = np.where(starts_an_outage, _BITS_TO_START_AN_OUTAGE, to_prolong * is_missed)
        return _Fit(family.describe(rows), due, family.bits(rows), day_bits)


def _as_sets(rows: Marks) -> list[int]:
    """Returns each row as the bits of one number, on which Python intersects and counts far faster than NumPy."""
    packed = np.packbits(rows, axis=1)
    data, width = packed.tobytes(), packed.shape[1]
    return [int.from_bytes(data[start : start + width]) for start in range(0, len(data), width)]


def _rows_kept(family: Family, counted: int, hits: int) -> list[int]:
    """Returns the rows that were kept about as well as the best one, without those that explain nothing more."""
    sets = _as_sets(family.rows)
    scores = {
        row: (count / (days & counted).bit_count(), count)
        for row, days in enumerate(sets)
        if (count := (days & hits).bit_count()) >= family.least_hits
    }
    best_rate, _ = max(scores.values(), default=(0, 0))
    kept, unexplained = [], hits
    for row in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[row][0] > 0.6 * best_rate and (sets[row] & unexplained).bit_count() >= family.least_hits:
            kept.append(row)
            unexplained &= ~sets[row]
    return sorted(kept)


def _commonest_distance(marks: Marks) -> int:
    """Returns the distance of 2 or more at which the marks repeat most often."""
    weights = marks.astype(float)
    return 2 + int(np.correlate(weights, weights, "full")[len(marks) + 1 :].argmax())
