"""The records of a JSON file: one, an array of them, or one on each line."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import TypeVar

import msgspec

from generator.reading import limits
from generator.reading.problems import BadRecord, Unreadable
from generator.reading.scan import Scan, joined

Record = TypeVar("Record")
Result = TypeVar("Result")

_LINES_SAMPLED = 20
_split_array = msgspec.json.Decoder(list[msgspec.Raw]).decode
_check_syntax = msgspec.json.Decoder(msgspec.Raw).decode
_is_array = re.compile(rb"\s*\[").match


def read_json(scan: Scan, decoder: msgspec.json.Decoder[Record], use: Callable[[Record], Result]) -> Iterator[Result]:
    """`use` of each record. A record that does not decode, or for which `use` raises BadRecord, costs only itself."""
    if scan.kind != "json":
        raise Unreadable("It is not JSON. Store the platform's reply as it is, or list the file under `ignore`.")
    for number, (raw, line) in enumerate(_records(scan)):
        if number >= limits.ROWS:
            raise Unreadable(f"It has more than the limit of {limits.ROWS:,} records. Split it by days.")
        scan.record_line = line
        try:
            yield use(_decoded(decoder.decode, raw))
        except BadRecord as error:
            scan.reject_record(str(error))


def _records(scan: Scan) -> Iterator[tuple[bytes | msgspec.Raw, Callable[[], int]]]:
    """Each record's text, and a way to find its line, which costs too much to do for all."""
    blocks = scan.text_blocks()
    first = next(blocks)
    for start, document in _lines(chain([first], blocks)) if _is_lines(first) else _whole(chain([first], blocks)):
        if not _is_array(document):
            yield document, partial(int, start)
            continue
        try:
            elements = _decoded(_split_array, document)
        except BadRecord as error:
            scan.faults.add(start, str(error))
            continue
        offset = 0
        for element in elements:
            offset = document.find(memoryview(element)[:64], offset)
            yield element, partial(_line_at, document, offset, start)
            offset += len(element)


def _is_lines(block: bytes) -> bool:
    if b"\n" not in block:
        return False
    lines = [line.rstrip() for line in block.split(b"\n", _LINES_SAMPLED)[:_LINES_SAMPLED] if line.strip()]
    whole = sum(line[:1] + line[-1:] in (b"{}", b"[]") for line in lines)
    return len(lines) > 1 and whole * 2 >= len(lines)


def _lines(blocks: Iterator[bytes]) -> Iterator[tuple[int, bytes]]:
    lines = chain.from_iterable(block.splitlines() for block in blocks)
    # Files joined end to end keep each one's byte order mark.
    return ((number, line.removeprefix(b"\xef\xbb\xbf")) for number, line in enumerate(lines, 1) if line.strip())


def _whole(blocks: Iterator[bytes]) -> list[tuple[int, bytes]]:
    return [(1, joined(blocks))]


def _line_at(document: bytes, offset: int, start: int = 1) -> int:
    return start + document.count(b"\n", 0, offset)


def _decoded(decode: Callable[[bytes | msgspec.Raw], Record], raw: bytes | msgspec.Raw) -> Record:
    try:
        try:
            return decode(raw)
        except msgspec.ValidationError as error:
            _check_syntax(raw)  # Broken JSON is the likelier cause, and the more useful one to name.
            raise BadRecord(f"The record has the wrong shape: {error}. Check that it is in the right folder.") from None
    except RecursionError:
        raise BadRecord("The JSON is nested deeper than the limit of about 500 levels. Flatten it.") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        if "truncated" in str(error):
            raise BadRecord("The JSON is cut off in the middle of a record. Download the file again.") from None
        place = re.search(r" \(byte (\d+)\)", str(error))
        line = _line_at(bytes(raw), int(place[1])) if place else 1
        cause = str(error).replace(place[0], f" on line {line} of the record" if line > 1 else "") if place else error
        raise BadRecord(f"{cause}. Correct it, or download the file again.") from None
