"""The logs of logics that were saved one by one."""

import re

from generator.reading import limits
from generator.reading.problems import BadRecord, Unreadable
from generator.reading.scan import Scan
from generator.records.runs import LogLine, SavedLog, without_colours

_LOG_LINE = re.compile(
    r"(\d{4}-\d\d-\d\d[T ][\d:.]+(?: ?(?:Z|UTC|[+-][\d:]+))?)\s+(trace|debug|info|warn|error)(?:ing)?\b[ \t]*"
    r"(?:(?:plaintext|json)(?:[ \t]+|$))?(.*)",
    re.IGNORECASE,
)
_STARTS_AS_LOG_LINE = re.compile(r"\d{4}-\d\d-\d\dT")
_LOG_ENDING = re.compile(r"\.(log|txt)(\.gz)?$", re.IGNORECASE)


def is_saved_log(scan: Scan) -> bool:
    return bool(_LOG_ENDING.search(scan.file.name)) and (scan.is_blank or scan.kind != "json")


def read_saved_log(scan: Scan) -> list[SavedLog]:
    place = _LOG_ENDING.sub("", scan.file.name).split("/")
    if len(place) < 4:
        raise Unreadable(
            "It is a log, and its lines carry no ids. If it is a job's own, write a row for each run to a CSV file "
            "with the header job,started,status. If it is LOC's, save it as executions/EXECUTION_ID/TASK/LOGIC.log."
        )
    written = without_colours(scan.whole_text(limits.LOG_BYTES).decode()).split("\n")
    if not scan.is_blank and not any(_LOG_LINE.match(line.lstrip()) for line in written):
        raise Unreadable("No line starts with a time and a level. Download the log again, or list it under `ignore`.")
    entries: list[tuple[int | None, str, list[str]]] = []
    for number, line in enumerate(written, 1):
        try:
            if found := _LOG_LINE.fullmatch(line.strip()):
                instant = scan.times.instant(found[1], "The time")
                entries.append((instant, found[2].capitalize(), [found[3]]))
                day = scan.times.day_of(instant or 0)
                scan.record_days(day - 1, day)  # Its execution may have been created just before midnight.
            elif entries and not _STARTS_AS_LOG_LINE.match(line):
                entries[-1][2].append(line)  # A message of several lines, such as a stack trace.
            elif line.strip():
                raise BadRecord("The line does not start with a time and a level. Download the log again.")
        except BadRecord as error:
            scan.faults.add(number, str(error))
    lines = [LogLine(instant or 0, level, "\n".join(parts).rstrip()) for instant, level, parts in entries]
    return [SavedLog(place[-3], place[-2], place[-1], scan.days, lines, scan.file.name)]
