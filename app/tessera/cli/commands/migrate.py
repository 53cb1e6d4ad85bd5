"""`tessera migrate`."""

import click

from tessera.settings import load_settings


@click.command()
@click.option(
    "--reload", is_flag=True, help="Load the functions and views again, though their files are unchanged."
)
def migrate(reload: bool) -> None:
    """Create or upgrade the store in TESSERA_DATABASE_URL.

    It does everything or nothing, and is safe to run twice at once or to kill. A local store
    needs no such step: `tessera serve` migrates it.
    """
    from tessera.database import migrate as migration
    from tessera.local.store import running_store

    settings = load_settings()
    if settings.is_local:
        with running_store(settings, reload=reload):
            click.echo(f"The store in {settings.home} is up to date.")
        return
    url, master_key = settings.require("database_url"), settings.require("master_key")
    outcome = migration.migrate(url, master_key, time_zone=settings.time_zone, reload=reload)
    for name in outcome.migrations:
        click.echo(f"Applied {name}")
    if outcome.loaded_functions:
        click.echo("Loaded the functions and views")
    for advice in outcome.advice:
        click.echo(f"Note: {advice}", err=True)
    click.echo("The store is up to date.")


commands = [migrate]
