"""CSV that a spreadsheet opens as text, never as a formula."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from generator import masking

BOM = "\ufeff"
LINE_END = "\r\n"
_TEXTS_WORTH_A_SEARCH = 500
"""Arrow compiles a pattern on each call, which takes as long as Python takes over this many texts."""

# An apostrophe is guarded too, so that removing one from the start always gives the text back.
_FORMULA = r"^(?:[ \t\r\n]*[-=+@]|['\t\r])"
_NEEDS_QUOTES = r'[",;\t\r\n]'
_is_formula, _needs_quotes = re.compile(_FORMULA).match, re.compile(_NEEDS_QUOTES).search


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text


def guarded(text: str) -> str:
    return quoted(f"'{text}" if _is_formula(text) else text)


def header(labels: Iterable[str]) -> str:
    return ",".join(map(quoted, labels)) + LINE_END


def rewritten(texts: pa.Array, hint: str, rewrite: Callable[[str], str]) -> pa.Array:
    """Calls `rewrite` only for the few texts in which Arrow finds `hint`."""
    if len(texts) < _TEXTS_WORTH_A_SEARCH:
        stored = texts.to_pylist()
        return texts if (changed := list(map(rewrite, stored))) == stored else pa.array(changed, texts.type)
    matches = pc.match_substring_regex(texts, hint)
    if not matches.true_count:
        return texts
    return pc.replace_with_mask(texts, matches, pa.array(map(rewrite, texts.filter(matches).to_pylist()), texts.type))


def masked_texts(texts: pa.Array) -> pa.Array:
    return rewritten(texts, masking.hint(), masking.mask)


def guarded_texts(texts: pa.Array) -> pa.Array:
    return rewritten(texts, f"{_FORMULA}|{_NEEDS_QUOTES}", guarded)


def shown_and_fields(texts: pa.Array) -> tuple[list[str], list[str]]:
    """Returns the texts masked, and those as CSV fields: the same list, if they need no quote or guard."""
    if len(texts) < _TEXTS_WORTH_A_SEARCH:
        shown = list(map(masking.mask, texts.to_pylist()))
        return shown, shown if (fields := list(map(guarded, shown))) == shown else fields
    shown = listed(masked := masked_texts(texts))
    return shown, shown if (plain := guarded_texts(masked)) is masked else listed(plain)


def listed(texts: pa.Array) -> list[str]:
    """Goes through NumPy, which is several times as fast as Arrow's own way."""
    strings: list[str] = texts.to_numpy(zero_copy_only=False).tolist()
    return strings


def quoted_texts(texts: pa.Array) -> pa.Array:
    return rewritten(texts, _NEEDS_QUOTES, quoted)


def csv_lines(table: pa.Table, prepare: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Returns a line for each row. `prepare` makes fields of the distinct values of a text column."""
    fields = [_fields(column.combine_chunks(), prepare) for column in table.columns]
    line_end, nothing, comma = (pa.scalar(text, fields[0].type) for text in (LINE_END, "", ","))
    return pc.binary_join_element_wise(*fields[:-1], pc.binary_join_element_wise(fields[-1], line_end, nothing), comma)


def _fields(column: pa.Array, prepare: Callable[[pa.Array], pa.Array]) -> pa.Array:
    is_text = pa.types.is_string(column.type)
    if not (is_text or pa.types.is_dictionary(column.type)):
        return column.cast(pa.string()).fill_null("")
    if is_text and not column.buffers()[-1]:
        return column  # All blank.
    encoded = column.dictionary_encode()
    prepared = prepare(distinct := encoded.dictionary)
    return column if is_text and prepared is distinct else prepared.take(encoded.indices)


def as_bytes(lines: pa.Array) -> memoryview:
    """Returns the lines as one run of bytes. Arrow holds them end to end already, so nothing is copied."""
    _, offsets, data = lines.buffers()
    start, stop = np.frombuffer(offsets, np.int32)[[lines.offset, lines.offset + len(lines)]]
    return memoryview(data)[start:stop]
