"""A read-only connection to a database, whose address no message shows."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import SQLAlchemyError

from generator.errors import UsageError
from generator.pulling.session import Halt
from generator.settings import Settings
from generator.sources.sql.rows import Cells
from generator.wording import excerpt

ROWS_AT_ONCE = 20_000

_MYSQL = ["SET SESSION TRANSACTION READ ONLY"]
_READ_ONLY = {
    # The second holds if the query ends the transaction itself. The rollback undoes it, so a pooler keeps nothing.
    "postgresql": ["SET TRANSACTION READ ONLY", "SET default_transaction_read_only = on"],
    "mysql": _MYSQL,
    "mariadb": _MYSQL,
    "oracle": ["SET TRANSACTION READ ONLY"],
    "sqlite": ["PRAGMA query_only = ON"],
}


@dataclass(frozen=True)
class Database:
    _connection: sa.Connection

    def select(self, query: str, first: date, last: date) -> Iterator[tuple[Cells, list[Cells]]]:
        """Yields the columns' names with each batch of rows, as text. There is always a first batch."""
        days = (sa.bindparam(name, day, sa.Date) for name, day in (("first", first), ("last", last)))
        # SQLAlchemy would take any other word after a colon for a parameter, even inside a string or a comment.
        statement = sa.text(re.sub(r"(?<![:\w\\]):(?!(first|last)\b)(?=\w+(?![:\w]))", r"\\:", query)).bindparams(*days)
        options = {"stream_results": True, "max_row_buffer": ROWS_AT_ONCE}
        try:
            with self._connection.execute(statement, execution_options=options) as result:
                header = tuple(result.keys())
                while True:
                    rows = result.fetchmany(ROWS_AT_ONCE)
                    yield header, [tuple(map(_as_text, row)) for row in rows]
                    if len(rows) < ROWS_AT_ONCE:
                        return
        except SQLAlchemyError as error:
            url = self._connection.engine.url
            raise Halt(
                f"The query failed ({_cause(error, [url.password, url.host])}). Check query in site.toml: it must be "
                "one SELECT that changes nothing, and ends within pull.timeout_seconds."
            ) from None


@contextmanager
def connect(address: str, variable: str, settings: Settings) -> Iterator[Database]:
    """Opens a transaction that is never committed, and in which the database refuses changes if it can."""
    engine = _engine(address, variable, settings.pull.timeout_seconds)
    url = engine.url
    try:
        with engine.connect() as connection:
            for statement in _READ_ONLY.get(engine.name, ()):
                connection.exec_driver_sql(statement)
            if engine.name == "postgresql":
                # With the site's zone, a day in the query is the same day as in the reports.
                connection.execute(sa.select(sa.func.set_config("TimeZone", settings.zone.key, True)))
                limit = str(math.ceil(settings.pull.timeout_seconds * 1000))
                connection.execute(sa.select(sa.func.set_config("statement_timeout", limit, True)))
            yield Database(connection)
    except SQLAlchemyError as error:
        options = [value for values in url.normalized_query.values() for value in values]
        parts = [url.password, url.host, url.username, url.database, str(url.port or ""), *options]
        raise Halt(f"The connection failed ({_cause(error, parts)}). Check {variable}, and the database.") from None
    finally:
        engine.dispose()


def _engine(address: str, variable: str, timeout_seconds: float) -> sa.Engine:
    try:
        url = sa.make_url(re.sub(r"^postgres://", "postgresql://", address))
        if "@" in (url.host or ""):
            raise ValueError
        if url.get_backend_name() == "postgresql" and url.get_driver_name().startswith("psycopg"):
            url = url.update_query_dict({"connect_timeout": str(math.ceil(timeout_seconds)), **url.query})
        engine = sa.create_engine(url, poolclass=sa.NullPool)
    except ImportError as error:
        raise UsageError(
            f"The driver {error.name} is not installed. Install it, or name another in {variable}."
        ) from None
    except (SQLAlchemyError, ValueError, TypeError):  # Their messages quote the address.
        raise UsageError(
            f"{variable} is not the address of a kind of database that SQLAlchemy knows. Write it as "
            "postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:///PATH, with %40 for an @ in the password."
        ) from None
    # SQLite would make an empty file.
    if engine.name == "sqlite" and "uri" not in url.query and not Path(url.database or "").is_file():
        raise UsageError(f"{variable} names no SQLite file. A path from the root needs four slashes after sqlite:.")
    return engine


def _cause(error: SQLAlchemyError, private: Sequence[str | None]) -> str:
    """Returns the first line of the database's own words, without these parts of the address."""
    words = str(getattr(error, "orig", None) or error)
    for part in sorted(filter(None, private), key=len, reverse=True):
        words = re.sub(rf"(?<!\w){re.escape(part)}(?!\w)", "***", words)
    # A driver may show the number that it found for the host's name.
    words = re.sub(r"\b\d{1,3}(\.\d{1,3}){3}\b", "***", words)
    return excerpt(words.strip().partition("\n")[0], 300)


def _as_text(value: object) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case date() | time():
            return value.isoformat()
        case timedelta():
            return str(value.total_seconds())
        case Decimal():
            return format(value, "f")
        case bytes() | memoryview():
            return value.hex()
        case bool() | dict() | list():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
