"""The records of a JSON file: one, an array of them, which may be wrapped, or one on each line."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

import msgspec
import numpy as np

from generator.reading import limits
from generator.reading.problems import BadRecord, Unreadable
from generator.reading.scan import Scan, joined

Record = TypeVar("Record")
Result = TypeVar("Result")
Text = bytes | msgspec.Raw


class _Malformed(BadRecord):
    def __init__(self, cause: str, lines_down: int) -> None:
        super().__init__(cause)
        self.lines_down = lines_down


_LINES_SAMPLED = 20
_TOO_DEEP = f"The JSON is nested deeper than the limit of {limits.NESTING} levels. Flatten it."
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_split_array = msgspec.json.Decoder(list[msgspec.Raw]).decode
_split_object = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_check_syntax = msgspec.json.Decoder(msgspec.Raw).decode
_is_array = re.compile(rb"\s*\[").match
_LISTS = "value|rows|data|items|results|records|runs|workflow_runs"
_ABOUT_A_LIST = r"count|total\w*|next\w*|previous|pag\w+|has_?more|limit|offset|meta|links|schema|@odata\.\w+"
_WRAPPER_START = rf'\{{\s*"(?:{_LISTS}|{_ABOUT_A_LIST})"'
may_be_wrapper = re.compile(rf"\s*{_WRAPPER_START}".encode(), re.IGNORECASE).match
_may_hold_several = re.compile(rf"\s*(?:\[|{_WRAPPER_START})".encode(), re.IGNORECASE).match


def read_json(
    scan: Scan,
    decoder: msgspec.json.Decoder[Record],
    use: Callable[[Record], Result],
    *,
    is_flat: bool = False,
    lines: Iterator[tuple[int, bytes]] | None = None,
) -> Iterator[Result]:
    """Yields `use` of each record.

    A record that does not decode, or for which `use` raises BadRecord, costs only itself.

    `is_flat` says that nothing nested is kept, which saves measuring how deep each record is. `lines` are the
    numbered lines that hold JSON, if the file also has others.
    """
    if lines is None and scan.kind != "json":
        raise Unreadable("It is not JSON. Store the platform's reply as it is, or list the file under `ignore`.")
    for number, (line, raw) in enumerate(_records(scan, lines or _documents(scan.text_blocks()))):
        if number >= limits.RECORDS:
            raise Unreadable(f"It has more than the limit of {limits.RECORDS:,} records. Split it by days.")
        scan.record_line = line
        try:
            record = decoded(decoder.decode, raw)
            if not is_flat and _is_too_deep(bytes(raw)):
                raise BadRecord(_TOO_DEEP)
            yield use(record)
        except BadRecord as error:
            _reject(scan, line, error)


def decoded(decode: Callable[[Text], Record], raw: Text) -> Record:
    """Raises BadRecord, with the cause in a user's words."""
    try:
        try:
            return decode(raw)
        except msgspec.ValidationError as error:
            _check_syntax(raw)  # Broken JSON is the likelier cause, and the more useful one to name.
            raise _wrong_shape(str(error)) from None
    except RecursionError:
        raise BadRecord(_TOO_DEEP) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise _malformed(str(error), bytes(raw)) from None


def wrapped_list(fields: Iterable[str]) -> str | None:
    """Returns the field with the records, if these are the fields of a wrapper such as APIs and PowerShell write."""
    others = [name for name in fields if not re.fullmatch(_ABOUT_A_LIST, name, re.IGNORECASE)]
    return others[0] if len(others) == 1 and re.fullmatch(_LISTS, others[0], re.IGNORECASE) else None


def _elements(document: bytes) -> list[msgspec.Raw] | None:
    """Returns the records of an array or a wrapper, and None for a single record."""
    if _is_array(document):
        return decoded(_split_array, document)
    fields = decoded(_split_object, document)
    if (name := wrapped_list(fields)) and _is_array(fields[name]):
        return decoded(_split_array, fields[name])
    return None


def _records(scan: Scan, documents: Iterator[tuple[int, bytes]]) -> Iterator[tuple[int, Text]]:
    """Yields each record's first line, and its text."""
    for line, document in documents:
        if len(document) > limits.JSON_VALUES and document.count(b",") > limits.JSON_VALUES:
            raise Unreadable(f"It has more than the limit of {limits.JSON_VALUES:,} values in one piece. Split it.")
        try:
            elements = _elements(document) if _may_hold_several(document) else None
        except BadRecord as error:
            _reject(scan, line, error)
            continue
        if elements is None:
            yield line, document
            continue
        counted, end = 0, document.index(b"[") + 1
        for element in elements:
            start = document.find(memoryview(element)[:64], end)
            line += document.count(b"\n", counted, start)
            counted, end = start, start + len(element)
            yield line, element


def _documents(blocks: Iterator[bytes]) -> Iterator[tuple[int, bytes]]:
    first = next(blocks)
    if first.find(b"\n") == len(first) - 1:  # One line does not show whether more follow.
        first = b"".join([first, *islice(blocks, 1)])
    blocks = chain([first], blocks)
    if not _is_lines(first):
        return iter([(1, joined(blocks, limits.WHOLE_BYTES))])
    lines = chain.from_iterable(block.splitlines() for block in blocks)
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def _is_lines(block: bytes) -> bool:
    if b"\n" not in block:
        return False
    lines = [line.rstrip() for line in block.lstrip().split(b"\n", _LINES_SAMPLED)[:_LINES_SAMPLED] if line.strip()]
    whole = sum(line[:1] + line[-1:] in (b"{}", b"[]") for line in lines)
    return len(lines) > 1 and whole * 2 >= len(lines)


def _is_too_deep(text: bytes) -> bool:
    if len(text.translate(None, _NOT_BRACKETS)) <= 2 * limits.NESTING:
        return False
    brackets = np.frombuffer(_STRING.sub(b"", text).translate(None, _NOT_BRACKETS), np.uint8)
    steps = np.where(np.isin(brackets, list(b"[{")), np.int8(1), np.int8(-1))
    return bool(steps.cumsum(dtype=np.int32).max(initial=0) > limits.NESTING)


def _reject(scan: Scan, line: int, error: BadRecord) -> None:
    scan.faults.add(line + (error.lines_down if isinstance(error, _Malformed) else 0), error)


def _wrong_shape(error: str) -> BadRecord:
    remedy = "Check that it is in the right folder"
    if re.search(r"Expected `(array|object).*got `str` - at", error):
        remedy = "If PowerShell saved it, save it again with ConvertTo-Json -Depth 100"
    return BadRecord(f"The record has the wrong shape: {error}. {remedy}.")


def _malformed(error: str, text: bytes) -> _Malformed:
    if "truncated" in error:
        cause = "The JSON is cut off in the middle of a record. Download the file again."
        return _Malformed(cause, text.rstrip().count(b"\n"))
    fault, _, byte = error.removesuffix(")").partition(" (byte ")
    remedy = "Correct it, or download the file again"
    if "trailing characters" in fault:
        remedy = "Several records must be in an array, or each on one line"
    return _Malformed(f"{fault}. {remedy}.", text.count(b"\n", 0, int(byte or 0)))
