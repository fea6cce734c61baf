"""A table of corrections: a row for each correction, as it stood on a day."""

from collections.abc import Collection, Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from generator.reading.scan import Scan
from generator.reading.tables import plain_name
from generator.records.corrections import OTHER_NAMES, STATUSES, Entry, Log
from generator.records.groups import owner_of
from generator.settings import SETTINGS_FILE
from generator.settings.tables import TableRules
from generator.sources.table.cells import Cells
from generator.sources.table.kind import TableKind
from generator.sources.table.rows import convert_batches, read_groups
from generator.wording import as_toml

CORRECTIONS = TableKind(
    "corrections",
    required=("day", "group", "status"),
    optional=(
        "system",
        "key",
        "id",
        "ondate",
        "change",
        "changes",
        "received",
        "sent",
        "message",
        "updated",
        "datasets",
    ),
    dates=("day", "ondate", "received", "sent", "updated"),
    statuses=list(STATUSES),
    # "Pending" may wait for a person or for the next run, so it needs a mapping.
    meanings={
        "good": "sent",
        "failed": "failed",
        "timeout": "failed",
        "running": "to send",
        "skipped": "skipped",
        "held": "waiting for approval",
    },
    other_names=OTHER_NAMES,
)


def read_corrections(scan: Scan) -> Iterator[Log]:
    fields: set[str] = set()
    for (system, group, day), rows in read_groups(
        scan, CORRECTIONS, partial(_convert, fields), keys=3, defaults=[_defaults(scan)]
    ):
        entries = [Entry._make((*row[1:], scan.file.name)) for row in rows]
        updated, datasets = max((entry.updated or 0, row[0]) for entry, row in zip(entries, rows, strict=True))
        scan.record_days(day, records=len(rows), owner=owner_of(system, group))
        yield Log(group, day, updated or None, datasets, entries, scan.file.name, system, is_table=True)
    advise_on_unread_times(scan, fields)


def read_columns(scan: Scan) -> Iterator[pa.Table]:
    """Yields batches of rows that are not yet grouped, for `pull` to place."""
    return convert_batches(scan, CORRECTIONS, partial(_convert, set()), [_defaults(scan)])


def _defaults(scan: Scan) -> TableRules:
    mappings = scan.settings.corrections
    columns = {ours: theirs for ours, theirs in mappings.fields.items() if ours != "entries" and theirs}
    return TableRules(files="corrections/", columns=dict(columns), statuses=mappings.statuses)  # type: ignore[arg-type]


def advise_on_unread_times(scan: Scan, fields: Collection[str]) -> None:
    """Reports times that are stored under another name, which would otherwise be blank with no hint."""
    theirs = {plain_name(name): name for name in sorted(fields)}
    unread = {
        ours: found
        for ours in ("received", "sent")
        if ours not in theirs and (found := next(filter(None, map(theirs.get, OTHER_NAMES[ours].split())), None))
    }
    if unread and not scan.faults.fatal:
        names = " or ".join(f"`{name}`" for name in unread)
        has_table = bool(scan.settings.corrections.fields)  # TOML refuses a second table of one name.
        remedy = f"Add the lines below to {SETTINGS_FILE}{', in the table that it already has' if has_table else ''}."
        scan.faults.fatal = f"Its corrections count, but it has no {names}, so their times are blank. {remedy}"
        scan.faults.doubts += 1
        lines = [f"{ours} = {as_toml(name)}" for ours, name in unread.items()]
        scan.faults.settings = "\n".join(["[corrections.fields]", *lines])


def _convert(fields: set[str], cells: Cells) -> dict[str, pa.Array]:
    fields.update(cells.fields)
    day, key = cells.days("day"), cells.text("key")
    item = _or_else(cells.names("id"), cells.each(key, lambda key: key.rpartition("|")[0], pa.string()))
    ondate = _or_else(cells.text("ondate"), cells.each(key, lambda key: key.rpartition("|")[2], pa.string()))
    return {
        "system": cells.names("system"),
        "group": cells.names("group", is_required=True),
        "day": day,
        "datasets": cells.text("datasets"),
        "id": cells.required("id", item),
        "ondate": cells.days("ondate", ondate),
        "change": cells.text("change"),
        "changes": cells.numbers("changes"),
        "received": cells.instants("received", on=day),
        "status": cells.statuses(),
        "sent": cells.instants("sent", on=day),
        "message": cells.text("message"),
        "updated": cells.instants("updated", on=day),
    }


def _or_else(column: pa.Array, other: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(column, ""), other, column)
