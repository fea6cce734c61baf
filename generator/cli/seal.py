from pathlib import Path
from typing import Unpack

import click

from generator.cli.options import PATH, PeriodChoice, content_argument, jobs_option, make_request, now, period_options
from generator.cli.terminal import say, warn

MOST_LINES = 30


@click.command()
@content_argument
@click.option("--archive", type=PATH, required=True, metavar="DIR", help="The folder of seals; made if it is new.")
@click.option(
    "--key",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Sign with this SSH key.",
)
@period_options("last-month")
@click.option("--allow-open", is_flag=True, help="Seal a period that has not ended. The seal records it.")
@click.option("--allow-unreadable", is_flag=True, help="Seal despite unreadable input. The seal records it.")
@click.option("--reason", default="", metavar="TEXT", help="Why there is a revision. The seal records it.")
@jobs_option
def seal(
    content: Path,
    archive: Path,
    key: Path | None,
    allow_open: bool,
    allow_unreadable: bool,
    reason: str,
    **choice: Unpack[PeriodChoice],
) -> None:
    """Add a period's site and inputs to an archive, for auditors.

    A seal is never overwritten: if the period's records have changed, this adds the next revision.
    """
    from generator.cli.outcome import finish
    from generator.sealing.bag import CHANGES
    from generator.sealing.seal import read_period, seal_period

    request = make_request(content, "last-month", **choice)
    today = now().astimezone(request.settings.zone).date()
    reading = read_period(request, today, allow_open=allow_open, allow_unreadable=allow_unreadable)
    done = seal_period(reading, archive, key, reason, warn)

    record, folder = done.seal.record, done.seal.folder
    if done.is_new:
        say(f"Sealed {record.period.title} as {folder}, {'signed' if record.signed else 'not signed'}.")
        say(done.seal.summary["verdict"])
        lines = record.changes.lines(done.changed_records)
        for line in lines[:MOST_LINES]:
            say(f"  {line}")
        if len(lines) > MOST_LINES:
            say(f"  and {len(lines) - MOST_LINES:,} more differences, in {folder / CHANGES}")
    else:
        say(f"{record.period.title} is sealed already as {folder}, and its records have not changed.")
        if reason:
            warn("Note: the reason was not recorded, since there is no new revision.")
    say("Keep this digest outside the archive, for `verify --expect`.")
    say(f"Newest digest: {done.newest_digest}")
    finish(reading.unreadable)
