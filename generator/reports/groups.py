"""Groups, and the systems that they and their reports belong to."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from generator.formats import natural_order
from generator.periods import Day
from generator.reading.json_records import read_json
from generator.reading.scan import Scan
from generator.reports.stored import Loose, label, text

GROUPS_FILE = "groups.json"
UNKNOWN_SYSTEM = "Unknown system"


class Group(NamedTuple):
    id: str
    name: str
    system: str
    report: str
    corrections_mode: str


class _Corrections(msgspec.Struct):
    mode: str | None = None


class _Integration(msgspec.Struct, rename="camel"):
    system_id: Loose = None
    system: Loose = None
    report: Loose = None
    corrections: _Corrections | None = None


class _Record(msgspec.Struct):
    id: str = msgspec.field(name="_id")
    name: Loose = None
    integration: _Integration | None = None


_DECODER = msgspec.json.Decoder(_Record)


def read_groups(scan: Scan) -> Iterator[Group]:
    for record in read_json(scan, _DECODER, lambda record: record):
        # The platform's list also holds groups that send nowhere.
        if (link := record.integration) and (system := label(link.system) or system_in_id(link.system_id)):
            mode = text(link.corrections and link.corrections.mode).lower()
            scan.records[record.id] += 1
            yield Group(record.id, text(record.name) or record.id, system, report_key(link.report), mode)


def report_key(name: Loose) -> str:
    return label(name).upper().removeprefix("INTEGRATION_")


def system_in_id(system_id: Loose) -> str:
    return label(system_id).removeprefix("INTEGRATION.")


class Directory:
    """What groups.json says, and where it is silent, what the daily reports say."""

    def __init__(self, groups: Iterable[Group]) -> None:
        self._spellings: dict[str, str] = {}
        self.groups = {group.id: group._replace(system=self.system_named(group.system)) for group in sorted(groups)}
        self.declared_reports = {group.report: group.system for group in self.groups.values() if group.report}
        self._sightings: dict[str, list[tuple[Day, str, str]]] = {}
        self._owners: dict[str, set[str]] = {}
        for group in self.groups.values():
            self.claim(group.system, group.id, group.report)

    @property
    def systems(self) -> list[str]:
        return sorted(self._spellings.values(), key=natural_order)

    def system_named(self, name: str) -> str:
        """One spelling for a system, whatever its case."""
        return self._spellings.setdefault(name.casefold(), name)

    def claim(self, system: str, *owners: str) -> None:
        """Notes that these groups or reports are a system's."""
        for owner in owners:
            self._owners.setdefault(owner.upper(), set()).add(system)

    def system_of(self, owner: str) -> str | None:
        """The system of a group or report, if it has just one."""
        systems = self._owners.get(owner.upper(), ())
        return next(iter(systems)) if len(systems) == 1 else None

    def saw(self, group: str, day: Day, name: str, system: str) -> None:
        if group not in self.groups:
            self._sightings.setdefault(group, []).append((day, name, system))
            self.claim(system, group)

    def group(self, group_id: str, days: range) -> Group:
        """Only reports of `days` count, so that a period's figures do not depend on which others are built."""
        if known := self.groups.get(group_id):
            return known
        sightings = [sighting for sighting in self._sightings.get(group_id, ()) if sighting[0] in days]
        _, name, system = max(sightings, default=(0, group_id, UNKNOWN_SYSTEM))
        return Group(group_id, name, system, "", "unknown")
