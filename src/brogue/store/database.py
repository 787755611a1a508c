"""Opens SQLite or PostgreSQL, and brings its schema up to date."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    Executable,
    Table,
    create_engine,
    event,
    exc,
    make_url,
)
from sqlalchemy.dialects import postgresql, sqlite

from brogue.errors import BrogueError
from brogue.extras import require

MIGRATIONS = Path(__file__).with_name("migrations")
MIGRATION_LOCK = 0x62726F677565  # PostgreSQL's advisory locks go by number; this spells our name
PATIENCE_SECONDS = 10  # for a connection or a lock


class DatabaseDown(BrogueError):
    """The database cannot be used now. Trying again later may work."""


class Database:
    """`place` is a SQLite file or a URL. Threads and processes may share one database."""

    def __init__(self, place: Path | str, migrate: bool = True) -> None:
        url = _url(place)
        self.is_sqlite = url.drivername == "sqlite"
        self.name = url.database if self.is_sqlite else f"PostgreSQL {_server(url)}"
        self.engine = _open_sqlite(url) if self.is_sqlite else _open_postgresql(url)
        if migrate:
            self._migrate()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                yield connection
        except (exc.DataError, exc.IntegrityError) as error:
            raise BrogueError("the database refused this change. Reload and try again.") from error
        except (exc.DBAPIError, exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise DatabaseDown(
                f"cannot use the database {self.name}: {cause}. Check `database` in the config, "
                "and that it is running and has space."
            ) from error

    def execute(self, statement: Executable) -> int:
        """One change, in a transaction of its own. Gives the number of rows that it touched."""
        with self.transaction() as connection:
            return connection.execute(statement).rowcount

    def upsert(
        self, table: Table, row: Mapping[str, Any], only_if: ColumnElement[bool] | None = None
    ) -> Executable:
        """Insert `row`, or replace the one with its key where that meets `only_if`."""
        insert = sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)
        return insert.values(row).on_conflict_do_update(
            index_elements=list(table.primary_key), set_=dict(row), where=only_if
        )

    def scrub(self) -> None:
        """Drop the copies of deleted rows that SQLite's write-ahead log still holds."""
        if self.is_sqlite:
            with self.transaction() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        lock = f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"
        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        with self.transaction() as connection:
            # Servers may start together, and an interrupted migration must leave no trace.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.is_sqlite else lock)
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise BrogueError(
                    f"the database {self.name} was made by a newer brogue or another program. "
                    "Upgrade brogue, or give it a database of its own."
                ) from error


def _url(place: Path | str) -> URL:
    if isinstance(place, Path):
        return URL.create("sqlite", database=str(place))
    try:
        url = make_url(place)
    except exc.ArgumentError, ValueError:
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise BrogueError(
        "`database` is not a URL that brogue can use. Write it like "
        "postgresql://user:password@host/name, or leave it out for SQLite."
    )


def _server(url: URL) -> str:
    return f"{url.host or url.query.get('host', 'localhost')}/{url.database or ''}"


def _open_sqlite(url: URL) -> Engine:
    path = Path(str(url.database))
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise BrogueError(
            f"cannot make {path}: {error.strerror}. Set `data` to a folder that you can write to."
        ) from error
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": PATIENCE_SECONDS})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=1", "secure_delete=1"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _open_postgresql(url: URL) -> Engine:
    require("postgres")
    from brogue.store.postgresql import open_engine

    return open_engine(url, PATIENCE_SECONDS)
