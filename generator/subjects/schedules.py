"""The days on which a declared schedule is due, and how many times on each."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import groupby, takewhile
from zoneinfo import ZoneInfo

from generator.periods import Day
from generator.settings.expect import EVERY_N_DAYS
from generator.subjects.terms import Terms
from generator.wording import local, weekday

_WORDS = {
    "daily": "every day",
    "weekdays": "on weekdays",
    "month-start": "at the start of each month",
    "month-end": "at the end of each month",
    "none": "on demand",
}


def schedule_words(terms: Terms, zone: ZoneInfo) -> str:
    """Completes "It is due ..."."""
    if terms.schedule in _WORDS or EVERY_N_DAYS.fullmatch(terms.schedule):
        return _WORDS.get(terms.schedule, terms.schedule)
    elsewhere = "" if terms.schedule_zone == zone.key else f" in {terms.schedule_zone}"
    return f"on the cron line {terms.schedule}{elsewhere}"


def declared_slots(terms: Terms, window: range, reported: Collection[Day], zone: ZoneInfo) -> Mapping[Day, int]:
    """Returns how many times the schedule is due on each day of the window, holidays included."""
    if every := EVERY_N_DAYS.fullmatch(terms.schedule):
        length = int(every[1])
        phases = Counter(day % length for day in sorted(reported)).most_common(1)
        anchor = terms.first or (phases[0][0] if phases else 0)
        return {day: 1 for day in window if (day - anchor) % length == 0}
    match terms.schedule:
        case "none":
            return {}
        case "daily":
            return dict.fromkeys(window, 1)
        case "weekdays":
            return {day: 1 for day in window if weekday(day) < 5}
        case "month-start" | "month-end":
            return {day: 1 for day in _month_edges(terms, window, reported) if day in window}
    return _cron_slots(terms.schedule, ZoneInfo(terms.schedule_zone), window, zone)


def is_working_day(day: Day, holidays: Collection[Day]) -> bool:
    return weekday(day) < 5 and day not in holidays


def working_days_after(day: Day, count: int, holidays: Collection[Day]) -> Day:
    while count > 0:
        day += 1
        if is_working_day(day, holidays):
            count -= 1
    return day


def _month_edges(terms: Terms, window: range, reported: Collection[Day]) -> Iterator[Day]:
    """Yields the day that is due at the start or the end of each month.

    People mean either the calendar's edge or the working day nearest to it, so a record on any of those serves.
    """
    keeps_to_working_days = all(is_working_day(day, terms.holidays) for day in reported)
    for _, days in groupby(range(window.start - 31, window.stop + 31), lambda day: date.fromordinal(day).month):
        inwards = sorted(days, reverse=terms.schedule == "month-end")
        days_off = len(list(takewhile(lambda day: not is_working_day(day, terms.holidays), inwards)))
        edge = inwards[: days_off + 1]
        yield next((day for day in edge if day in reported), edge[-1] if keeps_to_working_days else max(edge))


@lru_cache(maxsize=256)
def _cron_slots(line: str, line_zone: ZoneInfo, window: range, zone: ZoneInfo) -> Mapping[Day, int]:
    """Takes the days and the times of day apart, since a line can name half a million times in a year."""
    minutes, hours, *day_fields = line.split()
    times = _cron_times(f"{minutes} {hours} * * *", range(window.start, window.start + 1))
    by_hour = [list(own) for _, own in groupby((each.time() for each in times), lambda each: each.hour)]
    # Cron makes up for a fixed time that the clocks skip, and not for a repeating one.
    repeats = minutes.startswith("*") or hours.startswith("*")
    # By instant, so that a skipped hour is not owed beside the one that takes its place.
    instants = {
        when.timestamp() * 1000: len(own)
        for day in _cron_times(f"0 0 {' '.join(day_fields)}", range(window.start - 1, window.stop + 1))
        for own in by_hour
        for when in [datetime.combine(day.date(), own[0], line_zone)]
        if not (repeats and _is_skipped(when))
    }
    slots: Counter[Day] = Counter()
    for instant, count in instants.items():
        if (day := local(instant, zone).toordinal()) in window:
            slots[day] += count
    return slots


def _is_skipped(when: datetime) -> bool:
    return when.replace(fold=1).timestamp() < when.timestamp()


def _cron_times(line: str, days: range) -> Iterator[datetime]:
    from cronsim import CronSim

    start = datetime.combine(date.fromordinal(days.start), time()) - timedelta(seconds=1)
    return takewhile(lambda when: when.toordinal() < days.stop, CronSim(line, start))
