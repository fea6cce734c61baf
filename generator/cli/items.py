from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

from generator.cli.options import (
    PATH,
    PeriodChoice,
    content_argument,
    jobs_option,
    make_request,
    period_options,
    system_option,
)
from generator.cli.outcome import finish
from generator.cli.terminal import warn, write_csv
from generator.errors import UsageError

if TYPE_CHECKING:
    from generator.request import Request


@click.command()
@content_argument
@period_options("last-30-days")
@system_option
@click.option("--item", metavar="NAME", help="Only the items with this id or name.")
@click.option("--sample", type=click.IntRange(min=1), metavar="N", help="Only N of the rows, drawn by --seed.")
@click.option("--seed", metavar="TEXT", help="Any text or number. The same one always draws the same sample.")
@click.option("--out", type=PATH, help="The CSV file to write.  [default: standard output]")
@jobs_option
def items(
    content: Path,
    system: str | None,
    item: str | None,
    sample: int | None,
    seed: str | None,
    out: Path | None,
    **choice: Unpack[PeriodChoice],
) -> None:
    """List every delivery item as CSV, sent ones included.

    CONTENT may be a seal, whose period is then the default.
    """
    if (sample is None) != (seed is None):
        raise UsageError("Give --sample and --seed together, such as --sample 25 --seed 2026.")
    request = _request_for(content, system, choice)

    from generator.outputs.item_stream import SIGNATURE, ItemStream
    from generator.service.content import require_outside_inputs

    if out:
        require_outside_inputs(out, request, "--out")
    stream = ItemStream(request, item, (sample, seed) if sample and seed is not None else None)
    write_csv(stream.csv(), out, SIGNATURE)
    for remark in stream.remarks():
        warn(remark)
    finish(stream.book.unreadable())


def _request_for(content: Path, system: str | None, choice: PeriodChoice) -> "Request":
    from generator.periods import between
    from generator.sealing.opening import as_sealed, seal_at, sealed_content

    if not (seal := seal_at(content)):
        return make_request(content, "last-30-days", system, **choice)
    inputs = click.get_current_context().with_resource(sealed_content(seal))
    period = between(seal.record.period.first, seal.record.period.last)
    return as_sealed(make_request(inputs, lambda _: period, system, **choice), seal)
