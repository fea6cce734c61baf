"""Airflow: DAGs, their runs, and each task's tries."""

from typing import TYPE_CHECKING

from generator.settings import Settings
from generator.sources.airflow.read import is_airflow_file, read_airflow_file
from generator.sources.source import Format, Source

if TYPE_CHECKING:
    from generator.pulling.remotes import Remote


def _remotes(settings: Settings) -> list["Remote"]:
    from generator.sources.airflow.pull import remotes

    return remotes(settings)


SOURCE = Source([Format("executions", read_airflow_file, is_airflow_file)], _remotes)
