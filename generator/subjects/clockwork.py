"""What the times of a subject's records show: how long they take to arrive, and which night a run belongs to."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import median_low
from zoneinfo import ZoneInfo

from generator.periods import Day
from generator.reading.times import minutes_into
from generator.settings.expect import is_cron_line
from generator.subjects.schedules import is_working_day, working_days_after
from generator.subjects.shape import SubjectDay
from generator.subjects.terms import Terms
from generator.wording import local

_RECENT_ARRIVALS, _RECENT_NIGHTS = 20, 60
_LAG_WITHOUT_EVIDENCE, _LONGEST_LAG, _LEAST_ARRIVALS = 5, 45, 3
_SMALL_HOURS, _LATE_EVENING, _MIDNIGHT = 3 * 60, 21 * 60, 24 * 60
_MINUTES_OF_DRIFT = 90
_LATE_EVENING_LINE = re.compile(r"\d+\s+2[1-3]\s")


def deadline_of(terms: Terms, records: Sequence[SubjectDay], zone: ZoneInfo) -> Callable[[Day], Day]:
    """Returns what gives the day by which a day's record should be there.

    Where none is declared, it is as long after the day as three in four of the latest arrivals took.
    """
    holidays = terms.holidays
    if terms.days_after is not None or terms.due_minutes is not None:
        return lambda day: working_days_after(day, terms.days_after or 0, holidays)
    arrivals = _latest_arrivals(records, zone)
    in_days = [max(arrival - day, 0) for arrival, day in arrivals.items()] or [0]
    in_working_days = [
        sum(is_working_day(each, holidays) for each in range(day + 1, min(arrival, day + 2 * _LONGEST_LAG) + 1))
        for arrival, day in arrivals.items()
    ] or [0]
    # Whichever way of counting gives the same answer more often is the subject's own.
    by_working_days = Counter(in_working_days).most_common(1)[0][1] > Counter(in_days).most_common(1)[0][1]
    lags = sorted(in_working_days if by_working_days else in_days)
    is_habit = len(lags) >= _LEAST_ARRIVALS and median_low(lags) > _LAG_WITHOUT_EVIDENCE
    lag = min(lags[len(lags) * 3 // 4], _LONGEST_LAG if is_habit else _LAG_WITHOUT_EVIDENCE)
    return lambda day: working_days_after(day, lag, holidays) if by_working_days else day + lag


def _latest_arrivals(records: Sequence[SubjectDay], zone: ZoneInfo) -> dict[Day, Day]:
    """Returns the oldest day that came on each day of arrival, so that a backfill counts once."""
    arrivals: dict[Day, Day] = {}
    for record in reversed(records):
        if at := record.stored or record.ended:
            arrival = local(at, zone).toordinal()
            if len(arrivals) == _RECENT_ARRIVALS and arrival not in arrivals:
                break
            arrivals[arrival] = record.day
    return arrivals


def slipped_past_midnight(terms: Terms, records: Sequence[SubjectDay], zone: ZoneInfo) -> list[Day]:
    """Returns the days whose first run belongs to the evening before."""
    if terms.schedule and is_cron_line(terms.schedule):
        is_nightly = terms.schedule_zone == zone.key and bool(_LATE_EVENING_LINE.match(terms.schedule))
    else:
        is_nightly = _starts_around_midnight([record for record in records[-_RECENT_NIGHTS:] if record.began], zone)
    timed = (record for record in records if record.began) if is_nightly else ()
    return [record.day for record in timed if _start(record, zone) < _SMALL_HOURS]


def _starts_around_midnight(records: Sequence[SubjectDay], zone: ZoneInfo) -> bool:
    starts = [_start(record, zone) for record in records]
    early = [start for start in starts if 0 <= start < _SMALL_HOURS]
    late = [start for start in starts if _LATE_EVENING <= start < _MIDNIGHT]
    if not (early and late) or len(early + late) < 0.9 * len(starts) or any(each.expected > 2 for each in records):
        return False
    # A job of the small hours that somebody once ran in the evening is still a job of the small hours.
    return len(late) >= len(starts) / 4 or median_low(early) + _MIDNIGHT - max(late) <= _MINUTES_OF_DRIFT


def _start(record: SubjectDay, zone: ZoneInfo) -> float:
    return minutes_into(record.day, record.began or 0, zone)
