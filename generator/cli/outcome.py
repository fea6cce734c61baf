"""How a command that read the content ends."""

import sys
from typing import TYPE_CHECKING

from generator.cli.terminal import warn
from generator.errors import Exit

if TYPE_CHECKING:
    from generator.reports.book import Book


def report_unreadable(*books: "Book") -> bool:
    """Names each file that could not be read, and says whether there was one."""
    problems = {(problem.file, problem.reason): None for book in books for problem in book.unreadable()}
    if problems:
        warn("Incomplete: some input could not be read.")
    for file, reason in problems:
        warn(f"  {file}: {reason}".replace("\n", " "))
    return bool(problems)


def finish(*books: "Book") -> None:
    if report_unreadable(*books):
        sys.exit(Exit.INCOMPLETE)
