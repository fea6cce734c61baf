"""Groups, and the systems that they and their reports belong to."""

from collections.abc import Iterable

from generator.periods import Day
from generator.records.groups import UNKNOWN_SYSTEM, Group
from generator.wording import natural_order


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

    def note_group(self, group: str, day: Day, name: str, system: str) -> None:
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
