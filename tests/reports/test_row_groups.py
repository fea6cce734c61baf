import numpy as np
import pyarrow as pa
import pytest

from generator.grouping import grouped_by
from generator.reports.flow_events.row_groups import RowGroups, as_keys


@pytest.mark.parametrize(
    ("rows", "keys", "values"), [(0, 2, 3), (1, 1, 1), (500, 3, 4), (70_000, 2, 999), (900, 9, 600)]
)
def test_groups_are_those_of_plain_python_even_where_their_codes_would_overflow(rows, keys, values):
    drawn = np.random.default_rng(rows).integers(values, size=(keys, rows))
    names = [f"key{number}" for number in range(keys)]
    half = pa.table({name: pa.array(column).cast(pa.string()) for name, column in zip(names, drawn, strict=True)})
    table = pa.concat_tables([half, half[::-1]])
    places = pa.array(np.arange(len(table)))

    groups = RowGroups(as_keys(table, *names))
    found = groups.table(
        size=groups.sizes,
        first=groups.first(places),
        last=groups.last(places),
        odd=groups.count(places.to_numpy() % 2 == 1),
        all=groups.lists(places),
    )

    listed = list(zip(*table.to_pydict().values(), strict=True))
    expected = grouped_by(range(len(table)), listed.__getitem__)
    assert list(zip(*found.to_pydict().values(), strict=True)) == [
        (*key, len(own), own[0], own[-1], sum(place % 2 for place in own), own) for key, own in expected.items()
    ]
