"""A backup of a database."""

from typing import NamedTuple

from generator.periods import Day


class Backup(NamedTuple):
    day: Day
    database: str
    megabytes: int
