"""Tables set aside on disk, so that memory does not grow with the number of events."""

import mmap
import os
import tempfile
import weakref
from contextlib import suppress
from typing import IO, NamedTuple

import pyarrow as pa

from generator import workers


class Spilled(NamedTuple):
    process: int
    offset: int
    length: int


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # After a full disk, closing would try the failed write again.
        file.close()


class Spill:
    """Made before work is spread, so that either process can read what the other wrote."""

    def __init__(self) -> None:
        # Files with no name: the system removes them even if the command is killed.
        self._files = [tempfile.TemporaryFile() for _ in range(workers.PROCESSES)]  # noqa: SIM115
        for file in self._files:
            weakref.finalize(self, _discard, file)

    def put(self, table: pa.Table) -> Spilled:
        process = workers.process_number()
        file = self._files[process]
        try:
            end = file.seek(0, os.SEEK_END)
            offset = file.seek(end + -end % mmap.ALLOCATIONGRANULARITY)
            with pa.ipc.new_stream(file, table.schema) as stream:
                stream.write_table(table)
            file.flush()
        except OSError as error:
            raise OSError(error.errno, error.strerror or str(error), tempfile.gettempdir()) from None
        return Spilled(process, offset, file.tell() - offset)

    def get(self, spilled: Spilled) -> pa.Table:
        """Mapped, not copied: only the rows that are used are read."""
        number = self._files[spilled.process].fileno()
        mapped = mmap.mmap(number, spilled.length, offset=spilled.offset, access=mmap.ACCESS_READ)
        return pa.ipc.open_stream(pa.py_buffer(mapped)).read_all()
