"""Dates are read as they were meant, or refused with the cause."""

from datetime import date

import pytest

from tests.reading.samples import (
    CLEAN,
    DAILY,
    DELIVERIES,
    EVENTS,
    NOON,
    TABLES,
    as_csv,
    as_lines,
    daily_report,
    event,
    read,
)


def table(*ondates, time=""):
    return as_csv([["system", "ondate", "item", "status", "time"], *(["S", day, "A", "sent", time] for day in ondates)])


def days(reports):
    return [date.fromordinal(report.day).isoformat() for report in reports]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["03/11/2026", "25/11/2026"], ["2026-11-03", "2026-11-25"]),
        (["03/11/2026", "11/25/2026"], ["2026-03-11", "2026-11-25"]),
        (["11.11.2026"], ["2026-11-11"]),
        (["Nov 3rd, 2026", "2026/11/4", "20261105"], ["2026-11-03", "2026-11-04", "2026-11-05"]),
        (["2026-11-03T23:30:00-08:00"], ["2026-11-03"]),
    ],
)
def test_a_table_settles_its_own_dates(written, meant, tmp_path):
    reports, faults = read(tmp_path, DELIVERIES, table(*written))
    assert (days(reports), faults) == (meant, None)


@pytest.mark.parametrize("written", [["03/11/2026"], ["03/11/2026", "25/11/2026", "11/25/2026"]])
def test_an_ambiguous_date_names_the_setting(written, tmp_path):
    reports, faults = read(tmp_path, DELIVERIES, table(*written))
    assert reports == []
    assert "Set date_order" in faults.reason()


def test_a_date_that_reads_both_ways_settles_nothing(tmp_path):
    stored = [daily_report() for _ in range(2)]
    stored[0]["data"]["ondate"], stored[1]["data"]["ondate"] = "11/11/2026", "11/12/2026"
    reports, faults = read(tmp_path, DAILY, as_lines(stored))
    assert days(reports) == ["2026-11-11"]
    assert "Set date_order" in faults.reason()


@pytest.mark.parametrize(
    ("written", "remedy"),
    [
        ("46329", "serial number"),
        ("11/25/2026", "Check date_order"),
        ("2026-02-30", "Write it as 2026-11-03"),
        ("2026-11-03 08.30", "Write it as"),
    ],
)
def test_what_is_no_date_gets_its_own_remedy(written, remedy, tmp_path):
    _, faults = read(tmp_path, DELIVERIES, table(written), date_order="dmy")
    assert f"line 2: ondate '{written}' is not a date." in faults.reason()
    assert remedy in faults.reason()


@pytest.mark.parametrize(
    "time", ["13:00", "1:00 PM", "2026-11-03 13:00", "2026-11-03 12:00:00 UTC", "3 Nov 2026 13:00"]
)
def test_a_time_with_no_zone_is_in_the_sites(time, tmp_path):
    (report,), _ = read(tmp_path, DELIVERIES, table("2026-11-03", time=time), timezone="Europe/Paris")
    assert report.groups[0].last_sent == NOON - 123


@pytest.mark.parametrize(
    ("time", "cause"),
    [("1.79E+12", "rounded"), ("1,79371E+12", "rounded"), ("1793710000000", "rounded"), ("1793707200", "milliseconds")],
)
def test_event_times_that_lost_digits_are_refused(time, cause, tmp_path):
    events, faults = read(tmp_path, EVENTS, as_csv([TABLES[EVENTS][0], *[event("A", time)] * 20]))
    assert events == []
    assert cause in faults.reason()


def test_a_duration_with_an_ambiguous_point_is_refused(tmp_path):
    events, faults = read(tmp_path, EVENTS, CLEAN[EVENTS].replace("1250", "1.250", 1))
    assert len(events) == 2
    assert "line 2: timeTaken 1.250 could be a fraction or thousands" in faults.reason()
