"""Events and records set aside on disk, so that memory does not grow with their number."""

import mmap
import os
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, NamedTuple, TypeVar

import msgspec
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from generator import workers
from generator.files import write_temporary

Record = TypeVar("Record")

_ROWS_A_BATCH = 4096
"""The least that can be unpacked. A shuffled file gives each slice of time only a few rows of each of its tables."""
# Packing takes a fifth of the room, and less time than the system takes to find that room.
_PACKING = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
_UNPACKING = pa.ipc.IpcReadOptions(use_threads=False)


class Spilled(NamedTuple):
    process: int
    offset: int
    length: int


class SpilledRows(NamedTuple):
    place: Spilled
    firsts: NDArray[np.int64]
    """The first time in each batch."""


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # After a full disk, closing would try the failed write again.
        file.close()


class Spill:
    """Made before work is spread, so that each process can read what the others wrote."""

    def __init__(self) -> None:
        # Files with no name: the system removes them even if the command is killed.
        self._files = [tempfile.TemporaryFile() for _ in range(workers.process_count())]  # noqa: SIM115
        for file in self._files:
            weakref.finalize(self, _discard, file)

    def put_rows(self, table: pa.Table) -> SpilledRows:
        """`table` is in order of its column `time`."""
        packed = pa.BufferOutputStream()
        with pa.ipc.new_file(packed, table.schema, options=_PACKING) as stream:
            stream.write_table(table.combine_chunks(), _ROWS_A_BATCH)
        return SpilledRows(self._append(packed.getvalue()), table["time"].to_numpy()[::_ROWS_A_BATCH].copy())

    def rows(self, spilled: SpilledRows, instants: range) -> pa.Table | None:
        """Returns the spilled rows whose time is in `instants`, or None if there are none."""
        start, stop = spilled.firsts.searchsorted([instants.start, instants.stop])
        if not stop:
            return None
        batches = pa.ipc.open_file(pa.py_buffer(self._mapped(spilled.place)), options=_UNPACKING)
        table = pa.Table.from_batches(map(batches.get_batch, range(max(start - 1, 0), stop)))
        start, stop = table["time"].to_numpy().searchsorted([instants.start, instants.stop])
        return table[start:stop] or None

    def put_records(self, records: Sequence[object]) -> Spilled:
        return self._append(msgspec.msgpack.encode(records))

    def records(self, spilled: Spilled, kind: type[Record]) -> list[Record]:
        return msgspec.msgpack.decode(self._mapped(spilled), type=list[kind])  # type: ignore[valid-type]

    def _append(self, data: bytes) -> Spilled:
        process = workers.process_number()
        file = self._files[process]
        end = file.seek(0, os.SEEK_END)
        offset = file.seek(end + -end % mmap.ALLOCATIONGRANULARITY)
        write_temporary(file, data)
        return Spilled(process, offset, len(data))

    def _mapped(self, spilled: Spilled) -> mmap.mmap:
        number = self._files[spilled.process].fileno()
        return mmap.mmap(number, spilled.length, offset=spilled.offset, access=mmap.ACCESS_READ)
