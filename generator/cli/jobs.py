"""The option --jobs, which every command that reads content takes."""

import click


def _use_processes(_context: click.Context, _option: click.Parameter, count: int | None) -> None:
    from generator.workers import use_processes

    use_processes(count)


jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 64),
    metavar="N",
    callback=_use_processes,
    expose_value=False,
    help="How many processes work at once. Fewer use less memory.  [default: the cores, up to 4]",
)
