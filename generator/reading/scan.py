"""One pass over one file: its bytes unpacked, hashed and turned into UTF-8, and what was found on the way."""

import codecs
import gzip
import hashlib
import io
import re
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from functools import cached_property
from itertools import chain
from typing import Any, Literal

from generator.periods import Day
from generator.reading import limits
from generator.reading.finding import InputFile
from generator.reading.problems import Faults, Unreadable
from generator.reading.times import Times
from generator.settings import Settings
from generator.text import as_utf8

BLOCK_BYTES = 8 * limits.MB

_STARTS_AS_JSON = re.compile(rb'\s*(\{|\[\s*([\[{\]"\d]|$))')
_OTHER_FORMATS = {b"\xd0\xcf\x11\xe0": "an .xls file, or a workbook with a password", b"%PDF": "a PDF"}


class Scan:
    def __init__(self, file: InputFile, settings: Settings) -> None:
        self.file, self.settings = file, settings
        self.times = Times(settings.zone, settings.date_order)
        self.faults = Faults()
        self.records: Counter[str] = Counter()
        """How many records were read, by the daily report or group that they belong to, if any."""
        self.days: range | None = None
        self.record_line: Callable[[], int] = int
        """Finds the line of the JSON record that is being read."""
        self._hash = hashlib.sha256()
        self._raw = self._unpacked()

    def close(self) -> None:
        """Lets go of the file's bytes now, since the garbage collector may not come by for a long time."""
        self._raw.close()
        for held in ("_first_raw", "_first_text", "_text", "record_line"):
            vars(self).pop(held, None)

    @property
    def sha256(self) -> str:
        return self._hash.hexdigest()

    def saw(self, first: Day, last: Day | None = None, *, records: int = 1, owner: str = "") -> None:
        """Notes records of these days."""
        self.records[owner] += records
        stop = (last or first) + 1
        self.days = range(min(first, self.days.start), max(stop, self.days.stop)) if self.days else range(first, stop)

    def reject_record(self, cause: str) -> None:
        self.faults.add(self.record_line() if self.faults.wants_lines else 0, cause)

    @cached_property
    def kind(self) -> Literal["json", "text", "workbook"]:
        if self._first_raw.startswith(b"PK\x03\x04"):
            return "workbook"
        if other := _OTHER_FORMATS.get(self._first_raw[:4]):
            raise Unreadable(f"It is {other}. Save it as CSV or xlsx, or list it under `ignore` in site.toml.")
        if not self._first_text or self._first_text.isspace():
            raise Unreadable("The file is empty. Download it again, or remove it.")
        return "json" if _STARTS_AS_JSON.match(self._first_text) else "text"

    def text_blocks(self) -> Iterator[bytes]:
        """UTF-8 with plain line ends, in blocks of whole lines."""
        yield self._first_text
        yield from self._text

    def whole_text(self) -> bytes:
        return joined(self.text_blocks())

    def whole_bytes(self) -> bytes:
        return joined(chain([self._first_raw], self._raw))

    @cached_property
    def _first_raw(self) -> bytes:
        return next(self._raw, b"")

    @cached_property
    def _text(self) -> Iterator[bytes]:
        return _text_blocks(self._first_raw, self._raw)

    @cached_property
    def _first_text(self) -> bytes:
        return next(self._text, b"")

    def _unpacked(self) -> Generator[bytes, None, None]:
        if self.file.fault:
            raise Unreadable(self.file.fault)
        too_large = Unreadable(f"It is larger than the limit of {limits.FILE_BYTES >> 30} GB. Split it by days.")
        if self.file.size > limits.FILE_BYTES:
            raise too_large
        try:
            with open(self.file.path, "rb") as stored:  # noqa: PTH123
                hashed = _Hashed(stored, self._hash)
                is_packed = stored.peek(2).startswith(b"\x1f\x8b")
                stream, total = gzip.GzipFile(fileobj=hashed) if is_packed else hashed, 0  # type: ignore[call-overload]
                # Asking for a whole block of a small file would allocate one.
                while block := stream.read(BLOCK_BYTES if is_packed else min(BLOCK_BYTES, self.file.size + 4096)):
                    total += len(block)
                    if total > limits.FILE_BYTES:
                        raise too_large
                    if total > max(limits.PACKING_GRACE_BYTES, limits.PACKING_RATIO * hashed.count):
                        raise Unreadable(
                            f"It unpacks to more than the limit of {limits.PACKING_RATIO} times its size. "
                            "If it is genuine, store it unpacked."
                        )
                    yield block
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise Unreadable("The gzip data is cut off or damaged. Download the file again.") from None
        except OSError as error:
            raise Unreadable(f"It cannot be opened: {error.strerror}. Check its permissions.") from None


class _Hashed:
    def __init__(self, stored: io.BufferedReader, digest: Any) -> None:
        self._stored, self._digest, self.count = stored, digest, 0

    def read(self, size: int) -> bytes:
        data = self._stored.read(size)
        self._digest.update(data)
        self.count += len(data)
        return data


def joined(blocks: Iterator[bytes]) -> bytes:
    kept, size = [], 0
    for block in blocks:
        kept.append(block)
        size += len(block)
        if size > limits.WHOLE_BYTES:
            raise Unreadable(
                f"It is larger than the limit of {limits.WHOLE_BYTES >> 20} MB for one document. Split it."
            )
    return b"".join(kept)


def _text_blocks(block: bytes, rest: Iterator[bytes]) -> Iterator[bytes]:
    # Each block is decoded on its own, so it must end with a whole line, and in UTF-16 start with the file's mark.
    mark = block[:2] if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else b""
    pending = [block]
    for following in rest:
        block = pending.pop()
        cut = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -2) + 1
        cut += cut % 2 if mark else 0
        if cut:
            yield _plain_text(b"".join([*pending, block[:cut]]))
            pending = [mark]
        pending += [block[cut:], following]
        if sum(map(len, pending)) > limits.WHOLE_BYTES:
            raise Unreadable(f"A line is longer than the limit of {limits.WHOLE_BYTES >> 20} MB. Split it.")
    yield _plain_text(b"".join(pending))


def _plain_text(data: bytes) -> bytes:
    try:
        text = as_utf8(data)
    except ValueError as error:
        raise Unreadable(f"It cannot be read: {error}. Save it as UTF-8, or list it under `ignore`.") from None
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text
