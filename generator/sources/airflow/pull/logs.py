"""The end of a failed task's log, as plain text."""

from collections.abc import Iterable, Iterator

from generator.masking import mask
from generator.sources.airflow.pull.api import Record

LINES = 50
LINE_LENGTH = 2000
FRAMES = 5


def log_tail(log: str | list[str | Record]) -> str:
    """Returns the last lines, masked, since a task may have printed a credential and none is to be stored."""
    lines = _lines(log)
    # Masked before it is cut, with lines to spare, so that a secret of several lines keeps the words that mark it.
    masked = mask("\n".join(lines[-4 * LINES :])).splitlines()
    return "\n".join(line[:LINE_LENGTH] for line in masked[-LINES:])


def _lines(log: str | list[str | Record]) -> list[str]:
    """Returns a log's lines, without the markers that fold it in Airflow's pages and its list of log sources."""
    entries = [log] if isinstance(log, str) else log
    lines, is_source_list = [], False
    for line in (line for entry in entries for text in _texts(entry) for line in text.splitlines()):
        if "::group::" in line or "::endgroup::" in line:
            is_source_list = "Log message source details" in line
        elif line.strip() and not is_source_list:
            lines.append(line)
    return lines


def _texts(entry: str | Record) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
        return
    heading = f"[{entry['timestamp']}] {str(entry.get('level', '')).upper()} - " if entry.get("timestamp") else ""
    yield f"{heading}{entry.get('event', '')}"
    # Airflow lists the exception that was raised first, and then its causes. Python prints them the other way round.
    for error in reversed(_tables(entry.get("error_detail"))):
        yield from _traceback(error)


def _traceback(error: Record) -> Iterable[str]:
    yield "Traceback (most recent call last):"
    for frame in _tables(error.get("frames"))[-FRAMES:]:
        yield f'  File "{frame.get("filename")}", line {frame.get("lineno")}, in {frame.get("name")}'
    yield f"{error.get('exc_type')}: {error.get('exc_value')}"


def _tables(value: object) -> list[Record]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
