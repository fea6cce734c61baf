"""Feeds and jobs whose stories are known, with nothing declared."""

from datetime import timedelta

from benchmarks import scenarios
from tests.commands import figures


def working_day_of_month(day):
    return day.weekday() < 5 and sum(day.replace(day=each).weekday() < 5 for each in range(1, day.day + 1))


def on_or_after(day):
    return day if day.weekday() < 5 else scenarios.next_working_day(day)


OTHER_RHYTHMS = {
    "twice a week": lambda day, n: day.weekday() in (1, 3),
    "every third day": lambda day, n: day.toordinal() % 3 == n % 3,
    "every four weeks": lambda day, n: day.toordinal() % 28 == n % 28,
    "four days on, two off": lambda day, n: (day.toordinal() + n) % 6 < 4,
    "nth working day": lambda day, n: working_day_of_month(day) == n % 3 + 1,
    "15th and last day": lambda day, n: day.day == 15 or (day + timedelta(1)).day == 1,
    "second weekday": lambda day, n: day.weekday() == n % 7 and 7 < day.day < 15,
    "a date, or the working day after": lambda day, n: day == on_or_after(day.replace(day=n % 25 + 1)),
    "first five days": lambda day, n: day.day <= 5,
}


def scored(home, *stories):
    scenarios.write(home, "tests", *stories)
    return scenarios.score(home, figures(home / "content"))


def test_no_fault_is_missed_and_no_healthy_subject_is_flagged(tmp_path):
    missed, alarms, faulty, healthy = scored(tmp_path)
    assert (dict(missed), dict(alarms)) == ({}, {})
    assert min(faulty, healthy) > 300


def test_nor_in_rhythms_that_the_stories_lack(tmp_path):
    names = list(OTHER_RHYTHMS)
    missed, alarms, faulty, _ = scored(tmp_path, OTHER_RHYTHMS, {"steady": names}, {"stopped": names})
    assert (dict(missed), dict(alarms), faulty) == ({}, {}, 144)
