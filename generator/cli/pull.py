"""`tallybook pull`."""

import sys
from collections import Counter
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

from generator.cli import options
from generator.cli.terminal import say, warn
from generator.errors import UsageError

if TYPE_CHECKING:
    from generator.periods import Period
    from generator.pulling.puller import PullResult


@click.command()
@options.content_argument
@options.period_options("since the first of last month")
def pull(content: Path, **choice: Unpack[options.PeriodChoice]) -> None:
    """Fetch records from OpenDataDSL, Celigo, Airflow and databases into the content folder.

    Name the sources in site.toml, as [pull.opendatadsl], [pull.celigo.NAME], [pull.airflow.NAME] and [pull.sql.NAME].
    Credentials come from the environment: ODSL_EMAIL with ODSL_API_KEY, or ODSL_CLIENT_SECRET; CELIGO_TOKEN;
    AIRFLOW_USERNAME with AIRFLOW_PASSWORD, or AIRFLOW_TOKEN; or the variables that site.toml names.
    """
    from generator.pulling.remotes import exit_code, pull_remotes
    from generator.settings import SETTINGS_FILE, load_settings
    from generator.sources import SOURCES

    settings = load_settings(content)
    if settings.as_of:
        raise UsageError(f"{content / SETTINGS_FILE} sets as_of, which is for samples. Remove it to pull real data.")
    started = options.now()
    choice["as_of"] = choice["as_of"] or started.astimezone(settings.zone)
    request = options.make_request(content, _since_last_month, **choice)
    days = f"{request.periods[0].first} to {request.periods[0].last}"

    remotes = [remote for source in SOURCES for remote in source.remotes(settings)]
    outcomes = []
    for outcome in pull_remotes(request, remotes, started, announce=lambda source: say(f"Pulling {source}, {days}")):
        _tell(outcome)
        outcomes.append(outcome)
    sys.exit(exit_code(outcomes))


def _since_last_month(as_of: date) -> "Period":
    from generator import periods

    return periods.between(periods.named("last-month", as_of).first, as_of)


def _tell(outcome: "PullResult") -> None:
    for note in outcome.notes:
        warn(f"Note: {outcome.source}: {note}")
    for problem in sorted(outcome.problems):
        warn(f"Problem: {outcome.source}: {problem}")
    counts = [f"{count:,} {change}" for change, count in sorted(Counter(outcome.changes).items())]
    verdict = "incomplete" if outcome.problems else "done"
    say(f"{outcome.source}: {verdict}; {', '.join(counts) or 'nothing stored'}.")
