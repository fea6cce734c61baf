"""How a command that read the content ends."""

import sys
from collections.abc import Iterable
from typing import Protocol

from generator.cli.terminal import warn
from generator.errors import Exit


class UnreadableFile(Protocol):
    @property
    def file(self) -> str: ...
    @property
    def reason(self) -> str: ...


def report_unreadable(unreadable: Iterable[UnreadableFile]) -> bool:
    """Names each file that could not be read, and says whether there was one."""
    problems = {(problem.file, problem.reason): None for problem in unreadable}
    if problems:
        warn("Incomplete: some input could not be read.")
    for file, reason in problems:
        warn(f"  {file}: {reason}".replace("\n", " "))
    return bool(problems)


def finish(unreadable: Iterable[UnreadableFile]) -> None:
    if report_unreadable(unreadable):
        sys.exit(Exit.INCOMPLETE)
