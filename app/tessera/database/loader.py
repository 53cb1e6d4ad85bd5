"""Replace the store's functions and views with those of sql/functions."""

from pathlib import Path

from psycopg import Connection, errors, sql

from tessera.database.connection import explain
from tessera.database.sources import Sources
from tessera.failure import Failure

# Newest first, which is nearly the order in which they can go. What others own there is not ours to drop.
_LOADED = """
    with schemas as (select oid from pg_namespace where nspname in ('tessera', 'tessera_core')),
    loaded (oid, kind, name, owner) as (
      select oid, 'view', oid::regclass::text, relowner from pg_class
      where relkind = 'v' and relnamespace in (table schemas)
      union all
      select oid, 'routine', oid::regprocedure::text, proowner from pg_proc
      where pronamespace in (table schemas)
    )
    select kind, name from loaded where pg_get_userbyid(owner) = current_user order by oid desc"""


def unload(connection: Connection) -> list[str]:
    """Drop every function and view, except those that a user's object needs. Returns why each of those stays.

    `create or replace` alone would leave old overloads behind, and `cascade` would take users' views.
    """
    connection.execute("set local search_path = pg_catalog, pg_temp")
    remaining = connection.execute(_LOADED).fetchall()
    while True:
        held = {(kind, name): why for kind, name in remaining if (why := _try_drop(connection, kind, name))}
        if len(held) == len(remaining):
            return list(held.values())
        remaining = list(held)


def _try_drop(connection: Connection, kind: str, name: str) -> str | None:
    try:
        with connection.transaction():
            connection.execute(sql.SQL(f"drop {kind} if exists {name}"))  # the catalog quoted the name
    except errors.DependentObjectsStillExist as error:
        return error.diag.message_detail or explain(error)
    return None


def load(connection: Connection, sources: Sources, held: list[str]) -> None:
    """Run every file. What `unload` reported as `held` is replaced in place, if its shape allows."""
    connection.execute("set local search_path = pg_catalog, pg_temp; set local check_function_bodies = off")
    for path in sources.function_files():
        try:
            connection.execute(path.read_bytes())
        except errors.Error as error:
            place = f"{path.relative_to(sources.folder)}{_line(path, error)}"
            message = f"Loading {place} failed, and nothing changed: {explain(error)}"
            if held:
                advice = (
                    "Drop those of your own objects that need the old definition, and recreate them after:"
                )
                uses = sorted({line for why in held for line in why.splitlines()})
                message = "\n  ".join([f"{message}\n{advice}", *uses])
            raise Failure(message) from error


def _line(path: Path, error: errors.Error) -> str:
    if not (position := error.diag.statement_position):
        return ""
    return ":" + str(path.read_text("utf-8").count("\n", 0, int(position)) + 1)
