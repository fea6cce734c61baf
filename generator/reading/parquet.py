"""The columns of a Parquet file, as text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from generator.reading import limits
from generator.reading.problems import Unreadable
from generator.wording import excerpt

_BATCH_ROWS = 1 << 16
_BATCH_BYTES = 64 * limits.MB


class ParquetTable:
    def __init__(self, data: bytes, most_rows: int) -> None:
        self._data = pa.py_buffer(data)
        with _damage_named():
            stored = pq.ParquetFile(self._data)
            self.names: list[str] = stored.schema_arrow.names
            self._metadata = stored.metadata
        if self._metadata.num_rows > most_rows:
            raise Unreadable(f"It has more than the limit of {most_rows:,} rows. Split it by days.")

    def batches(self, names: Sequence[str]) -> Iterator[dict[str, pa.Array]]:
        """Yields only these columns, so that a wide export costs no more than a narrow one."""
        with _damage_named():
            rows = self._rows_in_a_batch()
            # Read as dictionaries, a long text that every row repeats can be measured before it is spelt out.
            texts = [field.name for field in self._metadata.schema.to_arrow_schema() if _is_text(field.type)]
            stored = pq.ParquetFile(
                self._data,
                read_dictionary=[name for name in texts if name in names],
                page_checksum_verification=True,
            )
            size, left = 0, self._metadata.num_rows
            for batch in stored.iter_batches(rows, columns=names, use_threads=False):
                size += sum(map(_size_as_text, batch.columns))
                _require_modest(size)
                left -= len(batch)
                yield {name: _as_text(name, batch[name]) for name in names}
            if left:
                raise ValueError("it does not have the rows that its footer counts")

    def _rows_in_a_batch(self) -> int:
        """Goes by whole row groups: asked for one column's figures in a damaged file, Arrow ends the process."""
        groups = map(self._metadata.row_group, range(self._metadata.num_row_groups))
        widest: int = max((group.total_byte_size // max(group.num_rows, 1) for group in groups), default=0)
        return max(1, min(_BATCH_ROWS, _BATCH_BYTES // max(widest, 1)))


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError):
        raise Unreadable("It is a Parquet file that is cut off, damaged or encrypted. Export it again.") from None


def _require_modest(size: int) -> None:
    if size > limits.PARQUET_TEXT_BYTES:
        most = limits.size(limits.PARQUET_TEXT_BYTES)
        raise Unreadable(f"The columns that are read unpack to more than the limit of {most}. Split it by days.")


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary(), pa.string_view())


def _size_as_text(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type) and _is_text(column.dictionary.type):
        return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
    return int(column.nbytes)


def _as_text(name: str, column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_duration(column.type):
        column = pc.divide(column.cast(pa.duration("ms"), safe=False).cast(pa.int64()), 1000.0)
    elif pa.types.is_timestamp(column.type) and column.type.tz == "UTC":  # Arrow is ten times slower with a zone.
        column = pc.binary_join_element_wise(column.cast(pa.timestamp(column.type.unit)).cast(pa.string()), "Z", "")
    elif pa.types.is_float64(column.type):  # Arrow would write a large time or id with an exponent.
        is_large = pc.and_(pc.greater_equal(column, 1e10), pc.less(column, 9e18))
        whole = pc.if_else(is_large, column, None).cast(pa.int64(), safe=False)
        column = pc.coalesce(whole.cast(pa.string()), column.cast(pa.string()))
    elif isinstance(column.type, pa.UuidType) or column.type == pa.binary(16):
        column = pa.array([value and getattr(value, "bytes", value).hex() for value in column.to_pylist()], pa.string())
    try:
        column = column.cast(pa.string())
        column.validate(full=True)
    except pa.ArrowException:
        raise Unreadable(
            f"The column {excerpt(name, 40)!r} holds {column.type}, which cannot be read as text. Export it as text."
        ) from None
    return column.fill_null("")
