"""yoyo, run inside the caller's transaction.

Left to itself, yoyo commits a migration before it marks it, and keeps a lock row that outlives a
killed process. Here the caller holds the lock, and commits everything or nothing.
"""

import glob
import io
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from typing import Any, Self

from psycopg import Connection, Error
from yoyo import internalmigrations, read_migrations
from yoyo.backends.core.postgresql import PostgresqlPsycopgBackend
from yoyo.connections import parse_uri

from tessera.database import versions
from tessera.database.connection import explain
from tessera.database.sources import Sources
from tessera.failure import Failure


class _Backend(PostgresqlPsycopgBackend):  # type: ignore[misc]
    def __init__(self, connection: Connection, sources: Sources) -> None:
        self._borrowed, self._sources = connection, sources
        super().__init__(parse_uri("postgresql:"), "_yoyo_migration")

    def connect(self, dburi: object) -> Connection:
        return self._borrowed

    def copy(self) -> AbstractContextManager[Self]:
        return nullcontext(self)

    def transaction(self, rollback_on_exit: bool = False) -> AbstractContextManager[None]:
        return nullcontext()

    def log_migration(self, migration: Any, operation: str) -> None:
        checksum = self._sources.migration_checksums()[migration.id]
        versions.record(self._borrowed, migration.id, checksum, self._sources.release)


def apply_migrations(connection: Connection, sources: Sources) -> None:
    connection.execute("select set_config('search_path', %s, true)", [versions.SCHEMA])
    backend = _Backend(connection, sources)
    internalmigrations.upgrade(backend)
    for migration in backend.to_apply(read_migrations(glob.escape(str(sources.folder / "migrations")))):
        try:
            with redirect_stdout(io.StringIO()):  # yoyo prints whatever a statement returns
                backend.apply_one(migration)
        except Error as error:
            raise Failure(
                f"Migration {migration.id} failed, and nothing changed: {explain(error)}"
            ) from error
