"""Reading a file as one kind of table, through the [[tables]] blocks that cover it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import Any
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc

from generator.errors import UsageError, suggest
from generator.reading import limits
from generator.reading.problems import Unreadable
from generator.reading.scan import Scan
from generator.reading.tables import Layout, NoHeader, read_batches
from generator.settings import SETTINGS_FILE
from generator.settings.tables import TableRules, rules_for
from generator.sources.table.advice import advise_on_columns, advise_on_statuses
from generator.sources.table.cells import Cells
from generator.sources.table.kind import TableKind
from generator.sources.table.words import OUTCOME_COLUMNS, Statuses
from generator.wording import excerpt

Row = tuple[Any, ...]

_ROWS_AT_ONCE = 1 << 14


def read_groups(
    scan: Scan,
    kind: TableKind,
    convert: Callable[[Cells], dict[str, pa.Array]],
    keys: int,
    defaults: Sequence[TableRules] = (),
) -> Iterator[tuple[Row, list[Row]]]:
    """Yields the rows that agree in the first `keys` columns of `convert`: those values, and the rest with the line.

    The file waits as Arrow columns, and only one group at a time becomes Python objects. The rows above a place where
    the file breaks off still count.
    """
    tables = []
    try:
        for table in convert_batches(scan, kind, convert, defaults):
            tables.append(table)
    except Unreadable as error:
        scan.faults.fatal = str(error)
    if not tables:
        return
    table = pa.concat_tables(tables)
    tables.clear()
    table = table.cast(pa.schema((f.name, pa.large_string()) if f.type == pa.string() else f for f in table.schema))
    table = table.combine_chunks()
    order = pc.sort_indices(table, [(name, "ascending") for name in table.column_names[:keys]])
    slices = (table.take(order[at : at + _ROWS_AT_ONCE]) for at in range(0, len(order), _ROWS_AT_ONCE))
    pairs = chain.from_iterable(
        zip(_rows(each.columns[:keys]), _rows(each.columns[keys:]), strict=True) for each in slices
    )
    for key, group in groupby(pairs, lambda pair: pair[0]):
        yield key, [row for _, row in group]


def _rows(columns: Sequence[pa.ChunkedArray]) -> Iterator[Row]:
    return zip(*map(_values, columns), strict=True)


def _values(column: pa.ChunkedArray) -> list[Any]:
    """Makes one object of each distinct value, which is quicker than `to_pylist` and lets rows share their texts."""
    encoded = column.combine_chunks().dictionary_encode(null_encoding="encode")
    return list(map(encoded.dictionary.to_pylist().__getitem__, encoded.indices.to_numpy().tolist()))


def convert_batches(
    scan: Scan, kind: TableKind, convert: Callable[[Cells], dict[str, pa.Array]], defaults: Sequence[TableRules] = ()
) -> Iterator[pa.Table]:
    """Yields each batch of the file's rows as the columns of `convert`, with the line of each row."""
    rules = rules_for(scan.file.name, [*defaults, *scan.settings.tables]) or TableRules(files="*")
    layout, statuses = layout_of(kind, rules), Statuses(kind, rules.statuses)
    scan.times.time_format = rules.time_format
    if rules.timezone:
        scan.times.written_in = ZoneInfo(rules.timezone)
    unknown: set[str] = set()
    headers: dict[str, str] = {}
    try:
        for batch in read_batches(scan, layout, limits.RECORDS):
            cells = Cells(batch, scan.times, statuses)
            columns = convert(cells)
            unknown |= cells.unknown_statuses
            headers |= batch.headers
            yield cells.rows(columns)
    except NoHeader as error:
        raise advise_on_columns(scan, kind, layout, statuses, error) from None
    finally:
        if unknown:
            advise_on_statuses(scan, kind, unknown, headers.get("status", ""))
    # JSON records may well leave out a field that none of them has a value for.
    if headers and scan.kind != "json":
        _require_mapped_columns(rules_for(scan.file.name, scan.settings.tables), headers)


def layout_of(kind: TableKind, rules: TableRules) -> Layout:
    ours = kind.required + kind.optional
    for name in (*rules.columns, *rules.values):
        if name not in ours:
            place = f"{SETTINGS_FILE}: in [[tables]] for {rules.files!r}"
            raise UsageError(f"{place}, a table of {kind.noun} has no column {name!r}. {suggest(name, ours)}")
    spellings = {str(name): theirs for name, theirs in rules.columns.items()}
    values = {str(name): value for name, value in rules.values.items()}
    hints = {"outcome": OUTCOME_COLUMNS, **kind.hints}
    return Layout(kind.required, kind.optional, kind.dates, spellings, values, hints=hints)


def _require_mapped_columns(rules: TableRules | None, headers: Mapping[str, str]) -> None:
    """Refuses a file that lacks a column which [[tables]] names.

    A slip in the name of an optional column would otherwise leave it blank in silence.
    """
    for ours, theirs in rules.columns.items() if rules else ():
        if rules and ours not in headers and ours not in rules.values:
            raise Unreadable(
                f"It has no column {excerpt(str(theirs), 60)!r}, which [[tables]] names for `{ours}`, so its rows were "
                f"read without. Correct `columns` or `files` in {SETTINGS_FILE}."
            )
