"""Runs of jobs, with their tasks and logs. A record may tell only part of a run: the report merges them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from generator.reading.scan import Scan
from generator.reading.tables import plain_name
from generator.records.values import Loose, text
from generator.tones import Tone

COMPLETE, IN_PROGRESS, TIMEOUT, FAILED = "Complete", "In Progress", "Timeout", "Execution Error"
PARTLY_FAILED, SYSTEM_ERROR, NOT_EXECUTED = "Complete with Error", "System Error", "Not Execute"
STATUSES = {
    COMPLETE: ("complete", Tone.GOOD),
    IN_PROGRESS: ("in_progress", Tone.WARN),
    TIMEOUT: ("timeout", Tone.HELD),
    FAILED: ("execution_error", Tone.BAD),
    PARTLY_FAILED: ("complete_with_error", Tone.BAD),
    SYSTEM_ERROR: ("system_error", Tone.ABSENT),
    NOT_EXECUTED: ("not_execute", Tone.MUTED),
}
"""Each status as it is shown, with the figure that it counts in. Any other text counts in `other`."""
FAILURES = (TIMEOUT, FAILED, PARTLY_FAILED, SYSTEM_ERROR)
CANCELLED = "Cancelled"

LONGEST_RUN_DAYS = 7
"""How many days apart the records of one run are looked for, if they do not say when it began."""

COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_SPELLINGS = {plain_name(status): status for status in STATUSES}
_SPELLINGS |= {"success": COMPLETE, "completed": COMPLETE, "error": FAILED, "notexecuted": NOT_EXECUTED}

NO_PAYLOAD = msgspec.Raw(b"null")
"""The default of a field that `payloads_of` may be given."""

STREAM = "Stream"
"""The kind of a run that is meant to go on, and so is never stuck."""


class Platform(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False, cache_hash=True):
    """What ran a job, and the words that it uses, as they are written inside a sentence."""

    name: str
    job: str = "job"
    run: str = "run"
    task: str = "task"
    is_second_hand: bool = False
    """It reports on the runs of other platforms, so that their own records come first."""
    is_home_made: bool = False
    """Its records are rows that anybody may have laid out."""
    definition: str = "definition"
    """What a task is a run of."""
    step: str = "step"
    run_url: str = ""
    """This and the next three are patterns from site.toml."""
    rerun_url: str = ""
    definition_url: str = ""
    step_url: str = ""


class LogLine(msgspec.Struct, array_like=True, gc=False):
    time: int | str
    """An instant, or the text of a time that cannot be read."""
    level: str
    message: str


class Task(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """One try of a task, or what one record knows of that try. Instants are milliseconds since 1970."""

    name: str
    status: str
    started: int | None = None
    ended: int | None = None
    attempt: int = 0
    """From 1; 0 if the record does not say."""
    alias: str = ""
    """An id of this try that is unique among all jobs. A `Run` with the same alias is part of this task."""
    place: int = -1
    """Tells apart the tasks of a run that have one name and no id."""
    message: str = ""
    """Why it failed, or what it warned of."""
    has_warning: bool = False
    remark: str = ""
    """What the platform says beyond the status, such as "upstream failed"."""
    id: str = ""
    definition: str = ""
    revision: str = ""
    logs: Sequence[LogLine] = ()
    steps: Sequence["Task"] = ()
    payloads: Sequence[tuple[str, str]] = ()
    """Labels and texts. A reader gives them only if `show_payloads` is on."""
    url: str = ""
    log_tail: str = ""
    """The end of its log, as it was written."""
    is_summary: bool = False
    """It is what the run said of the task as it ended, which corrects the task's last try or stands in for it."""


class Run(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """One try of a run, or what one record knows of it.

    Records with the same job and id, or with an alias in common, are of one run. Those with neither are told apart
    by their times and attempts. A record of a task alone is a run with no status and that one task; its
    `started`, if it has one, only places the run in time.
    """

    platform: Platform
    job: str
    id: str = ""
    status: str = ""
    started: int | None = None
    ended: int | None = None
    attempt: int = 0
    slot: int | None = None
    """The time that it was scheduled for."""
    tasks: Sequence[Task] | None = None
    """None if the record does not list them."""
    aliases: tuple[str, ...] = ()
    """Ids that are unique among all jobs."""
    try_id: str = ""
    """Records that share it are of one try. Without it, their attempts or else their starts tell tries apart."""
    message: str = ""
    """Its errors, one on each line, or what it warned of."""
    has_warning: bool = False
    kind: str = ""
    """How it was started, such as "Schedule"."""
    url: str = ""
    facts: Sequence[tuple[str, str]] = ()
    payloads: Sequence[tuple[str, str]] = ()
    namespace: str = ""
    """What sets its job apart from others of that name, such as its server. `job` is then NAMESPACE/NAME."""
    file: str = ""
    """Set by the report."""


class SavedLog(NamedTuple):
    """The log of one step, in a file of its own. It names its task and its step by id or by name."""

    run: str
    task: str
    step: str
    days: range | None
    lines: Sequence[LogLine]
    file: str


@cache
def status_of(written: Loose) -> str:
    """Returns one of the seven statuses, or else the text as it is."""
    return _SPELLINGS.get(plain_name(text(written)), text(written) or "No status")


def with_namespace(job: str, namespace: str) -> str:
    return f"{namespace}/{job}" if namespace else job


def without_namespace(job: str, namespace: str) -> str:
    return job.removeprefix(f"{namespace}/") if namespace else job


def without_colours(output: str) -> str:
    """Returns a program's output without the codes that colour it in a terminal."""
    return COLOUR_CODE.sub("", output)


def bad_end(run: Run) -> int | None:
    """Returns when a run ended, if it ended badly. That day must show it, however long before the run began."""
    return None if run.status in (COMPLETE, IN_PROGRESS, NOT_EXECUTED) else run.ended


def payloads_of(scan: Scan, *stored: tuple[str, msgspec.Raw]) -> Sequence[tuple[str, str]]:
    """Returns each labelled piece of JSON as text to show, or nothing unless `show_payloads` is on."""
    if not scan.settings.show_payloads:
        return ()
    present = [(label, raw) for label, raw in stored if bytes(raw) not in (b"", b"null", b"{}")]
    return [(label, msgspec.json.format(bytes(raw), indent=2).decode(errors="replace")) for label, raw in present]
