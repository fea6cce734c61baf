"""CSV that a spreadsheet opens as text, never as a formula."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from generator.rewriting import JOINER, Rewriting

BOM = "\ufeff"
LINE_END = "\r\n"

# An apostrophe is guarded too, so that removing one from the start always gives the text back.
_FORMULA = r"(?:[ \t\r\n]*[-=+@]|['\t\r])"
_NEEDS_QUOTES = '",;\t\r\n'
_is_formula, _has_formula = re.compile(_FORMULA).match, re.compile(JOINER + _FORMULA).search


def _needs_quotes(text: str) -> bool:
    return any(map(text.__contains__, _NEEDS_QUOTES))


def _may_need_guard(joined: str) -> bool:
    return _needs_quotes(joined) or bool(_has_formula(JOINER + joined))


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text


def guarded(text: str) -> str:
    return quoted(f"'{text}" if _is_formula(text) else text)


def header(labels: Iterable[str]) -> str:
    return ",".join(map(quoted, labels)) + LINE_END


QUOTING, GUARDING = Rewriting(quoted, _needs_quotes), Rewriting(guarded, _may_need_guard)


def rewritten(texts: pa.Array, rewriting: Rewriting) -> pa.Array:
    """Returns the same array if no text may change. That is seen in Arrow, which leaves Python to other threads."""
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), JOINER)[0].as_py()
    return pa.array(rewriting.of_each(listed(texts)), texts.type) if rewriting.may_change(joined) else texts


def listed(texts: pa.Array) -> list[str]:
    """Goes through NumPy, which is several times as fast as Arrow's own way."""
    strings: list[str] = texts.to_numpy(zero_copy_only=False).tolist()
    return strings


def csv_lines(table: pa.Table, prepare: Rewriting) -> pa.Array:
    """Returns a line for each row. `prepare` makes fields of the distinct values of a text column."""
    fields = [_fields(column.combine_chunks(), prepare) for column in table.columns]
    line_end, nothing, comma = (pa.scalar(text, fields[0].type) for text in (LINE_END, "", ","))
    return pc.binary_join_element_wise(*fields[:-1], pc.binary_join_element_wise(fields[-1], line_end, nothing), comma)


def _fields(column: pa.Array, prepare: Rewriting) -> pa.Array:
    is_text = pa.types.is_string(column.type)
    if not (is_text or pa.types.is_dictionary(column.type)):
        return column.cast(pa.string()).fill_null("")
    if is_text and not column.buffers()[-1]:
        return column  # All blank.
    encoded = column.dictionary_encode()
    prepared = rewritten(distinct := encoded.dictionary, prepare)
    return column if is_text and prepared is distinct else prepared.take(encoded.indices)


def as_bytes(lines: pa.Array) -> memoryview:
    """Returns the lines as one run of bytes. Arrow holds them end to end already, so nothing is copied."""
    _, offsets, data = lines.buffers()
    start, stop = np.frombuffer(offsets, np.int32)[[lines.offset, lines.offset + len(lines)]]
    return memoryview(data)[start:stop]
