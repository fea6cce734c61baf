import pyarrow as pa
import pytest

from generator.reports import spill


@pytest.mark.parametrize("instants", [range(0, 1), range(2, 3), range(3, 5), range(4, 5), range(5, 9), range(9, 99)])
def test_rows_come_back_whole_wherever_a_batch_ends(monkeypatch, instants):
    monkeypatch.setattr(spill, "_ROWS_A_BATCH", 2)
    times = [1, 2, 2, 2, 2, 2, 3, 5, 8]
    store = spill.Spill()
    rows = store.rows(store.put_rows(pa.table({"time": times})), instants)
    assert (rows["time"].to_pylist() if rows else []) == [time for time in times if time in instants]
