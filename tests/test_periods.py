from datetime import UTC, date, datetime

import pytest

from generator import periods
from generator.cli import options
from tests.commands import run


@pytest.mark.parametrize(
    ("name", "as_of", "days", "before"),
    [
        ("last-7-days", "2026-11-05", "2026-10-30 2026-11-05", "2026-10-23 2026-10-29"),
        ("last-30-days", "2026-11-05", "2026-10-07 2026-11-05", "2026-09-07 2026-10-06"),
        ("last-90-days", "2026-11-05", "2026-08-08 2026-11-05", "2026-05-10 2026-08-07"),
        ("last-14-days", "2026-11-05", "2026-10-23 2026-11-05", "2026-10-09 2026-10-22"),
        ("last-1-days", "2026-11-05", "2026-11-05 2026-11-05", "2026-11-04 2026-11-04"),
        ("yesterday", "2026-11-01", "2026-10-31 2026-10-31", "2026-10-30 2026-10-30"),
        ("this-week", "2026-11-05", "2026-11-02 2026-11-05", "2026-10-26 2026-10-29"),
        ("this-week", "2026-11-02", "2026-11-02 2026-11-02", "2026-10-26 2026-10-26"),
        ("this-month", "2026-11-05", "2026-11-01 2026-11-05", "2026-10-01 2026-10-05"),
        ("this-month", "2026-03-30", "2026-03-01 2026-03-30", "2026-02-01 2026-02-28"),
        ("last-month", "2027-01-31", "2026-12-01 2026-12-31", "2026-11-01 2026-11-30"),
        ("last-week", "2026-11-02", "2026-10-26 2026-11-01", "2026-10-19 2026-10-25"),
        ("last-week", "2026-11-08", "2026-10-26 2026-11-01", "2026-10-19 2026-10-25"),
        ("last-quarter", "2027-03-31", "2026-10-01 2026-12-31", "2026-07-01 2026-09-30"),
        ("2028-02", "2026-11-05", "2028-02-01 2028-02-29", "2028-01-01 2028-01-31"),
        ("2026-W53", "2026-11-05", "2026-12-28 2027-01-03", "2026-12-21 2026-12-27"),
        ("2026-q3", "2026-11-05", "2026-07-01 2026-09-30", "2026-04-01 2026-06-30"),
    ],
)
def test_a_spelling_gives_its_days_and_those_before(name, as_of, days, before):
    period = periods.named(name, date.fromisoformat(as_of))
    assert [f"{each.first} {each.last}" for each in (period, period.before())] == [days, before]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *((f"--period {name}", "is not a period") for name in ("tomorrow", "2026-13", "2025-W53", "2026-Q5", "../x")),
        *((f"--period last-{days}-days", "from 1 to 400") for days in (0, 401, 999999999)),
        ("--from 2026-01-01", "needs both"),
        ("--from 2026-02-01 --to 2026-01-01", "before it starts"),
        ("--from 2025-10-01 --to 2026-11-05", "at most 400 days"),
        ("--period last-week --from 2026-01-01 --to 2026-01-02", "either"),
        ("--period last-week --period last-month", "one period"),
        ("--as-of 0001-01-01", "out of range"),
    ],
)
def test_a_wrong_period_is_a_usage_error(content, arguments, message):
    assert message in run("check", content.path, *arguments.split(), expect=2).stderr


@pytest.mark.parametrize(("zone", "today"), [("Pacific/Auckland", "2026-11-06"), ("America/Denver", "2026-11-05")])
def test_today_is_today_in_the_sites_zone(content, monkeypatch, zone, today):
    monkeypatch.setattr(options, "now", lambda: datetime(2026, 11, 5, 20, tzinfo=UTC))
    content.write("site.toml", f'timezone = "{zone}"')
    assert content.figures()["period"]["last"] == today
