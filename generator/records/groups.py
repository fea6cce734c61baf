"""A group: a set of items that is sent to one system."""

from typing import NamedTuple

from generator.periods import Day
from generator.records.values import Loose, label

GROUPS_FILE = "groups.json"
UNKNOWN_SYSTEM = "Unknown system"
STATED_SYSTEM = "\0"


class Group(NamedTuple):
    id: str
    name: str
    system: str
    report: str
    corrections_mode: str
    gone_since: Day | None = None
    """The day on which `pull` first found it deleted."""


def report_key(name: Loose) -> str:
    return label(name).upper().removeprefix("INTEGRATION_")


def owner_of(system: str, group: str = "") -> str:
    """Returns whom records count for: the system that they state, marked so that no group can share its name."""
    return STATED_SYSTEM + system if system else group


def spelling_order(name: str) -> tuple[bool, str]:
    """Sorts the spellings of one name so that "Acme" comes before "ACME" and "acme", whichever was met first."""
    return name.isupper() or name.islower(), name
