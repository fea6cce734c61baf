"""Why a try failed, from the end of its log."""

import re

_LINE_PREFIX = re.compile(r"^\[?\d{4}-\d\d-\d\d[T ,]+[\d:.,+Z-]+(?: UTC)?\]?\s+(?:\{[^}]*\}\s+)?")
_LEVEL = re.compile(r"^\[?(?P<level>INFO|DEBUG|WARNING|ERROR|CRITICAL)\b\s*\]?\s*[-:]?\s*", re.IGNORECASE)
_EXCEPTION = re.compile(r"[A-Za-z_][\w.]*(?:: .+)?")
_TRACEBACK = "Traceback (most recent call last)"
_SAYS_NOTHING = re.compile(r"Task failed with exception$|Failed to execute job |::|Marking task as ")
_LONGEST = 1000


def cause_in(log_tail: str) -> str:
    """Returns the last exception in the log; else its last error; else its last line."""
    exception = error = last = ""
    is_in_traceback = False
    for written in log_tail.splitlines():
        line = _LINE_PREFIX.sub("", written[: 2 * _LONGEST].rstrip())
        level = _LEVEL.match(line) if line != written.rstrip() else None
        line = line[level.end() :] if level else line
        if line.startswith((_TRACEBACK, "  File ")):
            is_in_traceback = True
        elif line and not line[0].isspace() and not _SAYS_NOTHING.match(line):
            if is_in_traceback and _EXCEPTION.fullmatch(line):
                exception = line
            elif level and level["level"].upper() in ("ERROR", "CRITICAL"):
                error = line
            is_in_traceback, last = False, line
    return (exception or error or last)[:_LONGEST]
