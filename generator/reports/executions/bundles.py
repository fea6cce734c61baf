"""Records packed by the run that they tell of, so that a million tasks fit in memory until they are merged."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from generator.records.runs import Run, Task

_encode = msgspec.json.Encoder().encode
_decode_runs = msgspec.json.Decoder(Run).decode_lines
_decode_tasks = msgspec.json.Decoder(Task).decode_lines


class Bundle(msgspec.Struct, array_like=True, gc=False):
    """What one file holds of one run, or of all the runs of a job that have no id."""

    keys: tuple[str, ...]
    is_first_hand: bool
    runs: bytearray = msgspec.field(default_factory=bytearray)
    """This and the next are JSON Lines."""
    tasks: bytearray = msgspec.field(default_factory=bytearray)
    """Those of records that told of nothing else. They belong to the first of `runs`."""
    has_task_aliases: bool = False
    file: str = ""

    def unpacked(self) -> list[Run]:
        runs = _decode_runs(self.runs)
        if self.tasks:
            runs[0].tasks = [*(runs[0].tasks or ()), *_decode_tasks(self.tasks)]
        for run in runs:
            run.file = self.file
        return runs

    def task_aliases(self) -> set[str]:
        if not self.has_task_aliases:
            return set()
        return {task.alias for run in self.unpacked() for task in run.tasks or ()}


class Packer:
    """Gathers the records of one file."""

    def __init__(self, instants: range) -> None:
        """Records that lie wholly outside these instants are left out."""
        self._instants = instants
        self._bundles: dict[tuple[object, ...], Bundle] = {}

    def add(self, run: Run) -> None:
        if not self._is_needed(run):
            return
        key = run.platform, run.job, run.id, run.aliases, run.slot
        if (bundle := self._bundles.get(key)) is None:
            bundle = self._bundles[key] = Bundle(_keys_of(run), not run.platform.is_second_hand)
        if bundle.runs and run.tasks and not run.status and (run.id or run.aliases):
            for task in run.tasks:
                bundle.tasks += _encode(task) + b"\n"
        else:
            bundle.runs += _encode(run) + b"\n"
        if run.tasks and any(task.alias for task in run.tasks):
            bundle.has_task_aliases = True

    def bundles(self) -> Iterable[Bundle]:
        return self._bundles.values()

    def _is_needed(self, run: Run) -> bool:
        times = [task.started or task.ended for task in run.tasks or ()]
        known = [time for time in (run.started, run.ended, run.slot, *times) if time]
        if not known:
            return True
        # A run that has an id may be tried again on any later day, which moves it there.
        may_be_retry = bool(run.status and run.id)
        return max(known) >= self._instants.start and (may_be_retry or min(known) < self._instants.stop)


class Related(NamedTuple):
    """The records of one run, or of all the runs of a job that have no id."""

    records: list[Run]
    nested: set[str]
    """The aliases of records that turned out to tell of its tasks, at any depth."""


def related_records(bundles: Sequence[Bundle]) -> Iterator[Related]:
    """Joins the bundles that share a key, or of which one is a task of another. It empties each once it is read."""
    sets = _DisjointSets(len(bundles))
    place_of: dict[str, int] = {}
    for place, bundle in enumerate(bundles):
        for key in bundle.keys:
            sets.join(place, place_of.setdefault(key, place))

    # A run that its own platform recorded stays a run, even if another source saw it as a task.
    independent = {sets.root(place) for place, bundle in enumerate(bundles) if bundle.is_first_hand}
    links = [
        (place, alias)
        for place, bundle in enumerate(bundles)
        for alias in bundle.task_aliases()
        if alias in place_of and sets.root(place_of[alias]) not in independent
    ]
    for place, alias in links:
        sets.join(place, place_of[alias])
    nested = {alias for _, alias in links}

    groups: dict[int, list[Bundle]] = {}
    for place, bundle in enumerate(bundles):
        groups.setdefault(sets.root(place), []).append(bundle)
    for group in groups.values():
        yield Related([run for bundle in group for run in bundle.unpacked()], nested)
        for bundle in group:
            bundle.runs.clear()
            bundle.tasks.clear()


def _keys_of(run: Run) -> tuple[str, ...]:
    if run.aliases and (not run.id or run.id in run.aliases):
        return run.aliases
    return (*run.aliases, f"{run.job}\0{run.id}")


class _DisjointSets:
    def __init__(self, size: int) -> None:
        self._parents = list(range(size))

    def root(self, member: int) -> int:
        parents = self._parents
        while parents[member] != member:
            parents[member] = parents[parents[member]]
            member = parents[member]
        return member

    def join(self, one: int, other: int) -> None:
        self._parents[self.root(one)] = self.root(other)
