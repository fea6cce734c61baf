"""Airflow: DAGs, their runs, and each task's tries."""

from typing import TYPE_CHECKING

from generator.settings import Settings
from generator.sources.source import Source

if TYPE_CHECKING:
    from generator.pulling.remotes import Remote


def _remotes(settings: Settings) -> list["Remote"]:
    from generator.sources.airflow.pull import remotes

    return remotes(settings)


SOURCE = Source([], _remotes)
