from typing import NamedTuple

import pytest

from generator.reports.frames import during, frame_of


class Row(NamedTuple):
    day: int
    owner: str | None = None
    took: int | None = None
    tags: tuple[str, ...] = ()


@pytest.mark.parametrize("days", [[1, 2, 3, 3, 4], [3, 1, 4, 2, 3], [4, 3, 3, 2, 1], []])
def test_during_finds_the_rows_in_any_order(days):
    frame = frame_of(Row, [Row(day) for day in days])
    assert during(frame, range(2, 4))["day"].tolist() == [day for day in days if day in (2, 3)]


def test_text_that_may_be_none_stays_text():
    frame = frame_of(Row, [Row(1, "007", 5, ("a",)), Row(2)])
    assert frame.iloc[0].tolist() == [1, "007", 5, ("a",)]
    assert frame[["owner", "took"]].iloc[1].isna().all()
