"""Which digests each recipient is still owed, however often or seldom the job runs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from email.utils import parseaddr
from typing import NamedTuple

from generator.periods import MOST_DAYS, Period

MOST_CAUGHT_UP = 7

PeriodOn = Callable[[date], Period]
"""Returns a list's period as of a day."""
Served = dict[str, date]
"""By address, the as-of day up to which it has had every digest."""


class Owed(NamedTuple):
    period: Period
    as_of: date
    """The latest day on which it was the list's period."""
    recipients: Sequence[str]


def address_of(recipient: str) -> str:
    return parseaddr(recipient)[1].casefold()


def digests_owed(recipients: Sequence[str], period_on: PeriodOn, served: Served, today: date) -> list[Owed]:
    """Returns them in the order of their periods, each for those who lack it."""
    lacking: dict[date, list[str]] = {}
    for recipient in recipients:
        for day in _days_owed(period_on, served.get(address_of(recipient)), today):
            lacking.setdefault(day, []).append(recipient)
    return [Owed(_as_seen_from(today, day, period_on), day, own) for day, own in sorted(lacking.items())]


def _days_owed(period_on: PeriodOn, served: date | None, today: date) -> list[date]:
    """A missed night's period is sent late only if no later digest covers its last day, as a rolling one would."""
    if served is None:
        return [today]
    owed: list[date] = []
    had = period_on(served).last
    for day in (today - timedelta(back) for back in range(min((today - served).days, MOST_DAYS))):
        last = period_on(day).last
        if last > had and (not owed or last < period_on(owed[-1]).first):
            owed.append(day)
    return owed[:MOST_CAUGHT_UP]


def _as_seen_from(today: date, day: date, period_on: PeriodOn) -> Period:
    """By today a missed period has lost its name, and links by that name would lead to other days."""
    period = period_on(day)
    return period if day == today else replace(period, name=f"{period.first}-to-{period.last}", title="Sent late")
