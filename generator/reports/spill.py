"""Events and records set aside on disk, so that memory does not grow with their number."""

import mmap
import os
import sys
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from generator import workers
from generator.files import write_temporary

_ROWS_A_BATCH = 8192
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
        """Sets aside a table that is in order of its column `time`."""
        packed = pa.BufferOutputStream()
        with pa.ipc.new_file(packed, table.schema, options=_PACKING) as stream:
            stream.write_table(table.combine_chunks(), _ROWS_A_BATCH)
        place = self._append(packed.getvalue(), mmap.ALLOCATIONGRANULARITY)
        return SpilledRows(place, table["time"].to_numpy()[::_ROWS_A_BATCH].copy())

    def rows(self, spilled: SpilledRows, instants: range) -> pa.Table | None:
        """Returns the spilled rows whose time is in `instants`, or None if there are none."""
        start, stop = spilled.firsts.searchsorted([instants.start, instants.stop])
        if not stop:
            return None
        batches = pa.ipc.open_file(pa.py_buffer(self._mapped(spilled.place)), options=_UNPACKING)
        table = pa.Table.from_batches(map(batches.get_batch, range(max(start - 1, 0), stop)))
        start, stop = table["time"].to_numpy().searchsorted([instants.start, instants.stop])
        return table[start:stop] or None

    def put_each(self, pieces: Sequence[bytes]) -> list[Spilled]:
        """Sets pieces aside in one write, and returns the place of each, for `piece`."""
        process, start, _ = self._append(b"".join(pieces))
        offsets = accumulate(map(len, pieces), initial=start)
        return [Spilled(process, offset, len(piece)) for piece, offset in zip(pieces, offsets, strict=False)]

    def piece(self, spilled: Spilled) -> bytes:
        file = self._files[spilled.process]
        if sys.platform == "win32":  # It has no pread, but nor has it workers that share the file's position.
            file.seek(spilled.offset)
            return file.read(spilled.length)
        return os.pread(file.fileno(), spilled.length, spilled.offset)

    def _append(self, data: bytes, alignment: int = 1) -> Spilled:
        process = workers.process_number()
        file = self._files[process]
        end = file.seek(0, os.SEEK_END)
        offset = file.seek(end + -end % alignment)
        write_temporary(file, data)
        return Spilled(process, offset, len(data))

    def _mapped(self, spilled: Spilled) -> mmap.mmap:
        number = self._files[spilled.process].fileno()
        return mmap.mmap(number, spilled.length, offset=spilled.offset, access=mmap.ACCESS_READ)
