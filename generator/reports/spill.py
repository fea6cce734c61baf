"""Tables and records set aside on disk, so that memory does not grow with the number of records."""

import mmap
import os
import tempfile
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, NamedTuple, TypeVar

import msgspec
import pyarrow as pa

from generator import workers

Record = TypeVar("Record")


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
        def write(file: IO[bytes]) -> None:
            with pa.ipc.new_stream(file, table.schema) as stream:
                stream.write_table(table)

        return self._append(write)

    def get(self, spilled: Spilled) -> pa.Table:
        """Mapped, not copied: only the rows that are used are read."""
        return pa.ipc.open_stream(pa.py_buffer(self._mapped(spilled))).read_all()

    def put_records(self, records: Sequence[object]) -> Spilled:
        return self._append(lambda file: file.write(msgspec.msgpack.encode(records)))

    def get_records(self, spilled: Spilled, kind: type[Record]) -> list[Record]:
        return msgspec.msgpack.decode(self._mapped(spilled), type=list[kind])  # type: ignore[valid-type]

    def _append(self, write: Callable[[IO[bytes]], object]) -> Spilled:
        process = workers.process_number()
        file = self._files[process]
        try:
            end = file.seek(0, os.SEEK_END)
            offset = file.seek(end + -end % mmap.ALLOCATIONGRANULARITY)
            write(file)
            file.flush()
        except OSError as error:
            raise OSError(error.errno, error.strerror or str(error), tempfile.gettempdir()) from None
        return Spilled(process, offset, file.tell() - offset)

    def _mapped(self, spilled: Spilled) -> mmap.mmap:
        number = self._files[spilled.process].fileno()
        return mmap.mmap(number, spilled.length, offset=spilled.offset, access=mmap.ACCESS_READ)
