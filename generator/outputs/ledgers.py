"""The files of ledgers: a CSV file for each day, and one trace index for them all."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, groupby

import pyarrow as pa

from generator.masking import MASKING
from generator.outputs.folder import SiteFolder
from generator.periods import Day
from generator.rendering import spreadsheet
from generator.rendering.trace_index import TraceIndex, index_entries
from generator.reports.parts import Ledger
from generator.wording import iso_day

_FEWEST_A_PROCESS = 3
"""For fewer ledgers than this, a process of their own costs more than it saves."""
_FEWEST_INDEX_FILES_A_PROCESS = 50


def are_worth_sharing(ledgers: Sequence[Ledger]) -> bool:
    return len(ledgers) >= 2 * _FEWEST_A_PROCESS


def write_ledgers(ledgers: Sequence[Ledger], folder: SiteFolder) -> None:
    jobs = [partial(_write_days, ledger, folder) for ledger in ledgers]
    index = TraceIndex(
        [table for tables in folder.share("Writing events", jobs, _FEWEST_A_PROCESS) for table in tables]
    )
    folder.write("trace/index.js", index.head())
    files = [partial(_write_index_file, index, number, folder) for number in range(index.files)]
    folder.share("Indexing events", files, _FEWEST_INDEX_FILES_A_PROCESS)


def _write_index_file(index: TraceIndex, number: int, folder: SiteFolder) -> None:
    folder.write(f"trace/{number}.js", index.file(number))


def _write_days(ledger: Ledger, folder: SiteFolder) -> list[pa.Table]:
    """Returns its entries for the trace index."""
    entries: list[pa.Table] = []

    def lines_by_day() -> Iterator[tuple[tuple[Day, str], memoryview]]:
        for batch in ledger.batches():
            if len(batch.trace):
                entries.append(index_entries(batch.trace))
            header = spreadsheet.BOM + spreadsheet.header(batch.rows.column_names)
            lines = spreadsheet.csv_lines(batch.rows, MASKING.then(spreadsheet.GUARDING))
            for day, rows in batch.days:
                yield (day, header), spreadsheet.as_bytes(lines[:rows])
                lines = lines[rows:]

    for (day, header), parts in groupby(lines_by_day(), lambda part: part[0]):
        folder.write(f"{ledger.folder}/{iso_day(day)}.csv", chain([header.encode()], (lines for _, lines in parts)))
    return entries
