"""`tessera psql`."""

import os
import shutil

import click

from tessera.failure import Failure
from tessera.settings import load_settings


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[-- PSQL ARGUMENTS]")
def psql(arguments: tuple[str, ...]) -> None:
    """Open psql on the store, with the master key in place.

    On a local store you are an administrator, with every role but applicant. On an external one
    you are the login in TESSERA_DATABASE_URL.
    """
    from tessera.database.connection import answers, libpq_environment
    from tessera.local.programs import postgres_bin
    from tessera.local.store import admin_url, local_cluster

    settings = load_settings()
    environment = libpq_environment(admin_url(settings), settings.require("master_key"))
    if settings.is_local:
        if not answers(admin_url(settings)):
            raise Failure(f"The store in {settings.home} is not running. Start it with `tessera serve`.")
        program = str(local_cluster(settings).bin / "psql")
    else:
        program = shutil.which("psql") or str(postgres_bin() / "psql")
    os.execve(program, [program, *arguments], environment)


commands = [psql]
