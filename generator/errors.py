"""Exit codes, and the errors that end a command with a message in place of a traceback."""

import difflib
from collections.abc import Iterable
from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    INCOMPLETE = 3
    TARGET_MISSED = 4


class TallybookError(Exception):
    """The command failed, and nothing was changed or lost. The message gives the cause and the remedy."""

    exit_code = Exit.FAILED


class UsageError(TallybookError):
    """The command line or the settings are wrong."""

    exit_code = Exit.USAGE


def suggest(wrong: str, known: Iterable[str]) -> str:
    """Returns a sentence that names the nearest known spelling, or else lists them all."""
    choices = sorted(known)
    if nearest := difflib.get_close_matches(wrong, choices, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from: {', '.join(choices)}." if choices else "There are none to choose from."
