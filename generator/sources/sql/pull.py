"""`[pull.sql.NAME]`: a query, and the variable that holds its database's address."""

import os
from collections.abc import Hashable
from dataclasses import dataclass
from importlib.util import find_spec

from generator.errors import UsageError
from generator.pulling.puller import PullTurn
from generator.settings.pull_tools import Sql


@dataclass(frozen=True)
class Query:
    key: str
    table: Sql

    @property
    def name(self) -> str:
        return f"SQL {self.key}"

    def account(self) -> Hashable:
        """Returns its own name, since several queries may well read one database."""
        self._address()
        return self.name

    def take_turn(self, turn: PullTurn) -> None:
        address = self._address()

        from generator.sources.sql.copying import copy_rows
        from generator.sources.sql.database import connect

        copy_rows(
            turn,
            self.table.folder(self.key),
            self.table.query,
            connect(address, self.table.url_env, turn.request.settings),
        )

    def _address(self) -> str:
        if not find_spec("sqlalchemy"):
            raise UsageError("SQLAlchemy is not installed. In Tallybook's checkout, run: pip install '.[sql]'")
        if not (address := os.environ.get(self.table.url_env, "").strip()):
            raise UsageError(f"{self.table.url_env} is not set. Set it to the database's address.")
        return address
