"""A table of runs: a row for each run or task, and for each attempt at it."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from generator.reading.json_fields import first_fields
from generator.reading.problems import BadRecord
from generator.reading.scan import Scan
from generator.reading.tables import plain_name
from generator.records import runs
from generator.records.runs import Platform, Run, Task, bad_end
from generator.settings.tables import rules_for
from generator.sources.table.cells import Cells
from generator.sources.table.kind import TableKind
from generator.sources.table.rows import Row, convert_batches, read_groups
from generator.wording import excerpt

PLATFORM = Platform("Runs table", is_home_made=True)
WARNING = "Complete with Warning"
RUNS = TableKind(
    "runs",
    required=("status", "job", "started"),
    optional=("id", "ended", "duration", "attempt", "task", "message", "url"),
    dates=("started", "ended", "date"),
    statuses=[*runs.STATUSES, WARNING, runs.CANCELLED],
    meanings={
        "good": runs.COMPLETE,
        "warning": WARNING,
        "failed": runs.FAILED,
        "partly failed": runs.PARTLY_FAILED,
        "timeout": runs.TIMEOUT,
        "cancelled": runs.CANCELLED,
        "running": runs.IN_PROGRESS,
        "queued": runs.IN_PROGRESS,
        "skipped": runs.NOT_EXECUTED,
    },
    other_names={
        "job": "jobname pipelinename pipeline workflowname workflow dagid processname process packagename package "
        "scriptname script procedurename procedure name command taskname jobid",
        "started": "startedat starttime startts startdatetime startdate+starttime actualstartdate startdate start "
        "runstart runstartedat lastruntime "
        "rundate+runtime runts runat rundatetime begintime executedat timestamp ts datetime date+time createdat "
        "logdate rundate date time",
        "status": "runstatus jobstatus state result outcome exitcode returncode exitstatus rc success succeeded "
        "issuccess ok iserror failed statuscode lasttaskresult event",
        "id": "runid executionid batchid jobrunid",
        "ended": "endedat endtime endts enddatetime enddate end finishedat finishtime finished completedat stoptime "
        "runend",
        "duration": "durationseconds durationsec durations durationms durationminutes elapsedseconds elapsed seconds",
        "attempt": "attemptnumber attemptno trynumber try",
        "task": "taskname taskid stepname step",
        "message": "errormessage returnmessage error errormsg additionalinfo details detail msg",
        "url": "logurl link",
    },
    hints={"date": ("date", "rundate", "logdate", "day")},
)

_NAMED_AS_TABLE = re.compile(r"\.(csv|tsv|psv|tab)(\.gz)?$", re.IGNORECASE)
_DURATION = re.compile(r"(?:(?:(\d{1,3})(?: days?,? |[. ]))?(\d{1,4}):(\d\d):)?(\d{1,9}(?:[.,]\d+)?)", re.ASCII)
_UNITS = {"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}
_LONGEST_DURATION = 366 * _UNITS["d"]
_AMOUNT = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(ms|[smhd])(?:ec|econd|in|inute|r|our|ay)?s?", re.ASCII | re.IGNORECASE)
_UNIT_IN_HEADER = re.compile(r"(?i:(?P<ms>ms|milli[a-z]*)|(?P<m>min(ute)?s?)|(?P<h>hours))\W*$")
_WITH_UNITS = re.compile(rf"(?:PT?)?(?:{_AMOUNT.pattern}[,T]? ?){{1,5}}", _AMOUNT.flags)


def is_table_of_runs(scan: Scan) -> bool:
    """Recognises a table even if it does not fit, so that it gets advice. Other text here is a saved log."""
    if _NAMED_AS_TABLE.search(scan.file.name) or scan.is_packed_table:
        return True
    if scan.is_blank:
        return False
    is_covered = rules_for(scan.file.name, scan.settings.tables) is not None
    if scan.kind == "json":
        fields = first_fields(scan)
        return "metadata" not in map(plain_name, fields) and (is_covered or _is_like_header(fields))
    opening = scan.opening_text[:1000].decode(errors="replace").lstrip("+-\n")  # A border may come first.
    first_line = opening.partition("\n")[0]
    return not first_line[:4].isdigit() and (is_covered or _is_like_header(re.split("[,;\t|]", first_line)))


def _is_like_header(cells: Iterable[str]) -> bool:
    names = set(map(plain_name, cells))
    return sum(not names.isdisjoint([name, *RUNS.other_names[name].split()]) for name in RUNS.required) >= 2


def read_runs(scan: Scan) -> Iterator[Run]:
    """Yields what each row says of a run, with the task rows of one run together. The report merges the rest."""
    for (job, run_id, _), rows in read_groups(scan, RUNS, _convert, keys=3):
        starts = [started for _, _, started, *_ in rows if started is not None]
        own = [_run(job, run_id, row) for row in rows if not row[0]]
        scan.record_instants(min(starts, default=None), max(starts, default=None), *map(bad_end, own))
        scan.records[""] += len(rows) - 1
        tasks = [_task(row) for row in rows if row[0]]
        if not run_id:
            yield from (Run(PLATFORM, job, tasks=[task]) for task in tasks)
        elif tasks:
            yield Run(PLATFORM, job, run_id, tasks=tasks)
        yield from own


def read_columns(scan: Scan) -> Iterator[pa.Table]:
    """Yields batches of rows that are not yet grouped, for `pull` to place."""
    return convert_batches(scan, RUNS, _convert)


def _task(row: Row) -> Task:
    name, status, started, ended, attempt, message, url, _ = row
    ours, has_warning = _without_warning(status)
    return Task(name, ours, started, ended, attempt, message=message, has_warning=has_warning, url=url)


def _run(job: str, run_id: str, row: Row) -> Run:
    _, status, started, ended, attempt, message, url, _ = row
    ours, has_warning = _without_warning(status)
    return Run(PLATFORM, job, run_id, ours, started, ended, attempt, message=message, has_warning=has_warning, url=url)


def _without_warning(status: str) -> tuple[str, bool]:
    return (runs.COMPLETE, True) if status == WARNING else (status, False)


def _convert(cells: Cells) -> dict[str, pa.Array]:
    job, run_id = cells.names("job", is_required=True), cells.text("id")
    written, ended = cells.start_and_end()
    unit = _UNIT_IN_HEADER.search(cells.header("duration"))
    per_number = _UNITS[unit.lastgroup or "s"] if unit else _UNITS["s"]
    duration = cells.each(cells.text("duration"), partial(_milliseconds, per_number), pa.int64())
    # A run that failed before it began has only an end. A skipped task has neither, and its run's id places it.
    started = pc.coalesce(written, pc.subtract(ended, duration), ended)
    task = cells.names("task")
    is_placed = pc.or_(pc.is_valid(started), pc.and_(pc.not_equal(run_id, ""), pc.not_equal(task, "")))
    cells.required("started", pc.if_else(is_placed, "placed", ""))
    return {
        "job": job,
        "id": run_id,
        "apart": pc.if_else(pc.equal(run_id, ""), started, 0),
        "task": task,
        "status": cells.statuses(),
        "started": started,
        "ended": pc.coalesce(ended, pc.add(written, duration)),
        "attempt": cells.numbers("attempt").fill_null(0),
        "message": cells.text("message"),
        "url": cells.text("url"),
    }


def _milliseconds(per_number: int, written: str) -> int | None:
    if not written:
        return None
    if (length := _length(per_number, written)) > _LONGEST_DURATION:
        raise BadRecord(f"duration {excerpt(written, 40)!r} is over a year. Check its unit.")
    return length


def _length(per_number: int, written: str) -> int:
    """Reads a bare number in the column's unit, an interval as databases write it, or numbers with units."""
    if _WITH_UNITS.fullmatch(written):
        return round(sum(float(number) * _UNITS[unit.lower()] for number, unit in _AMOUNT.findall(written)))
    if not (found := _DURATION.fullmatch(written.removeprefix("+"))):
        raise BadRecord(f"duration {excerpt(written, 40)!r} is not seconds, H:MM:SS or like 1m 5s. Correct it.")
    days, hours, minutes, seconds = (float(part.replace(",", ".")) for part in found.groups("0"))
    return round((((days * 24 + hours) * 60 + minutes) * 60 + seconds) * (1000 if found[3] else per_number))
