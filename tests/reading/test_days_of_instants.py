from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from generator.reading.times import Times

ZONES = ["Europe/London", "America/Havana", "America/Santiago", "Asia/Beirut", "Asia/Kathmandu", "Pacific/Kiritimati"]


@pytest.mark.parametrize("name", ZONES)
def test_each_instant_has_the_day_of_its_zone_even_where_clocks_change_at_midnight(name):
    zone, start = ZoneInfo(name), round(datetime(2026, 1, 1, tzinfo=UTC).timestamp() * 1000)
    quarter_hours = range(start, start + 365 * 86_400_000, 900_000)
    instants = [instant + step for instant in quarter_hours for step in (-1, 0)]
    expected = [datetime.fromtimestamp(instant // 1000, zone).toordinal() for instant in instants]
    assert list(map(Times(zone, None).day_of, instants)) == expected
