"""Airflow's command line prints its JSON on one line, and its log and warnings on the same stream."""

import re
from collections.abc import Iterator
from itertools import chain

from generator.reading.scan import Scan
from generator.records.runs import COLOUR_CODE

_BYTES_LOOKED_AT = 1 << 20
_COLOUR_CODE = re.compile(COLOUR_CODE.pattern.encode())
_RECORDS_START = b'[{"dag_id"'
_NO_RECORDS_BELOW_A_LOG = re.compile(rb"(?:\[\d{4}-[^]\n]++\] \{|\d{4}-\S++ \[[a-z]+ *\] ).*\n\[\]\s*", re.DOTALL)
"""The log starts as Airflow 2's or 3's does, since nothing else in such a file says whose it is."""
_HOLDS_JSON = re.compile(rb'^\s*(\[\s*([{\]]|$)|\{")|"dag_id"\s*:')


def is_printed_output(scan: Scan) -> bool:
    """Says whether a file has the command line's JSON among other lines."""
    if scan.is_packed_table or scan.opening_text.startswith(b"{"):
        return False
    start = _plain(scan.opening_text[:_BYTES_LOOKED_AT])
    if start.startswith(_RECORDS_START):
        first, _, rest = start.partition(b"\n")
        return first.rstrip().endswith(b"}]") and bool(rest.strip())
    if start.startswith((b"[{", b"[\n")):
        return False
    return b"\n" + _RECORDS_START in start or bool(_NO_RECORDS_BELOW_A_LOG.fullmatch(start))


def json_lines(scan: Scan) -> Iterator[tuple[int, bytes]]:
    """Yields each line that is JSON or a damaged piece of it, with its number."""
    lines = chain.from_iterable(_plain(block).splitlines() for block in scan.text_blocks())
    return ((number, line) for number, line in enumerate(lines, 1) if _HOLDS_JSON.search(line))


def _plain(printed: bytes) -> bytes:
    return _COLOUR_CODE.sub(b"", printed) if b"\x1b" in printed else printed
