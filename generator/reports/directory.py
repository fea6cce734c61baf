"""Groups, and the systems that they and their reports belong to."""

from collections.abc import Iterable

from generator.periods import Day
from generator.records.groups import STATED_SYSTEM, UNKNOWN_SYSTEM, Group
from generator.wording import natural_order


class Directory:
    """What groups.json says, and where it is silent, what the daily reports say."""

    def __init__(self, groups: Iterable[Group]) -> None:
        self._spellings: dict[str, str] = {}
        self.groups = {group.id: group._replace(system=self.system_named(group.system)) for group in sorted(groups)}
        self.declared_reports = {group.report: group.system for group in self.groups.values() if group.report}
        self._in_any_case = {group.id.casefold(): group for group in self.groups.values()}
        self._sightings: dict[str, list[tuple[Day, str, str, str]]] = {}
        self._owners: dict[str, set[str]] = {}
        for group in self.groups.values():
            self.claim(group.system, group.id, group.report)

    @property
    def systems(self) -> list[str]:
        return sorted(self._spellings.values(), key=natural_order)

    def system_named(self, name: str) -> str:
        """Returns the one spelling of a system, whatever the case of `name`."""
        return self._spellings.setdefault(name.casefold(), name)

    def claim(self, system: str, *owners: str) -> None:
        """Notes that these groups or reports are a system's."""
        for owner in owners:
            self._owners.setdefault(owner.upper(), set()).add(system)

    def system_of(self, owner: str) -> str | None:
        """Returns the system that `owner_of` marked, or that of a group or report, if it has just one."""
        if owner.startswith(STATED_SYSTEM):
            stated = owner.removeprefix(STATED_SYSTEM)
            return self._spellings.get(stated.casefold(), stated)
        systems = self._owners.get(owner.upper(), ())
        return next(iter(systems)) if len(systems) == 1 else None

    def note_group(self, group: str, day: Day, name: str, system: str) -> None:
        self._sightings.setdefault(group.casefold(), []).append((day, system, group, name))
        if group not in self.groups:
            self.claim(system, group)

    def group_name(self, system: str, group_id: str, stated: str) -> str:
        """Returns the name that groups.json gives a system's group, unless that id is another system's there."""
        declared = self.groups.get(group_id)
        return declared.name if declared and declared.system in (system, UNKNOWN_SYSTEM) else stated

    def groups_called(self, group_id: str, days: range) -> list[Group]:
        """Returns each system's group of this id, in any case, the one of groups.json first.

        Only reports of `days` count, so that a period's figures do not depend on which others are built.
        """
        sightings = sorted(each for each in self._sightings.get(group_id.casefold(), ()) if each[0] in days)
        seen = {system: Group(spelt, name, system, "", "unknown") for _, system, spelt, name in sightings}
        declared = self.groups.get(group_id) or self._in_any_case.get(group_id.casefold())
        others = [group for system, group in sorted(seen.items()) if not declared or system != declared.system]
        return [declared, *others] if declared else others

    def candidates(self, system: str, group_id: str, is_table: bool, days: range) -> list[Group]:
        """Returns the groups that a log may mean. `system` is what it states, if anything."""
        groups = self.groups_called(group_id, days)
        if system:
            own = [group for group in groups if group.system.casefold() == system.casefold()]
            return own or [Group(group_id, group_id, self._spellings.get(system.casefold(), system), "", "unknown")]
        # The platform's own logs are of the platform's own groups, whatever somebody's table calls its groups.
        if not is_table and groups and groups[0] == self.groups.get(groups[0].id):
            return groups[:1]
        return groups

    def group(self, system: str, group_id: str, is_table: bool, days: range) -> Group:
        """Returns the group that a log means. If it could be two systems', it is neither's."""
        groups = self.candidates(system, group_id, is_table, days)
        return groups[0] if len(groups) == 1 else Group(group_id, group_id, UNKNOWN_SYSTEM, "", "unknown")
