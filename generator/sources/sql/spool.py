"""A query's rows, which wait on disk until each day's can be merged with its file."""

import sqlite3
from collections.abc import Iterable

import msgspec

from generator.sources.sql.rows import Row

UNDATED = 0


class Spool:
    def __init__(self) -> None:
        # With no name, SQLite uses a temporary file, which goes even if the pull is killed.
        self._store = sqlite3.connect("")
        self._store.execute("CREATE TABLE rows (day, run, row)")

    def close(self) -> None:
        self._store.close()

    def add(self, rows: Iterable[Row]) -> None:
        encode = msgspec.msgpack.Encoder().encode
        values = ((row.day or UNDATED, encode(row.subject[:2]), encode(row)) for row in rows)
        self._store.executemany("INSERT INTO rows VALUES (?, ?, ?)", values)

    def days(self) -> list[int]:
        """Returns the days that have rows. A task with no time of its own first gets the day of its run."""
        self._store.execute("CREATE INDEX by_run ON rows (run, day)")
        self._store.execute(
            "UPDATE rows SET day = coalesce("
            "(SELECT min(day) FROM rows AS dated WHERE run = rows.run AND day > :undated), :undated)"
            " WHERE day = :undated",
            {"undated": UNDATED},
        )
        self._store.execute("CREATE INDEX by_day ON rows (day)")
        return [day for (day,) in self._store.execute("SELECT DISTINCT day FROM rows")]

    def rows(self, day: int) -> set[Row]:
        decode = msgspec.msgpack.Decoder(Row).decode
        return {decode(row) for (row,) in self._store.execute("SELECT row FROM rows WHERE day = ?", [day])}
