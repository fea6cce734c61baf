"""All the items of a daily report, in a few bytes each, since a year has more than a million."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from generator.records.values import Loose, text


class Item(NamedTuple):
    group: str
    id: str
    name: str
    status: str
    """As it is shown. A state that Tallybook does not know is as it was stored."""
    message: str
    time: int | None
    file: str
    line: int
    """The row's line, or the item's position in a JSON report, from 1."""
    retries: int = 0
    attempt: int | None = None


Outcome = tuple[str, str, int | None, str, int, int | None]
"""Status, message, time, file, retries and attempt: what many items of a report have in common."""


@dataclass(frozen=True, slots=True)
class PackedItems:
    """A report's items, with their names apart from how they went."""

    roster: str
    """The groups, ids and names, as JSON. It is interned, so that days with the same items share it."""
    outcomes: bytes

    @classmethod
    def of_columns(
        cls,
        roster: Sequence[Sequence[Loose]],
        outcomes: Sequence[Outcome],
        places: Sequence[int],
        lines: Sequence[int] = (),
    ) -> "PackedItems":
        """Packs the columns of groups, ids and names, with each item's place in `outcomes`.

        Items with no `lines` are numbered from 1.
        """
        files: dict[str, int] = {}
        brief = [(*each[:3], files.setdefault(each[3], len(files)), *each[4:]) for each in outcomes]
        packed = msgspec.msgpack.encode((list(files), brief, places, lines))
        # The encoder leaves spare room in what it returns, which a copy does not have.
        return _shared(msgspec.json.encode(roster).decode(), bytes(memoryview(packed)))

    @classmethod
    def of(cls, items: Sequence[Item]) -> "PackedItems":
        distinct: dict[Outcome, int] = {}
        places = [
            distinct.setdefault(
                (item.status, item.message, item.time, item.file, item.retries, item.attempt), len(distinct)
            )
            for item in items
        ]
        roster = [[item.group for item in items], [item.id for item in items], [item.name for item in items]]
        return cls.of_columns(roster, list(distinct), places, [item.line for item in items])

    def unpacked(self) -> tuple[list[Outcome], list[int], Sequence[int]]:
        """Returns some outcomes, each item's place among them, and each item's line."""
        files, brief, places, lines = msgspec.msgpack.decode(self.outcomes)
        outcomes = [(status, message, time, files[file], *tries) for status, message, time, file, *tries in brief]
        return outcomes, places, lines or range(1, len(places) + 1)

    def __iter__(self) -> Iterator[Item]:
        outcomes, places, lines = self.unpacked()
        for names, place, line in zip(names_in(self.roster), places, lines, strict=True):
            status, message, time, file, retries, attempt = outcomes[place]
            yield Item(*names, status, message, time, file, line, retries, attempt)

    def names(self) -> list[tuple[str, str, str]]:
        """Returns each item's group, id and name."""
        return names_in(self.roster)

    def statuses(self) -> tuple[list[str], list[int]]:
        """Returns some statuses, and each item's place among them."""
        _, outcomes, places, _ = msgspec.msgpack.decode(self.outcomes)
        return [outcome[0] for outcome in outcomes], places

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self.roster, self.outcomes)

    def members(self, group_names: Mapping[str, str]) -> str:
        """Lists the items as `SubjectDay.members` does."""
        return _members(self.roster, tuple(group_names.items()))


def _shared(roster: str, outcomes: bytes) -> PackedItems:
    return PackedItems(sys.intern(roster), outcomes)


@lru_cache(maxsize=256)
def names_in(roster: str) -> list[tuple[str, str, str]]:
    columns = msgspec.json.decode(roster)
    return [(text(group), text(item), text(name) or text(item)) for group, item, name in zip(*columns, strict=True)]


@lru_cache(maxsize=1024)
def _members(roster: str, group_names: tuple[tuple[str, str], ...]) -> str:
    named = dict(group_names)
    rows = {(group, named[group], item) for group, item, _ in names_in(roster)}
    return sys.intern("\n".join(sorted("\t".join(" ".join(cell.split()) for cell in row) for row in rows)))
