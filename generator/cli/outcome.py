"""How a command that read the content ends."""

import sys
from collections.abc import Iterable
from typing import Protocol

from generator.cli.terminal import warn
from generator.errors import Exit
from generator.reading.problems import BEFORE_SETTINGS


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
    blocks: dict[str, None] = {}
    for file, reason in problems:
        prose, _, block = reason.partition(f"{BEFORE_SETTINGS}[")
        warn(f"  {file}: {prose}".replace("\n", " "))
        if block:
            blocks[f"[{block}"] = None
    # Last, unindented and each once, so that all of them can be copied into site.toml in one go.
    for block in blocks:
        warn(f"\n{block}")
    return bool(problems)


def note_damage(damaged: Iterable[UnreadableFile]) -> None:
    """Names each file of earlier days that could not be read, and that changes nothing."""
    for problem in damaged:
        warn(
            f"Note: {problem.file} leaves a gap in the history, and changes no figure: {problem.reason}".split("\n")[0]
        )


def finish(unreadable: Iterable[UnreadableFile]) -> None:
    if report_unreadable(unreadable):
        sys.exit(Exit.INCOMPLETE)
