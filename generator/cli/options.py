"""Options that several commands share, and the request that they make. The clock is read here."""

from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, Unpack

import click

from generator.cli.terminal import warn
from generator.errors import UsageError

if TYPE_CHECKING:
    from generator.request import Request

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)
DATE = click.DateTime(["%Y-%m-%d"])

content_argument = click.argument("content", type=PATH, default="content")
system_option = click.option("--system", metavar="NAME", help="Cover this system, and hold nothing of any other.")


class PeriodChoice(TypedDict):
    period: tuple[str, ...]
    first: datetime | None
    last: datetime | None
    as_of: datetime | None


def period_options(default: str) -> Callable[[Command], Command]:
    """Adds the options of `PeriodChoice`; `default` is for the help text."""
    options = [
        click.option(
            "--period",
            multiple=True,
            metavar="NAME",
            help="yesterday, last-N-days, this-week, last-week, this-month, last-month, last-quarter, "
            f"2026-10, 2026-W44 or 2026-Q3.  [default: {default}]",
        ),
        click.option("--from", "first", type=DATE, metavar="DATE", help="First day of a custom period, as 2026-10-01."),
        click.option("--to", "last", type=DATE, metavar="DATE", help="Last day of a custom period, included."),
        click.option("--as-of", type=DATE, metavar="DATE", help="The day to count back from.  [default: today]"),
    ]

    def add(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def now() -> datetime:
    return datetime.now(UTC)


def make_request(
    content: Path,
    default: Callable[[date], Any] | str | None,
    system: str | None = None,
    **choice: Unpack[PeriodChoice],
) -> "Request":
    """Loads site.toml, and works out the as-of day and the periods that the options ask for.

    `default` names the one period of a command, or makes it from the as-of day; None means a site's periods.
    """
    from generator import periods
    from generator.request import Request
    from generator.settings import load_settings

    settings = load_settings(content)
    if choice["as_of"]:
        as_of = choice["as_of"].date()
    elif settings.as_of:
        as_of = settings.as_of
    else:
        as_of = now().astimezone(settings.zone).date()
    if settings.as_of:
        effect = "--as-of overrides it" if choice["as_of"] else "remove it to count from today"
        warn(f"Note: site.toml sets as_of = {settings.as_of}; {effect}.")
    periods.require_plausible(as_of)

    first, last = choice["first"], choice["last"]
    names: Sequence[str] = choice["period"]
    if (first is None) != (last is None):
        raise UsageError("A custom period needs both --from and --to.")
    if first and names:
        raise UsageError("Give either --period, or --from and --to.")
    if default is not None and len(names) > 1:
        raise UsageError("This command covers one period. Give --period once.")

    if first and last:
        chosen = [periods.between(periods.require_plausible(first.date()), periods.require_plausible(last.date()))]
    elif callable(default) and not names:
        chosen = [default(as_of)]
    else:
        names = names or ([default] if isinstance(default, str) else settings.periods)
        chosen = [periods.named(name, as_of) for name in names]
    return Request(content, settings, as_of, tuple(dict.fromkeys(chosen)), system)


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
