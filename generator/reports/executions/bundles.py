"""Records packed by the run that they tell of, so that a million tasks fit in memory until they are merged."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import msgspec

from generator.records.runs import Run, Task
from generator.reports.executions.pairing import paired_keys
from generator.reports.spill import Spill, Spilled

_BYTES_A_BATCH = 2_000_000
"""Enough to be worth sending to another process."""
_BUNDLES_A_WRITE = 1000

_encode = msgspec.json.Encoder().encode
_decode_runs = msgspec.json.Decoder(Run).decode_lines
_decode_tasks = msgspec.json.Decoder(Task).decode_lines
_decode_texts = msgspec.json.Decoder(str).decode_lines


class Bundle(msgspec.Struct, array_like=True, gc=False):
    """What one file holds of one run, or of all the runs of a job that have no id."""

    keys: tuple[str, ...]
    is_first_hand: bool
    records: Spilled
    """`_Lines.runs`, an empty line, and `_Lines.tasks`."""
    task_aliases: Spilled | None
    namespace: str
    instants: tuple[int, ...]
    """When the run's tries began and ended."""
    file: str = ""

    def unpacked(self, spill: Spill) -> list[Run]:
        own, _, tasks = spill.piece(self.records).partition(b"\n\n")
        runs = _decode_runs(own)
        if tasks:
            runs[0].tasks = [*(runs[0].tasks or ()), *_decode_tasks(tasks)]
        for run in runs:
            run.file = self.file
        return runs


def bundles_in(packed: bytes, file: str) -> list[Bundle]:
    bundles = msgspec.json.decode(packed, type=list[Bundle])
    for bundle in bundles:
        bundle.file = file
    return bundles


class _Lines(msgspec.Struct, gc=False):
    """A bundle that is still being filled, as JSON Lines."""

    keys: tuple[str, ...]
    is_first_hand: bool
    namespace: str
    instants: tuple[int, ...] = ()
    runs: bytearray = msgspec.field(default_factory=bytearray)
    tasks: bytearray = msgspec.field(default_factory=bytearray)
    """Those of records that told of nothing else. They belong to the first of `runs`."""
    task_aliases: bytearray = msgspec.field(default_factory=bytearray)


class Packer:
    """Gathers the records of one file."""

    def __init__(self, instants: range) -> None:
        """Records that lie wholly outside these instants are left out."""
        self._instants = instants
        self._lines: dict[tuple[object, ...], _Lines] = {}

    def add(self, run: Run) -> None:
        if not self._is_needed(run):
            return
        key = run.platform, run.job, run.id, run.aliases, run.slot
        if (lines := self._lines.get(key)) is None:
            lines = self._lines[key] = _Lines(_keys_of(run), not run.platform.is_second_hand, run.namespace)
        if lines.runs and run.tasks and not run.status and (run.id or run.aliases):
            for task in run.tasks:
                lines.tasks += _encode(task) + b"\n"
        else:
            lines.runs += _encode(run) + b"\n"
            if run.status and run.id:
                lines.instants = tuple({*lines.instants, *filter(None, (run.started, run.ended))})
        for task in run.tasks or ():
            if task.alias:
                lines.task_aliases += _encode(task.alias) + b"\n"

    def packed_bundles(self, spill: Spill) -> Iterator[bytes]:
        """Yields the bundles, many at a time, for `bundles_in`. They wait as bytes while the other files are read."""
        gathered = iter(self._lines.values())
        while some := list(islice(gathered, _BUNDLES_A_WRITE)):
            records = spill.put_each([b"\n".join((lines.runs, lines.tasks)) for lines in some])
            bundles = []
            for lines, place in zip(some, records, strict=True):
                aliases = spill.put_each([bytes(lines.task_aliases)])[0] if lines.task_aliases else None
                bundles.append(Bundle(lines.keys, lines.is_first_hand, place, aliases, lines.namespace, lines.instants))
            yield _encode(bundles)

    def _is_needed(self, run: Run) -> bool:
        timed = run.tasks[0] if run.tasks and not run.started else run
        if self._instants.start <= (timed.started or timed.ended or 0) < self._instants.stop:
            return True
        times = [task.started or task.ended for task in run.tasks or ()]
        known = [time for time in (run.started, run.ended, run.slot, *times) if time]
        if not known:
            return True
        # A run that has an id may be tried again on any later day, which moves it there.
        may_be_retry = bool(run.status and run.id)
        return max(known) >= self._instants.start and (may_be_retry or min(known) < self._instants.stop)


class Related(NamedTuple):
    """The bundles of one run, or of all the runs of a job that have no id."""

    bundles: list[Bundle]
    nested: set[str]
    """The aliases of records that turned out to tell of tasks, at any depth."""


def related_bundles(bundles: Sequence[Bundle], spill: Spill) -> list[Related]:
    """Joins the bundles that share a key, or of which one is a task of another."""
    sets = _DisjointSets(len(bundles))
    place_of: dict[str, int] = {}
    for place, bundle in enumerate(bundles):
        for key in bundle.keys:
            sets.join(place, place_of.setdefault(key, place))
    for own, other in paired_keys(bundles):
        sets.join(place_of[own], place_of[other])

    # A run that its own platform recorded stays a run, even if another source saw it as a task.
    independent = {sets.root(place) for place, bundle in enumerate(bundles) if bundle.is_first_hand}
    links = [
        (place, alias)
        for place, bundle in enumerate(bundles)
        if bundle.task_aliases
        for alias in _decode_texts(spill.piece(bundle.task_aliases))
        if alias in place_of and sets.root(place_of[alias]) not in independent
    ]
    for place, alias in links:
        sets.join(place, place_of[alias])
    nested = {alias for _, alias in links}

    groups: dict[int, list[Bundle]] = {}
    for place, bundle in enumerate(bundles):
        groups.setdefault(sets.root(place), []).append(bundle)
    return [Related(group, nested) for group in groups.values()]


def in_batches(related: Sequence[Related]) -> list[list[Related]]:
    """Cuts the runs into batches of about the same size, keeping their order."""
    batches: dict[int, list[Related]] = {}
    size = 0
    for each in related:
        batches.setdefault(size // _BYTES_A_BATCH, []).append(each)
        size += sum([bundle.records.length for bundle in each.bundles])
    return list(batches.values())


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
