import sys
from pathlib import Path
from typing import Unpack

import click

from generator.cli.options import (
    PeriodChoice,
    content_argument,
    jobs_option,
    make_request,
    period_options,
    system_option,
)
from generator.cli.outcome import note_damage, report_unreadable
from generator.cli.terminal import say
from generator.errors import Exit


@click.command()
@content_argument
@period_options("last-30-days")
@system_option
@click.option("--format", "form", type=click.Choice(["text", "json", "markdown"]), default="text", show_default=True)
@jobs_option
def check(content: Path, system: str | None, form: str, **choice: Unpack[PeriodChoice]) -> None:
    """Print the figures and findings; exit 4 on a missed target."""
    request = make_request(content, "last-30-days", system, **choice)

    from generator.outputs.summary import summary_text
    from generator.service.content import read_book

    book = read_book(request)
    overview = book.overview(book.opening_period, book.system)
    say(summary_text(overview, form))
    note_damage(book.damaged())
    is_incomplete = report_unreadable(book.unreadable())
    if overview.missed_targets:
        sys.exit(Exit.TARGET_MISSED)
    sys.exit(Exit.INCOMPLETE if is_incomplete else Exit.DONE)
