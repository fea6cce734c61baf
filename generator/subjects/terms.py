"""What a subject is held to: what site.toml declares, and below that what its platform states."""

import re
from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import Any, NamedTuple

from generator.errors import UsageError, suggest
from generator.periods import Day
from generator.settings import SETTINGS_FILE, Settings
from generator.settings.expect import Expectation, is_cron_line
from generator.subjects.shape import Stated
from generator.subjects.subject import Subject


class Terms(NamedTuple):
    declared_by: str = ""
    """Who says that the subject should exist: site.toml, or its platform. Empty if only its records show it."""
    schedule: str = ""
    schedule_by: str = ""
    schedule_zone: str = ""
    due_minutes: int | None = None
    days_after: int | None = None
    holidays: frozenset[Day] = frozenset()
    items: tuple[str, ...] | None = None
    first: Day | None = None
    until: Day | None = None
    is_paused: bool = False
    owner: str = ""


def terms_of(
    subject: Subject, entries: Sequence[Expectation], stated: Stated, settings: Settings, days: range
) -> Terms:
    """Works out what a subject is held to.

    `entries` are those that name the subject. A feed's own table goes before that of its system.
    """
    ordered = sorted(entries, key=lambda entry: not entry.report)

    def declared(key: str) -> Any:
        return next((value for entry in ordered if (value := getattr(entry, key)) not in ("", None)), None)

    system = settings.of_system(subject.system)
    is_usable = stated.schedule in ("", "none") or is_cron_line(stated.schedule)
    schedule = declared("schedule") or (stated.schedule if is_usable else "")
    knows_no_holidays = subject.kind.counts_runs and (schedule == "daily" or is_cron_line(schedule))
    holidays = {each.toordinal() for each in (*settings.holidays, *system.holidays) if not knows_no_holidays}
    if calendar := declared("calendar"):
        holidays |= holidays_of(calendar, date.fromordinal(days[0]).year, date.fromordinal(days[-1]).year + 1)
    hours, _, minutes = (declared("due") or "").partition(":")
    first, until = (declared(key) and declared(key).toordinal() for key in ("first", "until"))
    return Terms(
        declared_by=SETTINGS_FILE if entries else stated.by,
        schedule=schedule,
        schedule_by=SETTINGS_FILE if declared("schedule") else stated.by,
        schedule_zone=settings.timezone if declared("schedule") else stated.timezone or settings.timezone,
        due_minutes=int(hours) * 60 + int(minutes) if hours else None,
        days_after=declared("days_after"),
        holidays=frozenset(holidays),
        items=declared("items"),
        first=first,
        until=until or stated.until,
        is_paused=stated.is_paused and not until,
        owner=declared("owner") or system.owner or stated.owner,
    )


@cache
def holidays_of(calendar: str, first_year: int, last_year: int) -> frozenset[Day]:
    """Returns the days of a country's or a market's calendar, such as GB-ENG or XNYS."""
    import holidays

    years = range(first_year, last_year + 1)
    place, _, region = re.sub(r"[_ ]", "-", calendar.upper()).partition("-")
    for calendar_of in (holidays.country_holidays, holidays.financial_holidays):
        try:
            return frozenset(day.toordinal() for day in calendar_of(place, subdiv=region or None, years=years))
        except NotImplementedError:
            continue
    countries = holidays.list_supported_countries()
    known = [f"{place}-{each}" for each in countries.get(place, ())] or [
        *countries,
        *holidays.list_supported_financial(),
    ]
    raise UsageError(f"{SETTINGS_FILE}: there is no calendar {calendar!r}. {suggest(calendar.upper(), known)}")
