"""The names of the fields that a JSON file begins with, by which a source knows a file as its own."""

import re
from collections.abc import Iterator

import msgspec

from generator.reading.json_records import may_be_wrapper, wrapped_list
from generator.reading.scan import Scan

_BYTES_LOOKED_AT = 1 << 20
_LINES_LOOKED_AT = 5
_TOKEN = re.compile(rb'"((?:[^"\\\n]++|\\.)*+)"(\s*:)?|([{}])')
_RECORD_ON_A_LINE = re.compile(rb"\n\[?\{")
_decode_object = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


def first_fields(scan: Scan, *, if_holding: tuple[bytes, ...] = (b"{",)) -> list[str]:
    """Returns the fields of the first record, and of the next few lines in case that one is damaged.

    There are none unless the file is JSON, and its start holds one of the given texts, which is quicker to see.
    """
    if scan.is_packed_table or scan.is_blank or scan.kind != "json":
        return []
    start = scan.opening_text[:_BYTES_LOOKED_AT]
    if not any(text in start for text in if_holding):
        return []
    if first := after_wrapper(start):
        return _fields_from(start, first)
    try:
        return list(_decode_object(scan.opening_text))  # Twenty times quicker, where the file is one sound record.
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return _fields_from(start, 0)


def after_wrapper(text: bytes) -> int:
    """Returns where the records of a wrapped array begin, or 0 if there is no wrapper."""
    name = may_be_wrapper(text) and wrapped_list(_fields(text, 0, _BYTES_LOOKED_AT))
    opening = re.search(rf'"{name}"\s*:\s*\['.encode(), text) if name else None
    return opening.end() if opening else 0


def _fields_from(start: bytes, first: int) -> list[str]:
    places = [first]
    for line in _RECORD_ON_A_LINE.finditer(start, first):
        places.append(line.start() + 1)
        if len(places) == _LINES_LOOKED_AT:
            break
    ends = [*places[1:], len(start)]
    return list(dict.fromkeys(name for span in zip(places, ends, strict=True) for name in _fields(start, *span)))


def _fields(text: bytes, start: int, end: int) -> Iterator[str]:
    depth = 0
    for token in _TOKEN.finditer(text, start, end):
        name, is_key, brace = token.groups()
        if is_key and depth == 1:
            yield name.decode(errors="replace")
        elif brace:
            depth += 1 if brace == b"{" else -1
            if depth <= 0:
                return
