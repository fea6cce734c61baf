"""Copying a query's rows into a CSV file for each day, so that pulls may overlap and the database may forget."""

import secrets
from collections.abc import Collection, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from generator.periods import MOST_DAYS, Day, stretches
from generator.pulling.puller import PullTurn
from generator.pulling.session import Failure, Halt
from generator.pulling.writer import Change
from generator.sources.sql.database import Database
from generator.sources.sql.rows import Cells, Row, RowReader, as_csv
from generator.sources.sql.spool import UNDATED, Spool
from generator.wording import plural

UNDATED_FILE = "undated.csv"


def copy_rows(turn: PullTurn, folder: str, query: str, connecting: AbstractContextManager[Database]) -> None:
    scratch = turn.writer.workshop / f".tallybook-{secrets.token_hex(6)}.partial"
    try:
        with closing(Spool()) as spool:
            copier = _Copier(turn, folder, RowReader(turn.request.settings, folder, scratch), spool)
            copier.find_unfinished()
            with connecting as database:
                copier.fetch(database, query)
            copier.store()
    finally:
        scratch.unlink(missing_ok=True)


@dataclass
class _Copier:
    turn: PullTurn
    folder: str
    reader: RowReader
    spool: Spool
    header: Cells = ()
    unfinished: dict[Hashable, Day] = field(default_factory=dict)
    """The stored subjects that have not ended, each with the day of its file."""
    seen_again: set[Hashable] = field(default_factory=set)
    """Those of them that the database still has."""
    damaged: set[Day] = field(default_factory=set)

    def find_unfinished(self) -> None:
        oldest = self.turn.request.as_of.toordinal() - MOST_DAYS
        for day in self._stored_days():
            if day >= oldest:
                self.damaged.add(day)
                with self.turn.attempt(self._name(day)):
                    _, rows = self.reader.read_file(self._path(day))
                    self.unfinished |= dict.fromkeys(_unfinished_subjects(rows), day)
                    self.damaged.remove(day)

    def fetch(self, database: Database, query: str) -> None:
        period = self.turn.request.periods[0].days
        self._add(self._select(database, query, period[0], period[-1]))
        # A query that compares times with :last stops at that day's first instant, and a database in another zone
        # starts its days at another hour. So these days are asked for with a day to spare on each side.
        again = set(self.unfinished.values()).difference(period)
        if self.folder.startswith("executions"):
            again |= {period[0], period[-1]}
        for days in stretches(again):
            rows = self._select(database, query, days[0] - 1, days[-1] + 1)
            self._add(row for row in rows if row.day in again or row.subject in self.unfinished)

    def store(self) -> None:
        days = {*self.spool.days(), *(self.unfinished[subject] for subject in self.seen_again)}
        for day in sorted(days - self.damaged - {UNDATED}):
            with self.turn.attempt(self._name(day)):
                self._store_day(day)
        if UNDATED in days or self._path(UNDATED).exists():
            self._store_undated()
        if not days:
            self.turn.outcome.notes.append("The query gave no rows for these days.")

    def _select(self, database: Database, query: str, first: Day, last: Day) -> Iterator[Row]:
        for header, batch in database.select(query, date.fromordinal(first), date.fromordinal(last)):
            self.header = header
            names = list(map(_folded, self.header))
            if twice := [name for name in names if names.count(name) > 1]:
                raise Halt(f"The query gives two columns named {twice[0]!r}. Rename one with AS.")
            try:
                yield from self.reader.read(self.header, batch)
            except Failure as failure:
                raise Halt(f"The query's result was not stored. {failure}") from None

    def _add(self, rows: Iterable[Row]) -> None:
        def noted(row: Row) -> Row:
            if row.subject in self.unfinished:
                self.seen_again.add(row.subject)
            return row

        self.spool.add(map(noted, rows))

    def _store_day(self, day: Day) -> None:
        fresh = self.spool.rows(day)
        stored_header, stored = self.reader.read_file(self._path(day)) if self._path(day).exists() else ((), [])
        kept = _not_replaced(stored, fresh, self.seen_again)
        dropped = [name for name in stored_header if _folded(name) not in ("", *map(_folded, self.header))]
        header = (*self.header, *dropped) if kept else self.header
        moved = list(_under(header, stored_header, kept))
        if kept and header != stored_header:
            self._require_same_meaning(kept, self.reader.read(header, moved))
        rows = {*_under(header, self.header, fresh), *moved}
        # Compared as rows, since version control may have changed the file's line ends.
        if (header, rows) == (stored_header, {row.cells for row in stored}):
            self.turn.outcome.changes.append(Change.UNCHANGED)
        else:
            self._save(day, header, rows)

    def _require_same_meaning(self, kept: list[Row], moved: list[Row]) -> None:
        """Refuses stored rows that mean something else under the query's header.

        A file that was saved with semicolons, or under other names, would be garbled by the query's header.
        """
        if any(old._replace(cells=new.cells) != new for old, new in zip(kept, moved, strict=True)):
            raise Failure(
                "its columns do not match the query's. Save it with commas, and the query's names on its first line."
            )

    def _store_undated(self) -> None:
        """Stores the rows that have no day.

        These rows are as the latest pull found them, because nothing says which later row would replace one.
        """
        rows = {row.cells for row in self.spool.rows(UNDATED)}
        self._save(UNDATED, self.header, rows)
        if rows:
            self.turn.outcome.notes.append(
                f"{plural(len(rows), 'row')} could not be placed on a day. See {self._name(UNDATED)}; a build says why."
            )

    def _save(self, day: Day, header: Cells, rows: Collection[Cells]) -> None:
        self.turn.outcome.changes.append(self.turn.writer.save(self._path(day), as_csv([header, *sorted(rows)])))

    def _stored_days(self) -> Iterator[Day]:
        for path in sorted((self.turn.writer.content / self.folder).glob("????-??-??.csv")):
            with suppress(ValueError):
                yield date.fromisoformat(path.stem).toordinal()

    def _name(self, day: Day) -> str:
        return f"{self.folder}/{UNDATED_FILE if day == UNDATED else f'{date.fromordinal(day)}.csv'}"

    def _path(self, day: Day) -> Path:
        return self.turn.writer.content / self._name(day)


def _unfinished_subjects(rows: Iterable[Row]) -> list[Hashable]:
    """Returns the subjects that have not ended.

    A log that adds a row when a run ends keeps the row of its start, so only each subject's last row decides.
    """
    latest = {row.subject: row for row in sorted(rows, key=lambda row: (row.order, not row.is_unfinished))}
    return [subject for subject, row in latest.items() if row.is_unfinished]


def _not_replaced(stored: Iterable[Row], fresh: Iterable[Row], seen_again: Collection[Hashable]) -> list[Row]:
    """Returns the stored rows that the database has purged: whole subjects, and earlier tries that had ended."""
    earliest = {row.subject: row.order for row in sorted(fresh, key=lambda row: row.order, reverse=True)}

    def is_purged(row: Row) -> bool:
        if row.subject in earliest:
            return row.order < earliest[row.subject] and not row.is_unfinished
        # A queued run that has since started may have moved to another day.
        return not (row.is_unfinished and row.subject in seen_again)

    return list(filter(is_purged, stored))


def _under(header: Cells, own_header: Cells, rows: Iterable[Row]) -> Iterator[Cells]:
    """Lays rows out under another header, for a query whose columns have changed."""
    if header == own_header:
        return (row.cells for row in rows)
    named = (dict(zip(map(_folded, own_header), row.cells, strict=True)) for row in rows)
    return (tuple(cells.get(_folded(name), "") for name in header) for cells in named)


def _folded(name: str) -> str:
    return name.strip().casefold()
