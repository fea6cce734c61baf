import errno
import io
import tempfile

import pyarrow as pa
import pytest

from generator.files import write_temporary
from generator.reports import spill


@pytest.mark.parametrize("instants", [range(1), range(2, 3), range(3, 5), range(4, 5), range(5, 9), range(9, 99)])
def test_rows_come_back_whole_wherever_a_batch_ends(monkeypatch, instants):
    monkeypatch.setattr(spill, "_ROWS_A_BATCH", 2)
    times = [1, 2, 2, 2, 2, 2, 3, 5, 8]
    store = spill.Spill()
    rows = store.rows(store.put_rows(pa.table({"time": times})), instants)
    assert (rows["time"].to_pylist() if rows else []) == [time for time in times if time in instants]


def test_a_full_disk_is_reported_by_the_temporary_folders_name():
    class Full(io.BytesIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space left") as caught:
        write_temporary(Full(), b"events")
    assert caught.value.filename == tempfile.gettempdir()
