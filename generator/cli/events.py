from pathlib import Path
from typing import Unpack

import click

from generator.cli.options import PATH, PeriodChoice, content_argument, jobs_option, make_request, period_options
from generator.cli.outcome import finish
from generator.cli.terminal import warn, write_csv
from generator.errors import UsageError


@click.command()
@content_argument
@period_options("last-30-days")
@click.option("--environment", default="production", show_default=True, metavar="NAME")
@click.option("--integration", metavar="NAME", help="An integration's name or id. Its children are included.")
@click.option("--flow", "flows", multiple=True, metavar="NAME", help="A flow's name or id; repeat it for several.")
@click.option("--trace-key", metavar="KEY", help="Only the events of this record.")
@click.option("--raw", is_flag=True, help="For scripts: no spreadsheet guard, and no byte order mark.")
@click.option("--out", type=PATH, help="The CSV file to write.  [default: standard output]")
@jobs_option
def events(
    content: Path,
    environment: str,
    integration: str | None,
    flows: tuple[str, ...],
    trace_key: str | None,
    raw: bool,
    out: Path | None,
    **choice: Unpack[PeriodChoice],
) -> None:
    """List flow events as CSV, as stored and each once."""
    request = make_request(content, "last-30-days", **choice)

    from generator.outputs.event_stream import SIGNATURE, event_csv
    from generator.reports.flow_events.selection import EventListing, Selection
    from generator.service.content import read_book, require_outside_inputs

    if out:
        require_outside_inputs(out, request, "--out")
    book = read_book(request, [EventListing])
    if not book.reports or not isinstance(listing := book.reports[0], EventListing):
        raise UsageError(f"{content} has no folder flow-events/. {EventListing.how_to_fill}")
    selection = Selection(environment, integration, flows, trace_key)
    chunks = event_csv(listing.batches(selection), book.context.event_platform, raw=raw)
    write_csv(chunks, out, SIGNATURE)
    for remark in listing.remarks(selection):
        warn(remark)
    finish(book.unreadable())
