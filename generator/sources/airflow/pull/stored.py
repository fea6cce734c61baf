"""The files that a pull keeps: one for each day on which runs were planned, with each run's tasks after it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from generator.pulling.session import DamagedFile
from generator.pulling.writer import GONE_SINCE
from generator.sources.airflow.pull.api import Record, RunKey, run_key
from generator.text import decode

LOG_TAIL = "log_tail"
DAY_FILES = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].jsonl"

# Only these fields are stored. Others hold payloads, and a later Airflow may add more that do.
DAG_FIELDS = (
    *("dag_id", "dag_display_name", "is_paused", "owners", "timetable_summary", "timetable_description"),
    *("schedule_interval", "timezone", "start_date", "end_date", "catchup"),
)
RUN_FIELDS = (
    *("dag_id", "dag_run_id", "dag_display_name", "state", "run_type", "triggered_by", "run_after", "logical_date"),
    *("execution_date", "data_interval_start", "data_interval_end", "queued_at", "start_date", "end_date"),
)
TASK_FIELDS = (
    *("dag_id", "dag_run_id", "task_id", "map_index", "loop_iteration", "region_id", "region_index", "try_number"),
    *("state", "max_tries", "task_display_name", "operator", "run_after", "execution_date", "queued_when"),
    *("start_date", "end_date", "duration"),
)

UNFINISHED_RUN = ("queued", "running")
_ACTIVE_TASK = ("queued", "running", "restarting", "deferred")
_FAILED_TRY = ("failed", "up_for_retry")


@dataclass
class StoredRun:
    run: Record = field(default_factory=dict)
    tries: list[Record] = field(default_factory=list)

    @property
    def is_unfinished(self) -> bool:
        """A run that timed out, or was marked by hand, has ended while its tasks may still be running."""
        if GONE_SINCE in self.run:
            return False
        return self.run.get("state") in UNFINISHED_RUN or any(each.get("state") in _ACTIVE_TASK for each in self.tries)

    @property
    def lacks_logs(self) -> bool:
        return any(map(lacks_log, self.tries))


def lacks_log(task: Record) -> bool:
    """Says whether a try failed after it had started, and its log has not been fetched."""
    has_run = bool(task.get("try_number") and task.get("start_date"))
    return task.get("state") in _FAILED_TRY and has_run and LOG_TAIL not in task


def only(record: Record, fields: Iterable[str]) -> Record:
    return {name: record[name] for name in fields if name in record}


def of_instance(record: Record, instance: str | None) -> Record:
    """Returns the record with this server's name, or with none."""
    unnamed = {name: value for name, value in record.items() if name != "instance"}
    return unnamed | {"instance": instance} if instance else unnamed


def read_day(path: Path) -> dict[RunKey, StoredRun]:
    runs: dict[RunKey, StoredRun] = defaultdict(StoredRun)
    try:
        text = decode(path.read_bytes()) if path.exists() else ""
        for record in msgspec.json.Decoder(Record).decode_lines(text):
            if "task_id" in record:
                runs[run_key(record)].tries.append(record)
            else:
                runs[run_key(record)].run = record
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedFile(error) from None
    return dict(runs)


def records_of(runs: dict[RunKey, StoredRun]) -> list[Record]:
    return [record for key in sorted(runs) for record in (runs[key].run, *runs[key].tries) if record]
