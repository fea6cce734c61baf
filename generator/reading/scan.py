"""One pass over one file: its bytes unpacked, hashed and turned into UTF-8, and what was found on the way."""

import codecs
import contextlib
import gzip
import hashlib
import io
import re
import zlib
from collections import Counter
from collections.abc import Generator, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from generator.periods import Day
from generator.reading import limits
from generator.reading.discovery import InputFile
from generator.reading.problems import BadRecord, Faults, Unreadable
from generator.reading.times import Times, midnight
from generator.settings import Settings
from generator.text import as_utf8

BLOCK_BYTES = 8 * limits.MB
_OPENING_BYTES = 2048

_STARTS_AS_JSON = re.compile(rb"\s*(\{|\[\s*([\[{\]]|$))")
_TITLE_AND_HEADER = re.compile(
    rb"""\s*[{\[][^\n]*[^\s{\[]\s*?\n\s*(?![\s{}\[\],]|"[^"\n]*"\s*:)[^\n{]*[,;\t|]|\s*\{[ \t]*[^\s"'}/][^\n:]*\n"""
)
"""A title row may start as JSON does, but it or the row below goes on in another way."""
_NAMED_AS_JSON = re.compile(r"\.(jsonl?|ndjson)(\.gz)?$", re.IGNORECASE)
_STARTS_AS_PAGE = re.compile(rb"\s*<(!doctype|html|\?xml)", re.IGNORECASE)
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_OTHER_FORMATS = {b"\xd0\xcf\x11\xe0": "an .xls file, or a workbook with a password", b"%PDF": "a PDF"}


class Scan:
    def __init__(self, file: InputFile, settings: Settings) -> None:
        self.file, self.settings = file, settings
        self.times = Times(settings.zone, settings.date_order)
        self.faults = Faults()
        self.records: Counter[str] = Counter()
        """How many records were read, by the daily report or group that they belong to, if any."""
        self.days: range | None = None
        self.record_line = 0
        """Where the JSON record that is being read starts."""
        self.companions: list[str] = []
        """Files that it describes, which are needed whenever it is."""
        self._days_start = self._days_stop = 0
        """Instants between which `days` is known to need no widening."""
        self._hash = hashlib.sha256()
        self._raw = self._unpacked()

    def close(self) -> None:
        """Lets go of the file's bytes now, since the garbage collector may not come by for a long time."""
        self._raw.close()
        for held in ("_first_raw", "_first_text", "_text"):
            vars(self).pop(held, None)

    @property
    def sha256(self) -> str:
        """Of the whole file, if any of it was used."""
        if self.faults.fatal and self.records:
            with contextlib.suppress(OSError), Path(self.file.path).open("rb") as stored:
                return hashlib.file_digest(stored, "sha256").hexdigest()
        return self._hash.hexdigest()

    def record_days(self, first: Day, last: Day | None = None, *, records: int = 1, owner: str = "") -> None:
        """Notes records of these days."""
        self.records[owner] += records
        stop = (last or first) + 1
        if not self.days:
            self.days = range(first, stop)
        elif first < self.days.start or stop > self.days.stop:
            self.days = range(min(first, self.days.start), max(stop, self.days.stop))

    def record_instants(self, *instants: int | None) -> None:
        """Counts one record, and notes the days of these times of it."""
        self.records[""] += 1
        for instant in instants:
            if instant and not self._days_start <= instant < self._days_stop:
                day = self.times.day_of(instant)
                self.record_days(day, records=0)
                days = self.days or range(day, day + 1)
                self._days_start, self._days_stop = (
                    midnight(each, self.times.zone) for each in (days.start, days.stop)
                )

    def reject_record(self, cause: str | BadRecord) -> None:
        self.faults.add(self.record_line, cause)

    @property
    def is_blank(self) -> bool:
        return not self._first_text or (self._first_text.isspace() and len(self._first_raw) < BLOCK_BYTES)

    @property
    def is_packed_table(self) -> bool:
        """Whether it is a workbook or Parquet, and so has no text."""
        return self._first_raw.startswith((b"PK\x03\x04", b"PAR1\x15"))

    @cached_property
    def kind(self) -> Literal["json", "text", "workbook", "parquet"]:
        if self.is_packed_table:
            return "workbook" if self._first_raw.startswith(b"PK") else "parquet"
        if other := _OTHER_FORMATS.get(self._first_raw[:4]):
            raise Unreadable(f"It is {other}. Save it as CSV or xlsx, or list it under `ignore` in site.toml.")
        if b"\0" in self._first_text[:16]:
            raise Unreadable(
                "It is binary, or UTF-16 with no byte order mark. Save it as UTF-8, or list it under `ignore`."
            )
        if self.is_blank:
            raise Unreadable("The file is empty. Download it again, or remove it.")
        if _STARTS_AS_PAGE.match(self._first_text):
            raise Unreadable("It is a web page or XML, perhaps an error in place of the data. Download it again.")
        if _NAMED_AS_JSON.search(self.file.name):
            return "json"
        start = self._first_text[:_OPENING_BYTES]
        return "json" if _STARTS_AS_JSON.match(self._first_text) and not _TITLE_AND_HEADER.match(start) else "text"

    @property
    def opening_text(self) -> bytes:
        """The first block, to recognise the file by. Looking at it uses nothing up."""
        return self._first_text

    def text_blocks(self) -> Iterator[bytes]:
        """Yields the text as UTF-8 with plain line ends, in blocks of whole lines."""
        yield self._first_text
        yield from self._text

    def whole_text(self, most: int) -> bytes:
        return joined(self.text_blocks(), most)

    def whole_bytes(self) -> bytes:
        return joined(chain([self._first_raw], self._raw), limits.WHOLE_BYTES)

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
        too_large = Unreadable(f"It is larger than the limit of {limits.size(limits.FILE_BYTES)}. Split it by days.")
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


def joined(blocks: Iterator[bytes], most: int) -> bytes:
    kept, size = [], 0
    for block in blocks:
        kept.append(block)
        size += len(block)
        if size > most:
            raise Unreadable(f"It is larger than the limit of {limits.size(most)} for such a file. Split it.")
    return b"".join(kept)


def _text_blocks(block: bytes, rest: Iterator[bytes]) -> Iterator[bytes]:
    # Each block is decoded on its own, so it must end with a whole line, and in UTF-16 start with the file's mark.
    mark = block[:2] if block[:2] in _UTF_16 else b""
    pending = [block]
    for following in rest:
        block = pending.pop()
        if cut := _after_last_line(block, mark):
            yield _plain_text(b"".join([*pending, block[:cut]]))
            pending = [mark]
        pending += [block[cut:], following]
        if sum(map(len, pending)) > limits.WHOLE_BYTES:
            raise Unreadable(f"A line is longer than the limit of {limits.size(limits.WHOLE_BYTES)}. Split it.")
    block = b"".join(pending).removesuffix(b"" if mark else b"\x1a")  # Windows' `copy a+b` ends with Ctrl-Z.
    # A file cut off inside a character must not cost the lines above it their encoding.
    is_torn = bool(mark and len(block) % 2)
    if (is_torn or not block[-1:].isascii()) and (cut := _after_last_line(block, mark)):
        yield _plain_text(block[:cut])
        block = mark + block[cut:]
    if is_torn:
        raise Unreadable("The file is cut off in the middle of its last line. Download it again.")
    yield _plain_text(block)


def _after_last_line(block: bytes, mark: bytes) -> int:
    """Returns where a block's last whole line ends, or 0.

    A return at the very end does not count, since its line feed may follow.
    """
    feed, carriage_return = (end.encode(_UTF_16.get(mark, "ascii")) for end in "\n\r")
    for end, stop in ((feed, len(block)), (carriage_return, len(block) - len(feed))):
        while (at := block.rfind(end, 0, stop)) >= 0:
            if at % len(end) == 0:  # Else these are halves of two other characters.
                return at + len(end)
            stop = at + 1
    return 0


def _plain_text(data: bytes) -> bytes:
    try:
        text = as_utf8(data)
    except ValueError as error:
        raise Unreadable(f"It cannot be read: {error}. Save it as UTF-8, or list it under `ignore`.") from None
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Files joined end to end keep each one's byte order mark.
    return text.replace(b"\n" + codecs.BOM_UTF8, b"\n") if codecs.BOM_UTF8[:1] in text else text
