"""The `[[expect]]` tables of site.toml: what is due, when, and who owns it."""

import re
from datetime import date, datetime
from typing import Annotated

import msgspec

from generator.errors import suggest
from generator.settings.base import SettingsTable

NAMED_SCHEDULES = ("daily", "weekdays", "month-start", "month-end", "none")
EVERY_N_DAYS = re.compile(r"every ([1-9][0-9]{0,2}) days")


class Expectation(SettingsTable, frozen=True):
    system: str = ""
    report: str = ""
    job: str = ""
    flow: str = ""
    schedule: str = ""
    due: str = ""
    days_after: Annotated[int, msgspec.Meta(ge=0, le=60)] | None = None
    calendar: str = ""
    items: tuple[str, ...] | None = None
    first: date | None = msgspec.field(name="from", default=None)
    until: date | None = None
    was: str = ""
    owner: str = ""

    def __post_init__(self) -> None:
        if sum(map(bool, (self.system, self.job, self.flow))) != 1 or (self.report and not self.system):
            raise ValueError("name one subject: a system (with report for one of its feeds), a job or a flow")
        terms = (self.schedule, self.due, self.days_after, self.calendar, self.items, self.first, self.until, self.was)
        if self.flow and any(terms):
            raise ValueError("a flow takes only an owner, since its events do not say when it was due")
        if self.job and self.items is not None:
            raise ValueError("items is for a system's feeds, not for a job")
        if self.due and not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]", self.due):
            raise ValueError(f'due cannot be {self.due!r}; write a time of day, such as "06:00"')
        if self.first and self.until and self.until < self.first:
            raise ValueError("until is before from; swap them")
        if self.schedule and self.schedule not in NAMED_SCHEDULES and not EVERY_N_DAYS.fullmatch(self.schedule):
            _require_cron_line(self.schedule)


def is_cron_line(text: str) -> bool:
    """Says whether this is a cron line of five fields."""
    from cronsim import CronSim, CronSimError

    try:
        CronSim(text, datetime(2000, 1, 1))  # noqa: DTZ001 - only the line is checked
    except CronSimError:
        return False
    return len(text.split()) == 5


def _require_cron_line(schedule: str) -> None:
    if not is_cron_line(schedule):
        others = 'It can also be "every 14 days", or a cron line of five fields such as "30 2 * * 1-5"'
        raise ValueError(f"schedule cannot be {schedule!r}. {suggest(schedule, NAMED_SCHEDULES)} {others}")
