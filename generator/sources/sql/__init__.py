"""A database, whose rows `pull` stores as tables. The table source reads them."""

from typing import TYPE_CHECKING

from generator.settings import Settings
from generator.sources.source import Source

if TYPE_CHECKING:
    from generator.pulling.remotes import Pullable


def _remotes(settings: Settings) -> list["Pullable"]:
    from generator.sources.sql.pull import Query

    return [Query(name, table) for name, table in settings.pull.sql.items()]


SOURCE = Source([], _remotes)
