"""Celigo: event reports, and the lists that name their ids."""

from typing import TYPE_CHECKING

from generator.settings import Settings
from generator.sources.celigo.events import read_events
from generator.sources.celigo.words import platform
from generator.sources.source import Format, Source

if TYPE_CHECKING:
    from generator.pulling.remotes import Remote

__all__ = ["SOURCE", "platform"]


def _remotes(settings: Settings) -> list["Remote"]:
    from generator.sources.celigo.pull import remotes

    return remotes(settings)


SOURCE = Source([Format("flow-events", read_events)], _remotes)
