"""A table of deliveries: a row for each item, day and attempt."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from generator.reading.problems import BadRecord
from generator.reading.scan import Scan
from generator.reading.tables import plain_name
from generator.records.groups import owner_of, report_key, spelling_order
from generator.records.item_rows import report_of_rows
from generator.records.items import STATUSES, Cutoff, DailyReport, Feed, Item
from generator.sources.table.cells import Cells
from generator.sources.table.kind import TableKind
from generator.sources.table.rows import convert_batches, read_groups
from generator.wording import excerpt

DELIVERIES = TableKind(
    "deliveries",
    required=("ondate", "system", "item", "status"),
    optional=("report", "group", "message", "time", "cutoff", "attempt"),
    dates=("ondate", "time"),
    statuses=[status.text for status in STATUSES],
    meanings={
        "good": "sent",
        "warning": "sent",
        "failed": "failed",
        "partly failed": "failed",
        "timeout": "failed",
        "cancelled": "failed",
        "running": "waiting",
        "queued": "waiting",
        "skipped": "skipped",
        "missing": "no data",
        "held": "held back",
    },
    other_names={
        "ondate": "businessdate asofdate asof deliverydate reportdate tradedate valuedate rundate loaddate date day dt",
        "system": "systemname targetsystem target destination partner customer client recipient counterparty vendor",
        "item": "itemname itemid filename file dataset tablename table feed curve series document object name id",
        "status": "deliverystatus loadstatus state result outcome success succeeded ok statuscode exitcode",
        "group": "groupname category",
        "message": "errormessage error errormsg reason details detail comment msg",
        "time": "sentat senttime deliveredat loadedat finishedat completedat timestamp ts createdat",
        "attempt": "attemptnumber attemptno trynumber try",
    },
)


def read_deliveries(scan: Scan) -> Iterator[DailyReport]:
    file = scan.file.name
    spellings: dict[str, str] = {}
    for (folded, key, day), rows in read_groups(scan, DELIVERIES, partial(_convert, spellings), keys=3):
        system = spellings[folded]
        items = [
            Item(group, item, item, status, message, time, file, line, 0, attempt)
            for group, item, status, message, time, attempt, _, line in rows
        ]
        missed = {is_missed for *_, is_missed, _ in rows} - {None}
        report = report_of_rows(Feed(system, key), day, items, Cutoff(any(missed)) if missed else None, file, {})
        scan.record_days(day, records=sum(report.counts) + len(report.earlier), owner=owner_of(system, key))
        yield report


def read_columns(scan: Scan) -> Iterator[pa.Table]:
    """Yields batches of rows that are not yet grouped, for `pull` to place."""
    return convert_batches(scan, DELIVERIES, partial(_convert, {}))


def _convert(spellings: dict[str, str], cells: Cells) -> dict[str, pa.Array]:
    def fold(name: str) -> str:
        folded = name.casefold()
        spellings[folded] = min(name, spellings.get(folded, name), key=spelling_order)
        return folded

    day, system, report = cells.days("ondate"), cells.names("system", is_required=True), cells.names("report")
    return {
        "system": cells.each(system, fold, pa.string()),
        "report": cells.each(pc.if_else(pc.equal(report, ""), system, report), report_key, pa.string()),
        "day": day,
        "group": cells.names("group"),
        "item": cells.names("item", is_required=True),
        "status": cells.statuses(),
        "message": cells.text("message"),
        "time": cells.instants("time", on=day),
        "attempt": cells.numbers("attempt"),
        "cutoff": cells.each(cells.text("cutoff"), _is_missed, pa.bool_()),
    }


def _is_missed(written: str) -> bool | None:
    if (word := plain_name(written)) not in ("", "met", "missed"):
        raise BadRecord(f"cutoff {excerpt(written, 40)!r} is neither met nor missed. Correct it.")
    return word == "missed" if word else None
